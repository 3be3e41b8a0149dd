"""File locks, by which one process at a time runs a tournament or an experiment.

A lock ends with its process, so a row that says "running" and is not locked was interrupted by a crash.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Literal

from filelock import BaseFileLock, FileLock, Timeout

from engine.errors import InputError
from studio.store.database import Store

Table = Literal["runs", "studies", "launches", "tournaments"]
State = Literal["waiting", "running", "interrupted", "suspended", "finished"]


def true_state(store: Store, table: Table, number: int, stored: State) -> State:
    """The `stored` state, or "interrupted" if that says running and no process holds the lock."""
    if stored != "running" or is_claimed(store, table, number):
        return stored
    # Read again, since it may have ended properly a moment ago, or just been taken up.
    now: State = store.value(f"SELECT state FROM {table} WHERE id = ?", number)
    return "interrupted" if now == "running" and not is_claimed(store, table, number) else now


def is_claimed(store: Store, table: Table, number: int) -> bool:
    try:
        with _lock(store, table, number).acquire(blocking=False):
            return False
    except Timeout:
        return True


@contextmanager
def claimed(store: Store, table: Table, number: int, title: str) -> Iterator[None]:
    """Holds a row's lock. Raises InputError, naming it by `title`, if another window or command has it."""
    lock = _lock(store, table, number)
    try:
        lock.acquire(timeout=1)  # Longer than `is_claimed` holds it.
    except Timeout as error:
        raise InputError(f"{title} is already being run by another window or command.") from error
    try:
        yield
    finally:
        lock.release()


def set_state(store: Store, table: Table, number: int, state: State, reason: str = "") -> None:
    store.write(f"UPDATE {table} SET state = ?, reason = ? WHERE id = ?", state, reason, number)


def _lock(store: Store, table: Table, number: int) -> BaseFileLock:
    return FileLock(store.path.parent / "locks" / f"{table}-{number}.lock")
