"""Putting a backup in the database's place."""

import logging
import shutil
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from engine.errors import ArenaError, InputError
from engine.util.scratch_files import own_prefix
from studio.store import files
from studio.store.backups import linked_files
from studio.store.backups.catalogue import backup_lock, list_backups
from studio.store.backups.snapshot import back_up_while_locked
from studio.store.errors import Damaged, explained_with_files
from studio.store.formats import migrate
from studio.store.integrity import check_database
from studio.store.usage import sole_use

log = logging.getLogger(__name__)


class Restored(NamedTuple):
    backup: Path
    replaced: Path | None  # where the database that it replaced is kept. None if there was none.

    def to_json(self) -> dict[str, str | None]:
        return {"restored": str(self.backup), "replaced": str(self.replaced) if self.replaced else None}

    def __str__(self) -> str:
        undo = f'The replaced database is kept. To undo this, run:\narena backups restore "{self.replaced}"'
        return f"Restored {self.backup}" + (f"\n\n{undo}" if self.replaced else "")


def find_backup(database: Path, wanted: str) -> Path:
    """A backup's file, given its number or its path."""
    for backup in list_backups(database):
        if str(backup.number) == wanted.lstrip("0"):
            return backup.path
    if not Path(wanted).is_file():
        raise InputError(f"There is no backup or file called '{wanted}'. `arena backups list` shows the backups.")
    return Path(wanted)


def restore_backup(database: Path, backup: Path) -> Restored:
    """Replaces the database with a copy of `backup`. Refuses while the database is in use."""
    with maintenance(database) as scratch:
        try:
            if not check_database(backup, only_certain=True):  # as when it was made
                raise InputError(f"{backup} is not a database of Arena Studio's. Nothing was changed.")
        except Damaged as error:
            raise InputError(f"{backup} cannot be restored: {error.cause}. Nothing was changed.") from error
        new = scratch / database.name
        with closing(sqlite3.connect(new, isolation_level=None)) as copy:
            with closing(sqlite3.connect(files.uri_of(backup, "ro"), uri=True)) as source:
                source.backup(copy)
            migrate(copy)
        return Restored(backup, install(database, new, "replaced", backup))


@contextmanager
def maintenance(database: Path) -> Iterator[Path]:
    """Keeps everyone else from the database, and yields a scratch folder on its disk. Refuses if it is in use."""
    with explained_with_files(database), backup_lock(database), sole_use(database):
        files.finish_replacement(database)
        folder = database.resolve().parent
        with TemporaryDirectory(prefix=own_prefix(folder, ".arena"), dir=folder) as scratch:
            yield Path(scratch)


def install(database: Path, new: Path, label: str, backup: Path | None) -> Path | None:
    """Moves `new`, which has rows from `backup`, into the database's place. Returns where the old one is kept."""
    kept = files.name_to_keep(database, label)
    had_files = files.has_files(database)
    if database.exists():
        shutil.copymode(database, new)
    if had_files:
        # A later run may get the number of one that the new database lacks, and clear its folder.
        linked_files.keep_with(database, kept)
    if backup:
        linked_files.bring_back(database, backup)
    files.replace_database(database, new, kept)
    try:
        back_up_while_locked(database)  # The next repair must start from this history, and not from the old one.
    except ArenaError as error:
        log.warning("No backup was made. %s", error)
    return kept if had_files else None
