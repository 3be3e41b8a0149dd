"""The database's files: where they are, whether they are whole, and putting another database in their place."""

import glob
import os
import sqlite3
from contextlib import closing
from datetime import UTC, datetime
from itertools import count
from pathlib import Path
from typing import Literal

from studio.store.errors import Damaged
from studio.util.home import arena_home

BUSY_SECONDS = 30

_INCOMING = ".new"


def database_path() -> Path:
    return arena_home() / "arena.db"


def wal_of(path: Path) -> Path:
    """The write-ahead log, which holds a database's latest changes."""
    return Path(f"{path.resolve()}-wal")


def size_of(path: Path) -> int:
    try:
        return path.stat().st_size
    except FileNotFoundError:
        return 0


def size_with_log(database: Path) -> int:
    return size_of(database) + size_of(wal_of(database))


def has_files(database: Path) -> bool:
    """Whether the database is there, or at least its log."""
    return database.exists() or wal_of(database).exists()


def uri_of(path: Path, mode: Literal["ro", "rw"]) -> str:
    """A name under which SQLite opens the file, but never creates it."""
    return f"{path.resolve().as_uri()}?mode={mode}"


def create_empty(path: Path) -> None:
    with closing(sqlite3.connect(path)) as new:
        new.executescript("PRAGMA journal_mode = OFF; PRAGMA auto_vacuum = INCREMENTAL")


def require_whole_file(path: Path) -> None:
    """Refuses the damage that SQLite would not notice, before SQLite can make it worse."""
    logged = size_of(wal_of(path))
    # SQLite would take a missing or empty file for a new database, and delete its log.
    if not path.exists():
        raise Damaged(path, "it is missing, but the log of its latest changes is there" if logged else "it is missing")
    if not size_of(path):
        raise Damaged(path, "the file is empty")


def require_whole_pages(path: Path, connection: sqlite3.Connection) -> None:
    """Refuses a file that is cut short, whose end SQLite would read as zeros. With a log, the end may be there."""
    (page_size,) = connection.execute("PRAGMA page_size").fetchone()
    if not size_of(wal_of(path)) and size_of(path) % page_size:
        raise Damaged(path, "the file is cut short")


def name_to_keep(path: Path, label: str) -> Path:
    """A free name beside the database, such as arena.db.damaged-20270131-120000."""
    first = f"{path.resolve()}.{label}-{datetime.now(UTC):%Y%m%d-%H%M%S}"
    names = (f"{first}-{number}" if number > 1 else first for number in count(1))
    return Path(next(name for name in names if not glob.glob(f"{glob.escape(name)}*")))  # noqa: PTH207


def replace_database(path: Path, new: Path, kept: Path) -> None:
    """Renames the database and its log to `kept`, and moves `new` into their place. Nobody may be using either."""
    with new.open("r+b") as file:
        os.fsync(file.fileno())
    for abandoned in _incoming(path):
        abandoned.unlink()
    new.rename(f"{kept}{_INCOMING}")
    _swap(path)


def finish_replacement(path: Path) -> None:
    """Finishes a `replace_database` that was killed between its renames."""
    if not path.exists():
        _swap(path)


def _swap(path: Path) -> None:
    real = path.resolve()
    for incoming in _incoming(path):
        for suffix in ("", "-wal"):
            if (old := Path(f"{real}{suffix}")).exists():
                old.rename(f"{incoming.with_suffix('')}{suffix}")
        Path(f"{real}-shm").unlink(missing_ok=True)
        incoming.rename(real)


def _incoming(path: Path) -> list[Path]:
    real = path.resolve()
    return list(real.parent.glob(f"{glob.escape(real.name)}.*{_INCOMING}"))
