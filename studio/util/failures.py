"""Turning an error into a message for the user."""

from concurrent.futures import BrokenExecutor

from engine.errors import ArenaError, with_advice
from harnesses.llm.redaction import hide_keys
from studio.util.log import log_error


def describe_failure(error: BaseException) -> str:
    """What went wrong and what to do about it. An unexpected error is also written to the log."""
    log_error(error)
    if isinstance(error, ArenaError):
        return str(error)
    if isinstance(error, BrokenExecutor):
        return "The simulator's process ended unexpectedly, perhaps for lack of memory. Try again."
    if isinstance(error, OSError):
        return f"{error.filename}: {with_advice(error)}" if error.filename else with_advice(error)
    # This may be stored and published, so it gives no path of the user's.
    where = "Help › Show log has the details, as does arena.log in the studio's folder."
    return hide_keys(f"Arena Studio failed: {type(error).__name__}: {error}. {where}")
