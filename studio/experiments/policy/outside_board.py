"""Comparing a leaderboard with somebody else's."""

import math
import re
from contextlib import suppress
from pathlib import Path

from engine.errors import InputError
from engine.tasks.statistics.agreement import Comparison, against
from engine.tasks.statistics.board import Board
from studio.util.formatting import listed
from studio.util.table_file import clean, find_table, loosely, read_text

MAX_MODELS = 100_000

_COLUMNS = ("model", "score")
_HEADER_OR_SUM = ("model", "total")  # Joined files repeat the header.
_UNITS = re.compile(r"[\s'’%]")


def compare_with_file(board: Board, path: Path) -> Comparison:
    """Compares the board's order by z with a file's. Names match whatever their letter case and spacing."""
    here = board.z_by_author
    ours = {loosely(name): name for name in here}
    there = read_leaderboard(path)
    return against(here, {name if name in here else ours.get(loosely(name), name): there[name] for name in there})


def describe_comparison(found: Comparison, name: str) -> str:
    """Words a comparison, and names the models left out, since a different spelling is the usual cause."""
    tau = "undefined" if found.tau is None else f"{found.tau:.3f}"
    lines = [f"Kendall's τ with {name} is {tau}, over the {len(found.shared)} models that both have."]
    for where, names in (("here", found.only_here), ("there", found.only_there)):
        if names:
            lines.append(f"Only {where}: {listed(names, 10)}.")
    return "\n".join(lines)


def read_leaderboard(path: Path) -> dict[str, float]:
    """Reads a table with the columns model and score, where more is better. Rows with no score are left out."""
    try:
        return _numbers(_cells(read_text(path)))
    except InputError as error:
        raise InputError(f"{path}: {error}") from None


def _cells(text: str) -> dict[str, tuple[int, str]]:
    """Each model's row and score."""
    header, rows = find_table(text, _COLUMNS)
    cells, seen = {}, dict[str, int]()
    for number, row in rows:
        row += [""] * (len(header) - len(row))
        name, score = (clean(row[header.index(title)]) for title in _COLUMNS)
        if any(map(clean, row[len(header) :])):
            raise InputError(f"row {number} has more cells than the header. Put quotes around a value with a comma.")
        if not score or loosely(name) in _HEADER_OR_SUM:
            continue
        if not name:
            raise InputError(f"row {number}: model is empty. Fill it in or delete the row.")
        if (first := seen.setdefault(loosely(name), number)) != number:
            raise InputError(f"row {number}: {name!r} is on row {first} too.")
        if len(seen) > MAX_MODELS:
            raise InputError(f"row {number}: a leaderboard may have up to {MAX_MODELS:,} models.")
        cells[name] = number, score
    if not cells:
        raise InputError("there are no scores below the header.")
    return cells


def _numbers(cells: dict[str, tuple[int, str]]) -> dict[str, float]:
    """Reads the scores with one decimal mark for all. If either mark would do, both must give the same order."""
    readings = [{name: _number(cell, *marks) for name, (_, cell) in cells.items()} for marks in (".,", ",.")]
    whole = [reading for reading in readings if not any(map(math.isnan, reading.values()))]
    if not whole:
        likelier = min(readings, key=lambda reading: sum(map(math.isnan, reading.values())))
        number, cell = next(cells[name] for name, score in likelier.items() if math.isnan(score))
        raise InputError(f"row {number}: the score is {cell!r}, but must be a number, written like the others.")
    if len({tuple(sorted(reading, key=reading.__getitem__)) for reading in whole}) > 1:
        # Three decimals after a point are commonplace, so only a comma leaves doubt.
        for number, cell in cells.values():
            if "," in cell:
                raise InputError(f"row {number}: the comma in {cell!r} may mark decimals or thousands.")
    return whole[0]


def _number(cell: str, decimal: str, thousands: str) -> float:
    """A cell's number, or NaN if it holds none."""
    text = _UNITS.sub("", loosely(cell)).replace("−", "-")
    if re.fullmatch(rf"[-+]?[1-9]\d{{0,2}}(\{thousands}\d{{3}})+(\{decimal}\d+)?", text):
        text = text.replace(thousands, "")
    with suppress(ValueError):
        if thousands not in text and math.isfinite(number := float(text.replace(decimal, "."))):
            return number
    return math.nan
