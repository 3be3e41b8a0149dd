"""Help in the editors: completion, find and replace, quick fixes and the rules reference."""
