"""Schedules and ratings: pure functions over results."""
