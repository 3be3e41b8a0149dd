"""Words for whatever a background job ended with."""

from concurrent.futures import BrokenExecutor

from engine.errors import ArenaError


def describe_failure(error: BaseException) -> str:
    if isinstance(error, BrokenExecutor):
        return "The simulator's process ended unexpectedly, perhaps for lack of memory. Try again."
    return str(error) if isinstance(error, ArenaError) else f"Arena Studio failed: {type(error).__name__}: {error}"
