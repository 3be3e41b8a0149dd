"""Entering, running, rating and judging tournaments."""
