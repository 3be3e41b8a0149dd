"""A repair from start to end: salvaging rows, filling gaps from a backup, and swapping the result in."""

import shutil
import sqlite3
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

from studio.store.backups.catalogue import Backup, list_backups
from studio.store.backups.restore import install, maintenance
from studio.store.database import Store
from studio.store.errors import Damaged, StoreError
from studio.store.files import create_empty, size_of, size_with_log, wal_of
from studio.store.formats import MIGRATION_LOG, migrate, require_known
from studio.store.integrity import check_database
from studio.store.repair.backup_rows import fill_gaps
from studio.store.repair.layout import possible_formats, read_entries
from studio.store.repair.pages import Pages
from studio.store.repair.references import forget_lost_games, resolve_references
from studio.store.repair.report import RepairReport, TableReport
from studio.store.repair.salvage import Damage, recreate_from_index, salvage
from studio.store.schema import read_tables
from studio.util.formatting import megabytes

# Puts a feature's records in order after a loss, given each table's report. Yields notes for the user.
Mend = Callable[[Store, dict[str, TableReport]], Iterator[str]]


class Features(NamedTuple):
    """What a repair must be told about the features' records, since the schema does not say it."""

    essential: Collection[str]  # as "table.column": optional references without which a row would mean something else
    known_by_key: Collection[str]  # tables whose rows are worth putting back with only their unique key
    deleted_ids: Mapping[str, str]  # by table: the table that lists its deleted ids, which are never used again
    mends: Collection[Mend]
    is_unmigrated: Callable[[Store], bool]  # whether rows show that a migration which changes no table was skipped


def has_records(database: Path) -> bool:
    """Whether there is a database, or anything left of one."""
    return database.exists() or bool(size_of(wal_of(database)) or list_backups(database))


def repair(database: Path, features: Features) -> RepairReport | None:
    """Repairs the database, or returns None if it is not damaged."""
    with maintenance(database) as scratch:
        try:
            if has_records(database):
                check_database(database)
            return None
        except Damaged as error:
            cause = error.cause
        _require_room(database, scratch)
        rebuild = _rescue(database, scratch, features)
        rebuild.mend()
        check_database(rebuild.path)
        backup = rebuild.backup if any(table.from_backup for table in rebuild.reports.values()) else None
        original = install(database, rebuild.path, "damaged", backup.path if backup else None)
        return RepairReport(cause, original, backup, dict(rebuild.reports), rebuild.notes)


def _rescue(database: Path, scratch: Path, features: Features) -> "_Rebuild":
    """Rescues the rows. If the database's format is in doubt, it tries each until the rows make sense."""
    with ExitStack() as files:
        pages = Pages(database, files)
        backup = _newest_good_backup(database)
        formats = possible_formats(pages, read_entries(pages, set()), backup.migrations if backup else set())
        for migrations in formats:
            require_known(database, migrations)
            rebuild = _Rebuild(scratch / "repaired.db", features)
            rebuild.rescue_rows(pages, migrations, backup)
            with Store(rebuild.path) as store:
                if not features.is_unmigrated(store):
                    break
        return rebuild


class _GoodBackup(NamedTuple):
    backup: Backup
    migrations: set[str]


