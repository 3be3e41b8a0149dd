"""A stage's games as they stand, with the rulings applied."""

from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Literal, NamedTuple

import numpy as np

from engine.errors import InputError
from engine.match.result import Winner
from engine.rules import GAME
from engine.tournament.outcomes import RED_SCORES, Outcomes
from studio.store.database import Store
from studio.tournaments.formats import stages
from studio.tournaments.records import Entrant, Tournament, list_entrants
from studio.tournaments.ruling_log import Ruling, list_rulings

State = Literal["pending", "failed", "played", "overruled", "rematched", "void", "forfeit"]

GAME_COLUMNS = ("game", "red", "blue", "seed", "winner", "state", "ending", "seconds", "hit_limit", "original_winner")
RULING_COLUMNS = ("ruling", "made", "decision", "reason", "reversed_by")

NO_GAMES = -1  # as `only`, for a sheet of just the entrants and rulings

_RATED = ("played", "overruled", "rematched")


class ScheduledGame(NamedTuple):
    """One scheduled game. `red` and `blue` are positions among the sheet's entrants."""

    fixture: int
    red: int
    blue: int
    seed: int
    state: State
    winner: Winner | None  # after any ruling
    reason: str  # how the game ended, or why we could not play it
    ticks: int | None
    hit_limit: bool
    game: int | None  # the stored game behind it
    original_winner: Winner | None  # on the platform, the first time

    @property
    def flagged(self) -> bool:
        """Whether a loss to one of our controller limits still counts."""
        return self.hit_limit and self.state in ("played", "rematched")


@dataclass(frozen=True)
class Stage:
    tournament: Tournament
    stage: str
    entrants: list[Entrant]
    lines: list[ScheduledGame]
    rulings: list[Ruling]
    excluded: dict[int, str]  # by position: why an entrant forfeits

    @cached_property
    def counts(self) -> Counter[State]:
        return Counter(line.state for line in self.lines)

    @property
    def unplayed(self) -> int:
        """Ratings are provisional until this is 0."""
        return self.counts["pending"] + self.counts["failed"]

    @property
    def awaited(self) -> list[Entrant]:
        """Those still to be verified and qualified."""
        entrants = enumerate(self.entrants)
        return [entrant for index, entrant in entrants if entrant.status == "pending" and index not in self.excluded]

    def among(self, names: Collection[str]) -> "Stage":
        """With only the games that these entrants play against each other."""
        kept = [entrant.name in names for entrant in self.entrants]
        return replace(self, lines=[line for line in self.lines if kept[line.red] and kept[line.blue]])

    def position_of(self, name: str) -> int:
        return position_among(self.entrants, name, self.tournament)

    def names_in(self, line: ScheduledGame) -> tuple[str, str]:
        return self.entrants[line.red].name, self.entrants[line.blue].name

    def cells(self, line: ScheduledGame) -> tuple[Any, ...]:
        """A value for each of GAME_COLUMNS."""
        seconds = line.ticks and round(line.ticks * GAME.control_dt, 2)
        verdict = (line.winner, line.state, line.reason, seconds, line.hit_limit, line.original_winner)
        return line.fixture, *self.names_in(line), line.seed, *verdict

    def ruling_cells(self, ruling: Ruling) -> tuple[Any, ...]:
        """A value for each of RULING_COLUMNS."""
        name = next((entrant.name for entrant in self.entrants if entrant.id == ruling.entrant), "")
        result = "a draw" if ruling.winner == "tie" else f"a win for {ruling.winner}"
        decision = {
            "overrule": f"Game {ruling.fixture} counts as {result}",
            "void": f"Game {ruling.fixture} is void",
            "rematch": f"Game {ruling.fixture} was played again with higher limits",
            "disqualify": f"{name} is disqualified",
            "reverse": f"Ruling {ruling.reverses} is reversed",
        }[ruling.kind]
        return ruling.id, f"{ruling.made} UTC", decision, ruling.reason, ruling.reversed_by

    def outcomes(self, *, ruled: bool = True) -> Outcomes:
        """The games that are rated, in order of play. Forfeits are not: they say nothing of the opponent's strength."""
        if ruled:
            games = [(line, line.winner) for line in self.lines if line.state in _RATED]
        else:
            games = [(line, line.original_winner) for line in self.lines if line.original_winner]
        games.sort(key=lambda game: game[0].game or 0)
        red, blue, seed = (np.array([line[column] for line, _ in games], np.int64) for column in (1, 2, 3))
        scores = np.array([RED_SCORES[winner or "tie"] for _, winner in games])
        return Outcomes(tuple(entrant.name for entrant in self.entrants), red, blue, seed, scores)


