"""Printing for commands. Results go to standard output and everything else to standard error."""

import json
import sys
from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import starmap, zip_longest
from pathlib import Path
from typing import TYPE_CHECKING, Any

import typer

from engine.errors import InputError
from engine.util.text import UNSAFE
from studio.util.formatting import counted

if TYPE_CHECKING:
    from studio.publishing.figures.folder_export import Exported

_MAX_ROWS_FOLDED = 150  # to the terminal's width, which takes Rich half a millisecond a row


def plain(text: str) -> str:
    """Replaces control characters, so that a stranger's names and messages cannot steer the terminal."""
    return UNSAFE.sub("?", text)


def show(text: str) -> None:
    print(plain(text))


def tell(text: str) -> None:
    print(plain(text), file=sys.stderr)


def agrees(question: str, option: str) -> bool:
    """Asks on the terminal. Without one, it raises an error that names the `option` which gives the answer."""
    if not sys.stdin.isatty():
        raise InputError(f"{question} There is no terminal to ask on. To agree, add {option}.")
    return typer.confirm(plain(question), err=True)


def print_json(fields: dict[str, Any]) -> None:
    print(json.dumps(fields))


def print_result(as_json: bool, fields: dict[str, Any], text: str) -> None:
    """Prints a command's result: the fields with --json, and otherwise the text."""
    print(json.dumps(fields) if as_json else plain(text))


def report_files(paths: list[Path], as_json: bool) -> None:
    print_result(as_json, {"files": list(map(str, paths))}, "\n".join(f"Wrote {path}" for path in paths))


def report_exported(exported: "Exported", as_json: bool, fields: dict[str, Any] | None = None) -> None:
    """Says what was written, and why any analysis is missing. `fields` are the rest of the command's JSON."""
    for warning in exported.warnings:
        tell(warning)
    index = exported.files[0]
    lines = [f"Wrote {counted(len(exported.files), 'file')} to {index.parent}. {index.name} describes them."]
    lines += [f"No {name}: {why}" for name, why in exported.unavailable.items()]
    files = {"files": list(map(str, exported.files)), "unavailable": exported.unavailable}
    print_result(as_json, (fields or {}) | files, "\n".join(lines))


def format_number(value: float | None, form: str = ",.6g") -> str:
    return "" if value is None else format(value, form)


def print_rows(kind: str, columns: tuple[str, ...], rows: list[tuple[Any, ...]], as_json: bool) -> None:
    if as_json:
        print_json({kind: [dict(zip(columns, row, strict=True)) for row in rows]})
    elif rows:
        texts = {column for row in rows for column, cell in zip(columns, row, strict=True) if isinstance(cell, str)}
        print_table(columns, rows, texts)
    else:
        show(f"No {kind}.")


def print_table(headings: Sequence[str], rows: Iterable[Sequence[object]], text_columns: Collection[str]) -> None:
    """Prints a table. Columns that are not in `text_columns` hold numbers, and are aligned right."""
    cells = [[plain("" if cell is None else str(cell)) for cell in row] for row in rows]
    if len(cells) > _MAX_ROWS_FOLDED:
        return _print_long_table(headings, cells, text_columns)
    from rich import box
    from rich.console import Console
    from rich.table import Column, Table

    columns = [Column(each, justify="left" if each in text_columns else "right", overflow="fold") for each in headings]
    table = Table(*columns, box=box.SIMPLE_HEAD, show_edge=False)
    for row in cells:
        table.add_row(*row)
    Console(markup=False, emoji=False, highlight=False, width=None if sys.stdout.isatty() else 1000).print(table)


def _print_long_table(headings: Sequence[str], rows: list[list[str]], text_columns: Collection[str]) -> None:
    """Prints a table with one line a row, which is much quicker than folding."""
    from rich.cells import cell_len

    def padded(heading: str, cells: Sequence[str]) -> Iterator[str]:
        texts = {cell: " ".join(cell.split()) for cell in (heading, *cells)}
        width = max(map(cell_len, texts.values()))
        for cell, text in texts.items():
            room = " " * (width - cell_len(text))
            texts[cell] = text + room if heading in text_columns else room + text
        return map(texts.__getitem__, (heading, *cells))

    columns = zip(headings, zip_longest(*rows, fillvalue=""), strict=False)
    lines = (f" {'   '.join(row)} " for row in zip(*starmap(padded, columns), strict=True))
    print(head := next(lines), "─" * cell_len(head), *lines, sep="\n")
