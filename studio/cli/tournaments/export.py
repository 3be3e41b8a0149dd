"""`arena tournament export`."""

from pathlib import Path
from typing import Annotated

import typer

from studio.cli.options import Force, Json
from studio.cli.output import report_files
from studio.cli.tournaments.options import STAGE_NAMES, Name, opened


def export(
    name: Name,
    destination: Annotated[Path, typer.Argument(help="A .html, .json or .csv file, or a folder for all three.")],
    stage: Annotated[
        str | None,
        typer.Option(help=f"Only this stage ({STAGE_NAMES}). By default all, or for a .csv file the latest."),
    ] = None,
    force: Force = False,
    as_json: Json = False,
) -> None:
    """Write a report to publish (.html), or the standings and games as data (.json, .csv).

    Beside NAME.csv go the rated games as NAME-games.csv, and forfeited, void and unplayed ones as NAME-unrated.csv.
    """
    from studio.publishing.tournament import export_tournament

    with opened(name) as (store, tournament):
        paths = export_tournament(store, tournament, destination, stage, overwrite=force)
    report_files(paths, as_json)
