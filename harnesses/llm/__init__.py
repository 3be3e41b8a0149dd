"""Model files, keys, calls and what they cost."""
