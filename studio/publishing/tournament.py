"""Exporting a tournament as a report, data and tables."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from engine.errors import InputError
from engine.util.atomic import write_files
from studio.publishing.report import report_html
from studio.publishing.tables import games_csv, standings_csv, tournament_json
from studio.store.database import Store
from studio.tournaments.records import Tournament
from studio.tournaments.schedule import is_finished
from studio.tournaments.schedule_records import scheduled_stages
from studio.tournaments.stage import read_stage
from studio.tournaments.summary import Summary
from studio.util.export_files import require_free
from studio.util.formatting import file_stem

_Files = dict[Path, Callable[[], str]]


def export_tournament(
    store: Store, tournament: Tournament, destination: Path, stage: str | None = None, *, overwrite: bool = True
) -> list[Path]:
    """Writes the tournament's files, all or none, and returns their paths.

    `destination` ends in .html, .json or .csv, or is a folder, which gets all three. Without a `stage`, a lone .csv
    holds the latest and the others hold every stage. Without `overwrite`, a file in the way raises FilesInTheWay.
    """
    chosen = [stage] if stage else scheduled_stages(store, tournament) or list(tournament.format.stages)[:1]
    summaries = [Summary(read_stage(store, tournament, each)) for each in chosen]
    files = _files(store, destination, summaries)
    if not overwrite:
        require_free(*files)
    write_files({path: contents().encode() for path, contents in files.items()})
    return list(files)


def _files(store: Store, destination: Path, summaries: list[Summary]) -> _Files:
    def report() -> str:
        return report_html(summaries, finished=is_finished(store, summaries[-1].stage))

    kind = "" if destination.is_dir() else destination.suffix.lower()
    if kind == ".html":
        return {destination: report}
    if kind == ".json":
        return {destination: partial(tournament_json, summaries)}
    if kind == ".csv":
        return _tables(destination, summaries[-1])
    if kind:
        raise InputError(f"Cannot export to {destination}. Give a .html, .json or .csv file, or a folder.")
    tournament = summaries[0].stage.tournament
    stem = file_stem(tournament.name, "tournament")
    files: _Files = {
        destination / f"{stem}.html": report,
        destination / f"{stem}.json": partial(tournament_json, summaries),
    }
    for summary in summaries:
        name = f"{stem}-{summary.stage.name}" if len(tournament.format.stages) > 1 else stem
        files |= _tables(destination / f"{name}.csv", summary)
    return files


def _tables(path: Path, summary: Summary) -> _Files:
    return {
        path: partial(standings_csv, summary),
        path.with_stem(f"{path.stem}-games"): partial(games_csv, summary, rated=True),
        path.with_stem(f"{path.stem}-unrated"): partial(games_csv, summary, rated=False),
    }
