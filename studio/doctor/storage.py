"""Checks of the studio's folder, its disk, the database and its backups. None of them changes anything."""

import os
import shutil
import sqlite3
from pathlib import Path

from studio.doctor.checks import Check, Verdict
from studio.games.cache import DISK_RESERVE as GAME_RESERVE
from studio.store.backups.catalogue import backup_folder, list_backups
from studio.store.backups.snapshot import DISK_RESERVE as BACKUP_RESERVE
from studio.store.errors import REPAIR_ADVICE, Damaged, StoreError
from studio.store.files import database_path, size_of, wal_of
from studio.store.formats import MIGRATIONS
from studio.store.integrity import check_database
from studio.store.repair.rebuild import has_records
from studio.util.file_systems import file_system_of, is_on_network
from studio.util.formatting import counted, megabytes
from studio.util.home import arena_home

_OLDEST_SQLITE = (3, 34)
_OTHER_FOLDER = "set ARENA_HOME to a folder on a local disk"
_BACK_UP = "Run `arena backups create`."
_STALE_SECONDS = 3600


def check_folder() -> Verdict:
    home, database = arena_home(), database_path()
    nearest = _nearest_existing(home)
    if not nearest.is_dir():
        return Verdict("failed", f"{nearest} is a file, where a folder is needed.", f"Move it, or {_OTHER_FOLDER}.")
    for path in (nearest, database, wal_of(database), backup_folder(database), home / "locks"):
        if path.exists() and not os.access(path, os.R_OK | os.W_OK):
            return Verdict("failed", f"{path} cannot be written.", f"Make it writable, or {_OTHER_FOLDER}.")
    kind = file_system_of(nearest)
    if is_on_network(nearest):
        found = f"{home} is on a network file system ({kind}), so only one computer can use it at a time."
        return Verdict("warning", found, f"Move it, and {_OTHER_FOLDER}.")
    if kind in ("tmpfs", "ramfs"):
        return Verdict("warning", f"{home} is in memory, and is lost at a restart.", f"Move it, and {_OTHER_FOLDER}.")
    return Verdict("ok", f"{home} can be written, and is on {kind or 'a local disk'}.")


def check_disk() -> Verdict:
    free = shutil.disk_usage(_nearest_existing(arena_home())).free
    found = f"{megabytes(free)} is free."
    cure = "Free some space, perhaps with `arena tournament drop-recordings NAME`."
    if free < GAME_RESERVE:
        return Verdict("failed", f"{found} Games are not played below {megabytes(GAME_RESERVE)}.", cure)
    if free < BACKUP_RESERVE + sum(backup.size for backup in list_backups(database_path())[:1]):
        return Verdict("warning", f"{found} That leaves no room for backups.", cure)
    return Verdict("ok", found)


def check_sqlite() -> Verdict:
    if sqlite3.sqlite_version_info < _OLDEST_SQLITE:
        found = f"This Python has SQLite {sqlite3.sqlite_version}, and the studio needs 3.34 or newer."
        return Verdict("failed", found, "Install the studio in a Python from uv or conda-forge, which has its own.")
    return Verdict("ok", f"Version {sqlite3.sqlite_version}.")


def check_records() -> Verdict:
    database = database_path()
    if not has_records(database):
        return Verdict("ok", "There is none yet. It is made when it is first needed.")
    try:
        migrations = check_database(database)
    except Damaged as error:
        return Verdict("failed", f"It is damaged: {error.cause}.", REPAIR_ADVICE)
    upgrade = "" if migrations == MIGRATIONS.keys() else " It will be backed up and upgraded when it is next opened."
    return Verdict("ok", f"All {megabytes(size_of(database))} passed the integrity and foreign key checks.{upgrade}")


def check_backups() -> Verdict:
    database = database_path()
    backups = list_backups(database)
    if not backups:
        return Verdict("warning", "There are none.", _BACK_UP) if size_of(database) else Verdict("ok", "None is due.")
    newest = backups[0]
    try:
        check_database(newest.path)
    except StoreError as error:
        cause = error.cause if isinstance(error, Damaged) else str(error).removesuffix(".")
        return Verdict("warning", f"The newest, number {newest.number}, cannot be used: {cause}.", _BACK_UP)
    total = megabytes(sum(backup.size for backup in backups))
    found = f"{counted(len(backups), 'backup')}, {total} in all. The newest is sound, and was made at {newest.when}."
    if database.exists() and database.stat().st_mtime > newest.made.timestamp() + _STALE_SECONDS:
        return Verdict("warning", f"{found} The database has changed since.", _BACK_UP)
    return Verdict("ok", found)


def _nearest_existing(path: Path) -> Path:
    return next(each for each in (path, *path.parents) if each.exists())


STORAGE_CHECKS: dict[str, Check] = {
    "Database": check_records,
    "Backups": check_backups,
    "Folder": check_folder,
    "Disk": check_disk,
    "SQLite": check_sqlite,
}
