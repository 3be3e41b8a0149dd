"""The editors, the notes, and the problems that are found as the user types."""
