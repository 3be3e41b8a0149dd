"""Seeded random number generators for an episode."""

from random import Random


def random_stream(purpose: str, seed: int) -> Random:
    """A separate generator for each purpose, so that what an opponent draws changes no deal or serve."""
    return Random(f"{purpose}:{seed}")
