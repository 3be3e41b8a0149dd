"""The `arena tournament` and `arena ratings` commands."""
