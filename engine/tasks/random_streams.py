"""An episode's random numbers."""

from random import Random


def random_stream(purpose: str, seed: int) -> Random:
    """A stream of its own for each purpose, so that what an opponent draws changes no deal or serve."""
    return Random(f"{purpose}:{seed}")
