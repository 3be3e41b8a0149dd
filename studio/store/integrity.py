"""Looking for damage: in the file's structure, in references between rows, and in the values themselves."""

import io
import json
import sqlite3
import zipfile
import zlib
from collections import Counter
from collections.abc import Mapping
from contextlib import closing
from pathlib import Path
from typing import Any

from engine.bot import Bot
from studio.store.errors import Damaged, explained_with_files
from studio.store.files import BUSY_SECONDS, require_whole_file, require_whole_pages, uri_of
from studio.store.formats import applied_migrations, require_known
from studio.store.schema import Table, read_tables
from studio.util.formatting import counted

_ZEROED_END = "\0" * 256


def check_database(path: Path, *, only_certain: bool = False) -> set[str]:
    """Reads all of a database without changing it, and returns its migrations. Raises Damaged.

    With `only_certain`, a text that ends in zeros passes, since a model may have written it so.
    """
    with explained_with_files(path):
        require_whole_file(path)
        with closing(sqlite3.connect(uri_of(path, "ro"), BUSY_SECONDS, uri=True, isolation_level=None)) as connection:
            connection.execute("BEGIN")
            require_whole_pages(path, connection)  # First, since the schema itself may lie on the last page.
            applied = applied_migrations(connection)
            require_known(path, applied)
            (verdict,) = connection.execute("PRAGMA integrity_check(1)").fetchone()
            if verdict != "ok":
                raise Damaged(path, f"SQLite's integrity check found “{verdict.splitlines()[-1]}”")
            check_rows(path, connection, only_certain=only_certain)
            return applied


def check_rows(path: Path, connection: sqlite3.Connection, *, only_certain: bool = False) -> None:
    """Raises Damaged if a row refers to one that is missing, or holds a value that has been overwritten."""
    dangling = Counter((child, parent) for child, _, parent, _ in connection.execute("PRAGMA main.foreign_key_check"))
    for (child, parent), count in dangling.items():
        raise Damaged(path, f"{child} has {counted(count, 'reference')} to missing {parent}")
    for table in read_tables(connection).values():
        names = [column.name for column in table.columns]
        rows = (dict(zip(names, row, strict=True)) for row in connection.execute(f'SELECT * FROM main."{table.name}"'))
        if count := sum(not is_intact(table, row) or (not only_certain and looks_zeroed(table, row)) for row in rows):
            raise Damaged(path, f"{table.name} has {counted(count, 'unreadable row')}")


def is_intact(table: Table, row: Mapping[str, Any]) -> bool:
    """Whether those of a row's values that can be checked are as they were written. SQLite keeps no checksums."""
    try:
        for column in table.columns:
            if column.holds_json and row.get(column.name):
                json.loads(row[column.name])
        if table.name == "recordings":
            with zipfile.ZipFile(io.BytesIO(row["contents"])) as archive:
                return archive.testzip() is None
        return table.name != "bots" or bool(row["digest"] == Bot("", row["xml"], row["controller"]).digest)
    except (ValueError, TypeError, EOFError, RuntimeError, zipfile.BadZipFile, zlib.error):
        return False


def looks_zeroed(table: Table, row: Mapping[str, Any]) -> bool:
    """Whether a long text seems to have had its last page zeroed, which SQLite cannot tell. Bots have a digest."""
    return table.name != "bots" and any(isinstance(each, str) and each.endswith(_ZEROED_END) for each in row.values())
