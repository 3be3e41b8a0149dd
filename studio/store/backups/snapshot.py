"""Making one backup: a database of its own, with every row but the recordings that can be made again."""

import os
import shutil
import sqlite3
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from engine.errors import with_advice
from engine.util.atomic import replacing
from studio.store.backups import linked_files
from studio.store.backups.catalogue import (
    Backup,
    Kind,
    backup_folder,
    backup_lock,
    list_backups,
    next_path,
    worth_keeping,
)
from studio.store.backups.recordings import mark_repeatable
from studio.store.errors import Damaged, StoreError, explained
from studio.store.files import (
    BUSY_SECONDS,
    create_empty,
    has_files,
    require_whole_file,
    require_whole_pages,
    uri_of,
)
from studio.store.integrity import check_rows
from studio.store.schema import read_tables
from studio.util.formatting import megabytes

# Left free by a rolling backup. It is above the reserve at which games pause, so that no backup pauses them.
DISK_RESERVE = 300_000_000


def back_up(database: Path) -> Backup:
    """Makes a rolling backup, then deletes those that are no longer worth keeping. A damaged database gets none."""
    if not has_files(database):
        raise StoreError(f"There is no database to back up at {database}.")
    with _file_errors(database), backup_lock(database):
        return back_up_while_locked(database)


def back_up_while_locked(database: Path, kind: Kind = "rolling") -> Backup:
    """As `back_up`, for a caller that holds the backup lock."""
    with _file_errors(database):
        folder = backup_folder(database)
        folder.mkdir(exist_ok=True)
        linked_files.delete_strays(folder)
        path = next_path(database, kind)
        began = time.time()
        with explained(database), replacing(path) as (draft,):
            # A run may delete files while the rows are copied. Those that need room wait until it has been checked.
            if not linked_files.bytes_to_keep(database, folder):
                linked_files.keep_with(database, path)
            _copy(database, draft, kind)
            linked_files.keep_with(database, path)
            shutil.copymode(database, draft)
            os.utime(draft, (began, began))  # A database that is newer than this has changes that the backup lacks.
        backups = list_backups(database)
        if kind == "rolling":  # Only these are checked, so only these may push others out.
            for backup in set(backups) - worth_keeping(backups):
                backup.path.unlink()
            linked_files.delete_strays(folder)
        return backups[0]


@contextmanager
def _file_errors(database: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise StoreError(f"Cannot write {error.filename or backup_folder(database)}: {with_advice(error)}") from error


def _copy(database: Path, draft: Path, kind: Kind) -> None:
    require_whole_file(database)
    with closing(sqlite3.connect(uri_of(database, "rw"), BUSY_SECONDS, uri=True)) as live:
        require_whole_pages(database, live)
    create_empty(draft)
    with closing(sqlite3.connect(uri_of(draft, "rw"), BUSY_SECONDS, uri=True, isolation_level=None)) as copy:
        copy.executescript("PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF; PRAGMA temp_store = MEMORY")
        copy.execute("ATTACH ? AS live", [uri_of(database, "rw")])
        copy.execute("BEGIN")  # From its first read, this sees the database at one moment, and holds up no writer.
        mark_repeatable(copy)
        _require_room(copy, database, DISK_RESERVE if kind == "rolling" else 0)
        try:
            _copy_tables(copy)
        except sqlite3.IntegrityError as error:
            raise Damaged(database, f"its rows break their own rules ({error})") from error
        copy.execute("COMMIT")
        copy.execute("DETACH live")
        if kind == "rolling":
            check_rows(database, copy, only_certain=True)  # Or a model could stop all backups by what it writes.


def _require_room(copy: sqlite3.Connection, database: Path, reserve: int) -> None:
    sizes = (
        copy.execute(f"PRAGMA live.{name}").fetchone()[0] for name in ("page_count", "freelist_count", "page_size")
    )
    pages, free_pages, page_size = sizes
    repeatable = "SELECT total(length(contents)) FROM live.recordings WHERE game IN temp.repeatable"
    (left_out,) = copy.execute(repeatable).fetchone()
    folder = backup_folder(database)
    needed = (pages - free_pages) * page_size - left_out + linked_files.bytes_to_keep(database, folder) + reserve
    if (short := needed - shutil.disk_usage(folder).free) > 0:
        raise StoreError(
            f"There is too little disk space for a backup. Free {megabytes(short)}, or make {folder} a link to a "
            "folder on another disk."
        )


def _copy_tables(copy: sqlite3.Connection) -> None:
    listing = "SELECT type, name, sql FROM live.sqlite_master WHERE sql NOT NULL ORDER BY type = 'trigger', rowid"
    tables = read_tables(copy, "live")
    for kind, name, sql in copy.execute(listing).fetchall():
        if name.startswith("sqlite_"):
            continue
        copy.execute(sql)
        if kind == "table":
            # Naming the columns has SQLite build the indexes anew, where it would otherwise copy any damage in them.
            columns = tables[name].column_list if name in tables else "*"
            target = f"({columns})" if name in tables else ""
            wanted = "game NOT IN temp.repeatable" if name == "recordings" else "1"
            rows = f'SELECT {columns} FROM live."{name}" NOT INDEXED WHERE {wanted}'
            copy.execute(f'INSERT INTO main."{name}" {target} {rows}')
