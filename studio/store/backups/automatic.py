"""Backing up unasked: soon after a change, when a process ends, and before a migration.

A small database is copied by the process that changed it. A larger one is copied by a process of its own, which runs
this module and may outlive the command that started it, so that nothing waits.
"""

import atexit
import logging
import os
import sys
import threading
import time
from contextlib import suppress
from functools import cache
from itertools import islice
from pathlib import Path

from filelock import FileLock, Timeout

from engine.errors import ArenaError
from studio.store.backups.catalogue import backup_lock, list_backups
from studio.store.backups.linked_files import live_files
from studio.store.errors import Damaged, unusable
from studio.store.files import size_of, size_with_log, wal_of
from studio.util.detached import start_detached

# A backup follows a change by DELAY_SECONDS, and the last backup by a pause that grows with its size.
DELAY_SECONDS = 5
SHORTEST_PAUSE_SECONDS, LONGEST_PAUSE_SECONDS = 30, 600

_PAUSE_SECONDS_A_BYTE = 1e-6
_SMALL_BYTES, _FEW_FILES = 3_000_000, 200
_NICENESS = 10

_warn_once = cache(logging.getLogger(__name__).warning)
_due: dict[Path, threading.Timer] = {}  # by database
_changing_due = threading.Lock()
_backing_up = threading.Lock()  # The end of the process waits for it, so that a timer's backup is not cut off.


def note_change(database: Path) -> None:
    """Has the database backed up soon, and at the latest when this process ends."""
    with _changing_due:
        if database not in _due:
            _due[database] = timer = threading.Timer(_delay(database), _back_up_if_due, [database])
            timer.daemon = True
            with suppress(RuntimeError):  # The process is already ending, which makes the backup too.
                timer.start()


@cache
def schedule_if_overdue(database: Path) -> None:
    """Asks for a backup if the last changes have none, as after a crash. Each process looks once."""
    with suppress(OSError):  # Making the backup reports it.
        changed = max(path.stat().st_mtime for path in (database, wal_of(database)) if size_of(path))
        if any(backup.path.stat().st_mtime >= changed for backup in list_backups(database)[:1]):
            return
    # Within the pause after a backup, the process that made the changes has already scheduled the next.
    if _delay(database) == DELAY_SECONDS:
        note_change(database)


def back_up_before_migration(database: Path) -> None:
    """Raises a StoreError that says how to go on, if the backup cannot be made."""
    from studio.store.backups.snapshot import back_up_while_locked

    try:
        with backup_lock(database):
            back_up_while_locked(database, "upgrade")
    except Damaged:
        raise
    except ArenaError as error:
        cause = "it must be backed up before this release upgrades it, and is untouched"
        raise unusable(database, cause, str(error)) from error


@atexit.register
def back_up_all_due() -> None:
    with _backing_up:
        due = list(_due)
    for database in due:
        _back_up_if_due(database)


def _delay(database: Path) -> float:
    with suppress(OSError):
        for newest in list_backups(database)[:1]:
            pause = min(max(newest.size * _PAUSE_SECONDS_A_BYTE, SHORTEST_PAUSE_SECONDS), LONGEST_PAUSE_SECONDS)
            return max(DELAY_SECONDS, pause - max(0, time.time() - newest.made.timestamp()))
    return DELAY_SECONDS


def _back_up_if_due(database: Path) -> None:
    with _backing_up:
        with _changing_due:
            timer = _due.pop(database, None)
        if timer is None or not database.exists():
            return
        timer.cancel()
        if size_with_log(database) < _SMALL_BYTES and not any(islice(live_files(database), _FEW_FILES, None)):
            _back_up_in_turn(database)
        else:
            _start_process(database)


def _start_process(database: Path) -> None:
    try:
        start_detached(__name__, str(database))
    except OSError as error:
        _warn_once("No backup was made. %s", str(error))


def _back_up_in_turn(database: Path) -> None:
    """Waits for a backup that is being made, unless another process is already waiting: its backup will do."""
    from studio.store.backups.snapshot import back_up_while_locked

    running = backup_lock(database)
    try:
        with FileLock(f"{running.lock_file}.next").acquire(blocking=False):
            running.acquire()
        try:
            back_up_while_locked(database)
        finally:
            running.release()
    except Timeout:
        return
    except (ArenaError, OSError) as error:
        _warn_once("No backup was made. %s", str(error))


if __name__ == "__main__":
    from studio.util.process_setup import prepare_process

    prepare_process()
    if hasattr(os, "nice"):
        os.nice(_NICENESS)
    _back_up_in_turn(Path(sys.argv[1]))
