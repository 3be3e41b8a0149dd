"""Results go to standard output and everything else to standard error."""

import json
import sys
from collections.abc import Collection, Iterable, Sequence
from typing import Any

from engine.text import UNSAFE


def plain(text: str) -> str:
    """Bots come from strangers, and their names and messages must not steer the terminal."""
    return UNSAFE.sub("?", text)


def show(text: str) -> None:
    print(plain(text))


def tell(text: str) -> None:
    print(plain(text), file=sys.stderr)


def print_json(fields: dict[str, Any]) -> None:
    print(json.dumps(fields))


def print_table(headings: Sequence[str], rows: Iterable[Sequence[object]], text_columns: Collection[str]) -> None:
    """Other columns hold numbers, and are aligned right."""
    from rich import box
    from rich.console import Console
    from rich.table import Column, Table

    columns = [Column(each, justify="left" if each in text_columns else "right", overflow="fold") for each in headings]
    table = Table(*columns, box=box.SIMPLE_HEAD, show_edge=False)
    for row in rows:
        table.add_row(*(plain("" if cell is None else str(cell)) for cell in row))
    Console(markup=False, emoji=False, highlight=False, width=None if sys.stdout.isatty() else 1000).print(table)