def position_among(entrants: list[Entrant], name: str, tournament: Tournament) -> int:
    names = [entrant.name for entrant in entrants]
    if name not in names:
        raise InputError(f"'{name}' is not in '{tournament.name}'. The entrants are: {', '.join(names)}.")
    return names.index(name)


def scheduled_stages(store: Store, tournament: Tournament) -> list[str]:
    """The stages that have games so far, in order."""
    sql = "SELECT 1 FROM fixtures WHERE tournament = ? AND stage = ? AND scheduled LIMIT 1"
    return [stage for stage in stages(tournament.terms.format) if store.value(sql, tournament.id, stage)]


def read_stage(store: Store, tournament: Tournament, stage: str | None = None, *, only: int | None = None) -> Stage:
    """By default, the latest stage that has games. With `only`, a sheet of that one fixture."""
    possible = stages(tournament.terms.format)
    stage = stage or (scheduled_stages(store, tournament) or possible[:1])[-1]
    if stage not in possible:
        raise InputError(f"'{tournament.name}' has no stage '{stage}'. Its stages are: {', '.join(possible)}.")
    rows = store.rows(
        "SELECT fixtures.id, fixtures.red, fixtures.blue, fixtures.seed, failure, game, "
        "winner, reason, ticks, hit_limit FROM fixtures LEFT JOIN games ON games.id = game "
        f"WHERE tournament = ? AND stage = ? AND scheduled AND fixtures.id {'=' if only else '>'} ? "
        "ORDER BY fixtures.id",
        *(tournament.id, stage, only or 0),
    )
    # Read after the fixtures, so that every entrant they name is here even while another process adds some.
    entrants, rulings = list_entrants(store, tournament), list_rulings(store, tournament)
    position = {entrant.id: index for index, entrant in enumerate(entrants)}
    excluded = {index: entrant.reason for index, entrant in enumerate(entrants) if entrant.status == "failed"}
    on_fixture: dict[int, Ruling] = {}
    for ruling in rulings:
        if ruling.in_force and ruling.entrant:
            excluded[position[ruling.entrant]] = f"Disqualified: {ruling.reason}"
        elif ruling.in_force and ruling.fixture:
            on_fixture[ruling.fixture] = ruling

    lines = []
    for fixture, red_id, blue_id, seed, failure, game, winner, reason, ticks, hit_limit in rows:
        red, blue = position[red_id], position[blue_id]
        state: State = "played" if game else "failed" if failure else "pending"
        line = ScheduledGame(
            fixture, red, blue, seed, state, winner, reason or failure or "", ticks, bool(hit_limit), game, winner
        )
        if red in excluded or blue in excluded:
            beneficiary: Winner = "red" if red not in excluded else "blue" if blue not in excluded else "tie"
            line = line._replace(state="forfeit", winner=beneficiary)
        elif fixture in on_fixture:
            line = _ruled(store, line, on_fixture[fixture])
        lines.append(line)
    return Stage(tournament, stage, entrants, lines, rulings, excluded)


def _ruled(store: Store, line: ScheduledGame, ruling: Ruling) -> ScheduledGame:
    if ruling.kind == "void":
        return line._replace(state="void", winner=None)
    if ruling.kind == "overrule":
        return line._replace(state="overruled", winner=ruling.winner)
    sql = "SELECT winner, reason, ticks, hit_limit FROM games WHERE id = ?"
    ((winner, reason, ticks, hit_limit),) = store.rows(sql, ruling.game)
    return line._replace(
        state="rematched", winner=winner, reason=reason, ticks=ticks, hit_limit=bool(hit_limit), game=ruling.game
    )
