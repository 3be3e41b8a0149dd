"""Room kept beside the database for when its disk is full, since SQLite needs some even to delete."""

import os
import shutil
from contextlib import suppress
from pathlib import Path

from studio.store.database import Store
from studio.store.files import size_with_log

# Enough to write SQLite's log back into the database. A small database has a small log, and needs less.
MAX_SPARE_BYTES = 16 << 20

_STEP_BYTES = 1 << 20


def keep_spare_room(database: Path) -> None:
    """Fills a file that `release_spare_room` can delete. It is left as it is if the disk is nearly full already."""
    with suppress(OSError), _spare_file(database).open("ab") as spare:
        wanted = min(MAX_SPARE_BYTES, size_with_log(database))
        if spare.tell() < wanted and shutil.disk_usage(database.parent).free > 2 * MAX_SPARE_BYTES:
            spare.write(os.urandom(wanted - spare.tell() + _STEP_BYTES))  # Zeros take no room on some file systems.


def release_spare_room(database: Path) -> None:
    with suppress(OSError):  # If the folder cannot be changed, the store says so.
        _spare_file(database).unlink()


def shrink(store: Store) -> None:
    """Gives the database's unused pages back to the disk, in steps whose log fits in the space that is free."""
    page_bytes = store.value("PRAGMA page_size")
    before = None
    while True:
        store.rows("PRAGMA wal_checkpoint(TRUNCATE)")
        unused = store.value("PRAGMA freelist_count")
        if unused in (0, before):
            return
        before = unused
        pages = min(unused, max(1, shutil.disk_usage(store.path.parent).free // page_bytes // 4))
        with store.transaction():
            for _ in range(pages):
                store.write("PRAGMA incremental_vacuum(1)")


def _spare_file(database: Path) -> Path:
    return database.with_name(f"{database.name}.spare")
