"""A model's workspace: its files, and commands run on them in bubblewrap. Nothing here knows the game."""
