"""Playing and watching one game."""
