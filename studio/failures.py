"""Words for whatever a background job ended with."""

from concurrent.futures import BrokenExecutor

from engine.errors import ArenaError, with_advice


def describe_failure(error: BaseException) -> str:
    if isinstance(error, BrokenExecutor):
        return "The simulator's process ended unexpectedly, perhaps for lack of memory. Try again."
    if isinstance(error, OSError):
        return f"{error.filename}: {with_advice(error)}" if error.filename else with_advice(error)
    return str(error) if isinstance(error, ArenaError) else f"Arena Studio failed: {type(error).__name__}: {error}"