class _Rebuild:
    """A new database in a scratch folder, and the account of what went into it."""

    def __init__(self, path: Path, features: Features) -> None:
        self.path = path
        self.reports: dict[str, TableReport] = defaultdict(TableReport)
        self.backup: Backup | None = None
        self.notes: list[str] = []
        self._features = features

    def rescue_rows(self, pages: Pages, migrations: set[str], good: _GoodBackup | None) -> None:
        """Builds the database in the damaged one's own format, and then brings it up to date."""
        self.path.unlink(missing_ok=True)
        create_empty(self.path)
        entries = read_entries(pages, visited := set[int]())
        with self._connected() as new:
            migrate(new, migrations)
            with _without_triggers(new):
                new.execute("BEGIN")
                damage = salvage(pages, entries, visited, new)
                new.execute("COMMIT")
                if damage and good and good.migrations <= migrations:
                    self._fill(new, good.backup, migrations, damage)
                for name in damage.keys() & self._features.known_by_key:
                    self.reports[name].references_cleared += recreate_from_index(new, name, damage[name])
                self._count_unreadable(new, damage)
                with self._counting_deletions(new):
                    self._count_cleared(resolve_references(new, self._features.essential))
            known = {*read_tables(new), MIGRATION_LOG}
            for name, entry in entries.items():
                if (
                    (entry.sql or "").startswith("CREATE TABLE")
                    and name not in known
                    and not name.startswith("sqlite_")
                ):
                    self.notes.append(f"The table {name} is not Arena Studio's, and is only in the original.")
            migrate(new)

    def mend(self) -> None:
        with self._connected() as new, self._counting_deletions(new):
            with Store(self.path) as store:
                store.write("PRAGMA foreign_keys = OFF")  # References to rows that a mend deletes are resolved next.
                for mend in self._features.mends:
                    self.notes += mend(store, self.reports)
            with _without_triggers(new):
                self._count_cleared(resolve_references(new, self._features.essential))
                self._count_cleared(forget_lost_games(new))

    @contextmanager
    def _connected(self) -> Iterator[sqlite3.Connection]:
        with closing(sqlite3.connect(self.path, isolation_level=None)) as new:
            new.execute("PRAGMA synchronous = OFF")
            yield new

    def _fill(self, new: sqlite3.Connection, backup: Backup, migrations: set[str], damage: dict[str, Damage]) -> None:
        copy = Path(shutil.copyfile(backup.path, self.path.with_name("backup.db")))
        with closing(sqlite3.connect(copy, isolation_level=None)) as connection:
            migrate(connection, migrations)
        added = fill_gaps(new, copy, damage, self._features.essential, self._features.deleted_ids)
        for name, count in added.items():
            self.reports[name].from_backup = count
        copy.unlink()
        self.backup = backup

    def _count_unreadable(self, new: sqlite3.Connection, damage: dict[str, Damage]) -> None:
        for name, present in _rows_present(new).items():
            report = self.reports[name]
            lost, report.more_may_be_lost = damage.get(name, Damage()).losses(present, _rowids_referred_to(new, name))
            report.lost, report.lost_ids = len(lost), sorted(lost)

    @contextmanager
    def _counting_deletions(self, new: sqlite3.Connection) -> Iterator[None]:
        before = _rows_present(new)
        yield
        tables, after = read_tables(new), _rows_present(new)
        for name, rows in before.items():
            report, deleted = self.reports[name], rows - after[name]
            report.rows = len(rows) - len(deleted)
            report.lost += len(deleted)
            report.from_backup = min(report.from_backup, report.rows)
            report.lost_ids = sorted({*report.lost_ids, *deleted}) if tables[name].rowid_alias else []

    def _count_cleared(self, cleared: Counter[str]) -> None:
        for name, count in cleared.items():
            self.reports[name].references_cleared += count


def _require_room(database: Path, scratch: Path) -> None:
    newest_backup = sum(backup.size for backup in list_backups(database)[:1])
    needed = max(size_with_log(database), newest_backup) + newest_backup
    if (short := needed - shutil.disk_usage(scratch).free) > 0:
        raise StoreError(f"A repair needs space for a second database. Free {megabytes(short)} and try again.")


def _newest_good_backup(database: Path) -> _GoodBackup | None:
    """The newest backup that is not damaged itself."""
    for backup in list_backups(database):
        with suppress(StoreError):
            return _GoodBackup(backup, check_database(backup.path))
    return None


@contextmanager
def _without_triggers(new: sqlite3.Connection) -> Iterator[None]:
    triggers = new.execute("SELECT name, sql FROM sqlite_master WHERE type = 'trigger'").fetchall()
    for name, _ in triggers:
        new.execute(f'DROP TRIGGER "{name}"')
    yield
    for _, sql in triggers:
        new.execute(sql)


def _rows_present(new: sqlite3.Connection) -> dict[str, set[int]]:
    """Each table's rowids. A table without them has its rows counted off instead."""
    present = {}
    for name, table in read_tables(new).items():
        numbers = "rowid" if table.has_rowid else "row_number() OVER ()"
        present[name] = {number for (number,) in new.execute(f'SELECT {numbers} FROM "{name}"')}
    return present


def _rowids_referred_to(new: sqlite3.Connection, parent: str) -> set[int]:
    tables, found = read_tables(new), set[int]()
    alias = tables[parent].rowid_alias
    for table in tables.values():
        for reference in table.references:
            if alias and (reference.parent, reference.parent_columns) == (parent, (alias.name,)):
                column = reference.columns[0]
                found.update(row[0] for row in new.execute(f'SELECT "{column}" FROM "{table.name}" WHERE "{column}"'))
    return found
