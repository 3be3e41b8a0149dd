"""A tournament stage's standings, games and rulings at one moment. Intervals are slower, and computed apart."""

from dataclasses import dataclass

import numpy as np

from engine.tournament.outcomes import Outcomes
from engine.tournament.ratings import head_to_head
from engine.util.arrays import Floats, Ints
from studio.store.database import Store
from studio.tournaments.game_table import GameTable
from studio.tournaments.rating_details import digest_of
from studio.tournaments.records import Entrant, Tournament, get_tournament
from studio.tournaments.ruling_records import Ruling
from studio.tournaments.schedule import is_finished
from studio.tournaments.schedule_records import scheduled_stages
from studio.tournaments.stage import read_stage
from studio.tournaments.standings import Standing
from studio.tournaments.summary import Summary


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
    rulings: list[Ruling]  # newest first
    outcomes: Outcomes
    digest: bytes  # of the outcomes
    rated: list[int]  # positions among the entrants, best first
    points: Floats  # that each of `rated` took from each
    meetings: Ints


def read_snapshot(store: Store, name: str, stage_name: str | None = None) -> Snapshot:
    """Reads the tournament called `name`, by default in the latest stage that has games."""
    tournament = get_tournament(store, name)
    stage = read_stage(store, tournament, stage_name)
    stages = scheduled_stages(store, tournament)
    finished = is_finished(store, stage)
    summary = Summary(stage, resamples=0)
    outcomes = summary.outcomes
    position = {name: index for index, name in enumerate(outcomes.names)}
    rated = [position[row.entrant.name] for place, row in summary.placed if place]
    points, meetings = head_to_head(outcomes)
    return Snapshot(
        tournament=tournament,
        stage=stage.name,
        stages=stages,
        entrants=stage.entrants,
        placed=summary.placed,
        notes=summary.standings.notes,
        games=GameTable.of(stage),
        unplayed=stage.unplayed,
        finished=finished,
        rulings=stage.rulings[::-1],
        outcomes=outcomes,
        digest=digest_of(outcomes),
        rated=rated,
        points=points[np.ix_(rated, rated)],
        meetings=meetings[np.ix_(rated, rated)],
    )
