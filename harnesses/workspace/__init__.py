"""A model's files, and its code run on them in bubblewrap. Nothing here knows the game."""
