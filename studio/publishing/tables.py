"""Standings and games as CSV and JSON."""

import json
from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

from studio.tournaments.results_file import winner_cell
from studio.tournaments.stage import GAME_COLUMNS, RULING_COLUMNS, ScheduledGame, Stage
from studio.tournaments.summary import Summary
from studio.util.export_files import csv_text

FORMAT = 1

_STANDING_COLUMNS = (
    *("place", "name", "elo", "low", "high", "rank_low", "rank_high", "games", "wins", "draws", "losses", "forfeits"),
    *("group", "author", "model", "harness", "remark"),
)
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


def _game_cells(sheet: Stage, line: ScheduledGame) -> list[Any]:
    cells = list(sheet.cells(line))
    if line.winner:
        cells[_WINNER] = winner_cell(line.winner, *sheet.names_in(line))
    return cells
