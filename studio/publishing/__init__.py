"""Tournaments and replays as files to publish."""
