"""What the editors know about the game: completion, help and quick fixes."""
