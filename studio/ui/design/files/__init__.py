"""The list of bots, and the File menu's commands."""
