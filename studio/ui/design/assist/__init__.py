"""Completion, help, quick fixes and notes."""
