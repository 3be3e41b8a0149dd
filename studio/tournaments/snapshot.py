"""All that the window shows of a stage, but for its detail, which takes longer."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from engine.tournament.outcomes import Outcomes
from engine.tournament.ratings import head_to_head
from engine.util.arrays import Floats, Ints
from studio.store.database import Store
from studio.tournaments.game_table import GameTable
from studio.tournaments.rating_details import digest_of
from studio.tournaments.records import Entrant, Tournament, get_tournament
from studio.tournaments.schedule import is_finished
from studio.tournaments.stage import read_stage, scheduled_stages
from studio.tournaments.standings import Standing, Standings, standings
from studio.tournaments.summary import Summary


class LoggedRuling(NamedTuple):
    cells: tuple[Any, ...]  # a value for each of RULING_COLUMNS
    in_force: bool
    fixture: int | None
    entrant: int | None  # its id


@dataclass(frozen=True, eq=False)
class Snapshot:
    tournament: Tournament
    stage: str
    stages: list[str]  # those that have games
    entrants: list[Entrant]
    placed: list[tuple[int | None, Standing]]  # without intervals
    notes: list[str]
    games: GameTable
    unplayed: int
    finished: bool
    rulings: list[LoggedRuling]  # newest first
    outcomes: Outcomes
    digest: bytes  # of the outcomes
    rated: list[int]  # positions among the entrants, best first
    points: Floats  # that each of `rated` took from each
    meetings: Ints


class _QuickSummary(Summary):
    @cached_property
    def standings(self) -> Standings:
        return standings(self.sheet, resamples=0)


def survey(name: str, stage: str | None = None) -> Snapshot:
    """By default, of the latest stage that has games."""
    with Store() as store:
        tournament = get_tournament(store, name)
        sheet, stages = read_stage(store, tournament, stage), scheduled_stages(store, tournament)
        finished = is_finished(store, sheet)
    summary = _QuickSummary(sheet)
    outcomes = summary.outcomes
    position = {name: index for index, name in enumerate(outcomes.names)}
    rated = [position[row.entrant.name] for place, row in summary.placed if place]
    points, meetings = head_to_head(outcomes)
    return Snapshot(
        tournament=tournament,
        stage=sheet.stage,
        stages=stages,
        entrants=sheet.entrants,
        placed=summary.placed,
        notes=summary.standings.notes,
        games=GameTable.of(sheet),
        unplayed=sheet.unplayed,
        finished=finished,
        rulings=[
            LoggedRuling(sheet.ruling_cells(ruling), ruling.in_force, ruling.fixture, ruling.entrant)
            for ruling in reversed(sheet.rulings)
        ],
        outcomes=outcomes,
        digest=digest_of(outcomes),
        rated=rated,
        points=points[np.ix_(rated, rated)],
        meetings=meetings[np.ix_(rated, rated)],
    )
