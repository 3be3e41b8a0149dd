"""Debugging, testing and comparing versions."""
