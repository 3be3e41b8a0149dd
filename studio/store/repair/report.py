"""What a repair rescued and what it lost."""

from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from studio.store.backups.catalogue import Backup
from studio.util.formatting import as_ranges, counted

_RANGES_SHOWN = 8


@dataclass
class TableReport:
    """What became of one table's rows."""

    rows: int = 0  # in the repaired database
    from_backup: int = 0  # of those
    lost: int = 0  # unreadable, or useless without a row that was
    lost_ids: list[int] = field(default_factory=list)
    more_may_be_lost: bool = False  # The damage leaves no way to tell how many rows there were.
    references_cleared: int = 0  # to rows of other tables that were lost

    @property
    def is_whole(self) -> bool:
        return not (self.lost or self.more_may_be_lost or self.references_cleared)

    def __str__(self) -> str:
        parts = [
            f"{self.rows:,} rescued" + (f", {self.from_backup:,} of them from the backup" if self.from_backup else "")
        ]
        if self.lost:
            parts.append(f"{self.lost:,} lost" + (f" (numbered {_in_short(self.lost_ids)})" if self.lost_ids else ""))
        if self.more_may_be_lost:
            parts.append("there may have been more")
        if self.references_cleared:
            parts.append(f"{counted(self.references_cleared, 'reference')} to lost rows cleared")
        return "; ".join(parts)


@dataclass(frozen=True)
class RepairReport:
    cause: str  # the damage that was found first
    original: Path | None  # where the damaged database is kept. None if there was no file.
    backup: Backup | None  # the one that gave rows
    tables: dict[str, TableReport]
    notes: list[str]  # what the losses mean, and what to do about them

    @property
    def nothing_lost(self) -> bool:
        return all(table.is_whole for table in self.tables.values())

    def to_json(self) -> dict[str, Any]:
        return {
            "cause": self.cause,
            "nothing_lost": self.nothing_lost,
            "original": str(self.original) if self.original else None,
            "backup": self.backup.to_json() if self.backup else None,
            "tables": {name: asdict(table) for name, table in self.tables.items()},
            "notes": self.notes,
        }

    def __str__(self) -> str:
        touched = {name: each for name, each in self.tables.items() if each.from_backup or not each.is_whole}
        whole = [f"{name} {each.rows:,}" for name, each in self.tables.items() if each.rows and name not in touched]
        lines = [f"The database is repaired{', and nothing was lost' if self.nothing_lost else ''}."]
        if whole:
            lines += ["", f"Rescued whole: {', '.join(whole)}."]
        if touched:
            lines += ["", "Damaged:", *(f"  {name}: {table}" for name, table in touched.items())]
        closing = list(self.notes)
        if self.backup:
            closing.append(f"Rows from backup {self.backup.number} are as they were at {self.backup.when}.")
        if self.original:
            closing.append(f"The damaged original is kept as {self.original}")
        return "\n".join([*lines, "", *closing]).strip()


def _in_short(numbers: list[int]) -> str:
    ranges = as_ranges(numbers)
    return ", ".join(ranges[:_RANGES_SHOWN]) + (", …" if len(ranges) > _RANGES_SHOWN else "")
