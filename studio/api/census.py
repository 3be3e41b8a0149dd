"""The census of any set of bots."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

from engine.bot import Bot
from engine.errors import InputError
from studio.api.arguments import worker_count

if TYPE_CHECKING:
    from studio.bots.census.summary import Census
    from studio.publishing.figures.folder_export import Exported


def take_census(*sources: Bot | str | Path, tournament: str | None = None, workers: int | None = None) -> Census:
    """Classifies the bots in `sources`, the entrants of a `tournament`, or both, on `workers` processes.

    A source is a bot, a sample's name, or a folder or archive of one bot or many. The result has a row for each in
    `designs`, even if it could not be read, and a row for each trait in `shares`. Read `notes` too.
    """
    from studio.background.pool import Control
    from studio.background.workers import Workers
    from studio.publishing.census import census_of, field_members, measure_field, source_members
    from studio.store.database import Store
    from studio.tournaments.entrant_records import list_entrants
    from studio.tournaments.records import get_tournament

    if not sources and tournament is None:
        raise InputError("Give some bots, or a folder, zip or tar of bots, or a tournament.")
    entered = []
    with Workers(worker_count(workers)) as pool:
        if tournament is not None:
            with Store() as store:
                entrants = list_entrants(store, get_tournament(store, tournament))
                measure_field(store, entrants, pool, Control())
                entered = field_members(store, entrants)
        given, strays = source_members(sources, [member.name for member in entered], pool)
    return census_of([*entered, *given], strays)


def export_census(census: Census, folder: str | Path, *, overwrite: bool = False) -> Exported:
    """Writes each table and figure of a `census` from `take_census` to a `folder`, as CSV, SVG and PDF.

    Files that are already there are replaced only with `overwrite`.
    """
    from studio.publishing import census as publishing

    return publishing.export_census(census, Path(folder), overwrite=overwrite)
