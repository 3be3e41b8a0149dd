"""Reporting errors: a message for the user, and the log file that every thread and process adds to."""

import logging
import sys
import threading
from concurrent.futures import BrokenExecutor, Future
from contextlib import suppress
from pathlib import Path
from traceback import format_exception
from typing import Any

from engine.errors import ArenaError, with_advice
from harnesses.llm.redaction import hide_keys

MAX_BYTES = 1_000_000
OLD_FILES = 3

_FORMAT = logging.Formatter("%(asctime)s %(levelname)s [process %(process)d, %(threadName)s] %(message)s")


def log_path() -> Path:
    from studio.util.home import arena_home

    return arena_home() / "arena.log"


class LogFile(logging.Handler):
    """Adds records to the rotating log, with keys hidden. Processes take turns, and none keeps the file open."""

    def emit(self, record: logging.LogRecord) -> None:
        from logging.handlers import RotatingFileHandler

        from filelock import FileLock

        path, text = log_path(), hide_keys(_FORMAT.format(record))
        # A full disk must not turn one error into two.
        with suppress(OSError), FileLock(f"{path}.lock", timeout=5):
            file = RotatingFileHandler(path, "a", MAX_BYTES, OLD_FILES, "utf-8", errors="backslashreplace")
            file.handleError = lambda record: None  # type: ignore[method-assign]
            file.emit(logging.makeLogRecord({"msg": text[-MAX_BYTES:]}))
            file.close()


_errors = logging.Logger(__name__)  # Outside the logging tree, so that a script's own set-up does not change it.
_errors.addHandler(LogFile())


def log_error(error: BaseException) -> None:
    """Logs an unexpected error with its traceback, once, however many threads and processes it passes through."""
    if isinstance(error, Exception) and not isinstance(error, ArenaError) and not vars(error).get("_logged"):
        vars(error)["_logged"] = True
        _errors.error("Unexpected error", exc_info=error)


def log_if_failed(future: Future[Any]) -> None:
    """A done-callback that logs the error of a job on a thread, which nobody may be left to read."""
    if not future.cancelled() and (error := future.exception()) and not isinstance(error, BrokenExecutor):
        log_error(error)


def log_this_process() -> None:
    """Sends warnings and uncaught errors, from any thread, to the log as well as to standard error."""

    def log_uncaught(_kind: object, error: BaseException | None, _traceback: object = None) -> None:
        if error and not isinstance(error, SystemExit):
            _errors.error("Uncaught error", exc_info=error)
            print(hide_keys("".join(format_exception(error))), end="", file=sys.stderr)

    logging.basicConfig(format="%(message)s", handlers=[logging.StreamHandler(), LogFile(logging.WARNING)])
    sys.excepthook = log_uncaught
    threading.excepthook = lambda event: log_uncaught(event.exc_type, event.exc_value)
    sys.unraisablehook = lambda event: log_uncaught(event.exc_type, event.exc_value)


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
