"""Exporting a tournament as a report, data and tables."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from engine.errors import InputError
from engine.util.atomic import write_files
from studio.publishing.privacy import PRIVATE, Privacy
from studio.publishing.public_tournament import PublicTournament
from studio.publishing.report import report_html
from studio.publishing.tables import games_csv, season_csv, standings_csv, tournament_json
from studio.store.database import Store
from studio.tournaments.records import Tournament
from studio.tournaments.summary import Summary
from studio.util.export_files import require_free
from studio.util.formatting import file_stem

_Files = dict[Path, Callable[[], str]]


def export_tournament(
    store: Store,
    tournament: Tournament,
    destination: Path,
    stage: str | None = None,
    *,
    overwrite: bool = True,
    privacy: Privacy = PRIVATE,
) -> list[Path]:
    """Writes the tournament's files, all or none, and returns their paths.

    `destination` ends in .html, .json or .csv, or is a folder, which gets all three. Without a `stage`, a lone .csv
    holds the latest and the others hold every stage. Without `overwrite`, a file in the way raises FilesInTheWay.
    """
    privacy.require_aliases_outside(destination)
    files = _files(store, destination, PublicTournament(store, tournament, privacy, stage))
    if not overwrite:
        require_free(*files)
    write_files({path: contents().encode() for path, contents in files.items()})
    return list(files)


def _files(store: Store, destination: Path, public: PublicTournament) -> _Files:
    tournament, summaries = public.tournament, public.summaries
    report = partial(report_html, store, public)

    def data() -> str:
        return tournament_json(summaries, public.season, public.games_by_platform)

    kind = "" if destination.is_dir() else destination.suffix.lower()
    if kind == ".html":
        return {destination: report}
    if kind == ".json":
        return {destination: data}
    if kind == ".csv":
        return _tables(destination, summaries[-1])
    if kind:
        raise InputError(f"Cannot export to {destination}. Give a .html, .json or .csv file, or a folder.")
    stem = file_stem(tournament.name, "tournament")
    files: _Files = {destination / f"{stem}.html": report, destination / f"{stem}.json": data}
    for summary in summaries:
        name = f"{stem}-{summary.stage.name}" if len(tournament.format.stages) > 1 else stem
        files |= _tables(destination / f"{name}.csv", summary)
    if public.season:
        files[destination / f"{stem}-season.csv"] = partial(season_csv, public.season)
    return files


def _tables(path: Path, summary: Summary) -> _Files:
    return {
        path: partial(standings_csv, summary),
        path.with_stem(f"{path.stem}-games"): partial(games_csv, summary, rated=True),
        path.with_stem(f"{path.stem}-unrated"): partial(games_csv, summary, rated=False),
    }
