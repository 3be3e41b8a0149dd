"""Standings and games as CSV and JSON."""

import csv
import io
import json
import re
from collections.abc import Iterable, Sequence
from dataclasses import asdict
from typing import Any

from studio.export.summary import Summary
from studio.results_file import winner_cell
from studio.tournament.sheet import GAME_COLUMNS, RULING_COLUMNS, Line, Sheet

FORMAT = 1

_STANDING_COLUMNS = (
    *("place", "name", "elo", "low", "high", "rank_low", "rank_high", "games", "wins", "draws", "losses", "forfeits"),
    *("group", "author", "model", "harness", "remark"),
)
# Apostrophes already there count too, so that the reader of results can always take ours off again.
_FORMULA = re.compile(r"'*\s*[-=+@]")
_WINNER = GAME_COLUMNS.index("winner")


def standings_csv(summary: Summary) -> str:
    return csv_text(_STANDING_COLUMNS, ([row[column] for column in _STANDING_COLUMNS] for row in _standings(summary)))


def games_csv(summary: Summary, *, rated: bool) -> str:
    """The rated games stand alone, so that any program that reads them gets the tournament's ratings."""
    return csv_text(GAME_COLUMNS, (_game_cells(summary.sheet, line) for line in summary.lines(rated=rated)))


def tournament_json(summaries: Sequence[Summary]) -> str:
    sheet = summaries[-1].sheet
    tournament = sheet.tournament
    document = {
        "format": FORMAT,
        "name": tournament.name,
        "created": tournament.created,
        "platform": tournament.platform,
        "terms": asdict(tournament.terms),
        "entrants": [entrant._asdict() | {"notes": asdict(entrant.notes)} for entrant in sheet.entrants],
        "stages": [_stage(summary) for summary in summaries],
        "rulings": [dict(zip(RULING_COLUMNS, sheet.ruling_cells(ruling), strict=True)) for ruling in sheet.rulings],
    }
    return json.dumps(document) + "\n"


def _stage(summary: Summary) -> dict[str, Any]:
    sheet = summary.sheet
    return {
        "stage": sheet.stage,
        "ratings": _standings(summary),
        "notes": summary.standings.notes,
        "agreement": summary.agreement and asdict(summary.agreement),
        "games": [dict(zip(GAME_COLUMNS, sheet.cells(line), strict=True)) for line in sheet.lines],
    }


def _standings(summary: Summary) -> list[dict[str, Any]]:
    return [{"place": place} | row.to_json() for place, row in summary.placed]


def _game_cells(sheet: Sheet, line: Line) -> list[Any]:
    cells = list(sheet.cells(line))
    if line.winner:
        cells[_WINNER] = winner_cell(line.winner, *sheet.names_in(line))
    return cells


def csv_text(columns: Sequence[str], rows: Iterable[Sequence[Any]], decimals: int = 2) -> str:
    text = io.StringIO()
    text.write("\ufeff")  # Without it, Excel misreads UTF-8.
    # All text is quoted, or a spreadsheet that also splits at semicolons could start a cell inside a name.
    writer = csv.writer(text, quoting=csv.QUOTE_NONNUMERIC)
    writer.writerow(columns)
    writer.writerows([_as_shown(cell, decimals) for cell in row] for row in rows)
    return text.getvalue()


def _as_shown(cell: object, decimals: int) -> object:
    if isinstance(cell, float):
        return round(cell, decimals)
    return f"'{cell}" if isinstance(cell, str) and _FORMULA.match(cell) else cell
