"""Printing ratings."""

from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from engine.errors import InputError
from studio.cli.options import Json
from studio.cli.output import print_json, print_table, show

if TYPE_CHECKING:
    from engine.tournament.outcomes import Outcomes

Stage = Annotated[
    str | None, typer.Option(help="Of a staged tournament: groups, top-three or champions. By default the latest.")
]


def ratings(
    name: Annotated[str | None, typer.Argument(help="A stored tournament.")] = None,
    source: Annotated[
        Path | None, typer.Option("--from", help="A CSV file with the columns red, blue, winner and, if known, seed.")
    ] = None,
    stage: Stage = None,
    as_json: Json = False,
) -> None:
    """Rate a tournament, or a file of results."""
    if name is not None and source is None:
        report, outcomes = _of_tournament(name, stage)
    elif source is not None and name is None:
        report, outcomes = _of_file(source)
    else:
        raise InputError("Give either a tournament's name or --from FILE.csv.")
    from engine.tournament.agreement import seed_agreement

    agreement = seed_agreement(outcomes)
    if as_json:
        print_json(report | {"agreement": agreement and asdict(agreement)})
    else:
        print_ratings(report)
        if agreement:
            show(str(agreement))


def print_ratings(report: dict[str, Any]) -> None:
    headings = ("#", "Entrant", "Elo", "95% interval", "Rank", "Games", "Won", "Drawn", "Lost")
    rated = [row for row in report["ratings"] if row["elo"] is not None]
    if rated:
        print_table(headings, [_cells(place, row) for place, row in enumerate(rated, 1)], text_columns={"Entrant"})
    for row in report["ratings"][len(rated) :]:
        show(f"{row['name']} has no rating. {row.get('remark') or 'It has played no rated game.'}")
    for note in report["notes"]:
        show(note)


def _cells(place: int, row: dict[str, Any]) -> list[object]:
    intervals = f"{row['low']:.0f} to {row['high']:.0f}", f"{row['rank_low']} to {row['rank_high']}"
    return [place, row["name"], f"{row['elo']:.1f}", *intervals, *map(row.get, ("games", "wins", "draws", "losses"))]


def _of_tournament(name: str, stage: str | None) -> tuple[dict[str, Any], "Outcomes"]:
    from studio.store.database import Store
    from studio.tournaments.records import get_tournament
    from studio.tournaments.stage import read_stage
    from studio.tournaments.standings import standings

    with Store() as store:
        sheet = read_stage(store, get_tournament(store, name), stage)
    return standings(sheet).to_json(), sheet.outcomes()


def _of_file(path: Path) -> tuple[dict[str, Any], "Outcomes"]:
    from engine.tournament.ratings import rate
    from studio.tournaments.results_file import read_results

    outcomes = read_results(path)
    rated = rate(outcomes)
    return {"ratings": [asdict(row) for row in rated.rows], "notes": rated.notes}, outcomes
