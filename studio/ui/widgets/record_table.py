"""A table with a row for each record, and a function for each column."""

from collections.abc import Callable, Sequence
from typing import Generic, TypeVar

from studio.ui.widgets.table import Cell, Column, Table

Record = TypeVar("Record")
Field = tuple[Column, Callable[[Record], Cell | str]]


class RecordTable(Table, Generic[Record]):
    def __init__(self, purpose: str, fields: Sequence[Field[Record]], placeholder: str) -> None:
        super().__init__(purpose, [column for column, _ in fields], placeholder)
        self._fields = fields
        self.records: Sequence[Record] = ()

    def show_records(self, records: Sequence[Record], selected: int | None = None) -> None:
        if records != self.records or selected not in (None, self.selected):
            self.records = records
            self.fill(len(records), lambda index: [cell(records[index]) for _, cell in self._fields], selected)
