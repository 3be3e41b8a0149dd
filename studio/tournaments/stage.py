"""A stage's games as they stand, with the rulings applied."""

from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Literal, NamedTuple

import numpy as np

from engine.errors import InputError
from engine.match.cause_names import Cause
from engine.match.result import Winner
from engine.rules import GAME
from engine.tournament.outcomes import RED_SCORES, Outcomes
from engine.tournament.schedules import Pairing
from studio.store.database import Store
from studio.tournaments.entrant_records import Entrant, list_entrants
from studio.tournaments.formats import StageRules
from studio.tournaments.records import Tournament
from studio.tournaments.ruling_records import Ruling, list_rulings
from studio.tournaments.schedule_records import result_row, schedule_rows, scheduled_stages, stage_of_game
from studio.util.formatting import listed

State = Literal["pending", "failed", "played", "overruled", "rematched", "void", "forfeit"]

GAME_COLUMNS = (
    "game",
    "red",
    "blue",
    "seed",
    "winner",
    "state",
    "ending",
    "seconds",
    "hit_limit",
    "original_winner",
    "cause",
)

NO_GAMES = -1  # as `only`, to read just the entrants and rulings

RATED_STATES = ("played", "overruled", "rematched")
RULED_STATES: tuple[State, ...] = ("overruled", "rematched", "void")
UNPLAYED_STATES: tuple[State, ...] = ("pending", "failed")


class ScheduledGame(NamedTuple):
    """One scheduled game. `red` and `blue` are positions among the stage's entrants."""

    number: int  # as users see it
    red: int
    blue: int
    seed: int
    state: State
    winner: Winner | None  # after any ruling
    reason: str  # how the game ended, or why we could not play it
    ticks: int | None
    hit_limit: bool
    game_id: int | None  # of the stored game behind it
    original_winner: Winner | None  # as it was first played
    cause: Cause | None  # of its ending, if it was played

    @property
    def flagged(self) -> bool:
        """Whether a loss to one of our controller limits still counts."""
        return self.hit_limit and self.state in ("played", "rematched")

    @property
    def score(self) -> float | None:
        """Red's, if the game is rated."""
        return RED_SCORES[self.winner] if self.winner and self.state in RATED_STATES else None

    def require_played(self) -> int:
        """The stored game's id. Raises InputError if there is none."""
        if self.game_id is None:
            raise InputError(f"Game {self.number} has not been played ({self.state}). {self.reason}".strip())
        return self.game_id


@dataclass(frozen=True)
class Stage:
    """One stage of a tournament, with all the tournament's entrants and rulings."""

    tournament: Tournament
    name: str
    entrants: list[Entrant]
    games: list[ScheduledGame]
    rulings: list[Ruling]
    excluded: dict[int, str]  # by position: why an entrant forfeits

    @property
    def rules(self) -> StageRules:
        return self.tournament.format.stages[self.name]

    @cached_property
    def counts(self) -> Counter[State]:
        return Counter(game.state for game in self.games)

    @property
    def unplayed(self) -> int:
        """How many games are still to be played. Ratings are provisional until this is 0."""
        return sum(self.counts[state] for state in UNPLAYED_STATES)

    @property
    def qualified(self) -> list[int]:
        """The positions of the entrants that have qualified, disqualified or not."""
        return [position for position, entrant in enumerate(self.entrants) if entrant.status == "qualified"]

    @property
    def unchecked(self) -> list[Entrant]:
        """The entrants that are still to be verified and qualified."""
        entrants = enumerate(self.entrants)
        return [entrant for index, entrant in entrants if entrant.status == "pending" and index not in self.excluded]

    def among(self, names: Collection[str]) -> "Stage":
        """A copy with only the games that these entrants play against each other."""
        kept = [entrant.name in names for entrant in self.entrants]
        return replace(self, games=[game for game in self.games if kept[game.red] and kept[game.blue]])

    def position_of(self, name: str) -> int:
        names = [entrant.name for entrant in self.entrants]
        if name not in names:
            raise InputError(
                f"'{name}' is not in '{self.tournament.name}'. The entrants are: {listed(sorted(names), 50)}."
            )
        return names.index(name)

    def names_in(self, game: ScheduledGame) -> tuple[str, str]:
        return self.entrants[game.red].name, self.entrants[game.blue].name

    def rows(self) -> list[dict[str, Any]]:
        """Each game's cells, by the names in GAME_COLUMNS."""
        return [dict(zip(GAME_COLUMNS, self.cells(game), strict=True)) for game in self.games]

    def cells(self, game: ScheduledGame) -> tuple[Any, ...]:
        """A value for each of GAME_COLUMNS."""
        seconds = round(game.ticks * GAME.control_dt, 2) if game.ticks else game.ticks
        verdict = (game.winner, game.state, game.reason, seconds, game.hit_limit, game.original_winner)
        return game.number, *self.names_in(game), game.seed, *verdict, game.cause

    def rulings_on(self, game: ScheduledGame) -> list[str]:
        """The rulings in force on the game or on either of its entrants, a paragraph each."""
        sides = {self.entrants[game.red].id, self.entrants[game.blue].id}
        return [
            f"Ruling {ruling.id}. {ruling.decision}: {ruling.reason}"
            for ruling in self.rulings
            if ruling.in_force and (ruling.game_number == game.number or ruling.entrant in sides)
        ]

    def scores(self) -> dict[Pairing, float | None]:
        """Red's score in each game that needs no more play, or None if it is not rated."""
        settled = (game for game in self.games if game.state not in UNPLAYED_STATES)
        return {Pairing(game.red, game.blue, game.seed): game.score for game in settled}

    def outcomes(self, *, ruled: bool = True) -> Outcomes:
        """The games that are rated, in order of play. Forfeits are not: they say nothing of the opponent's strength."""
        if ruled:
            rated = [(game, game.winner) for game in self.games if game.state in RATED_STATES]
        else:
            rated = [(game, game.original_winner) for game in self.games if game.original_winner]
        rated.sort(key=lambda pair: pair[0].game_id or 0)
        red = np.array([game.red for game, _ in rated], np.int64)
        blue = np.array([game.blue for game, _ in rated], np.int64)
        seed = np.array([game.seed for game, _ in rated], np.int64)
        scores = np.array([RED_SCORES[winner or "tie"] for _, winner in rated])
        return Outcomes(tuple(entrant.name for entrant in self.entrants), red, blue, seed, scores)


def read_stage(store: Store, tournament: Tournament, name: str | None = None, *, only: int | None = None) -> Stage:
    """Reads a stage, by default the latest that has games. With `only`, it holds just the game with that number."""
    possible = list(tournament.format.stages)
    name = name or (scheduled_stages(store, tournament) or possible[:1])[-1]
    if name not in possible:
        raise InputError(f"'{tournament.name}' has no stage '{name}'. Its stages are: {', '.join(possible)}.")
    rows = schedule_rows(store, tournament, name, only)
    # Read after the games, so that every entrant they name is here even while another process adds some.
    entrants = list_entrants(store, tournament)
    rulings = list_rulings(store, tournament)
    position = {entrant.id: index for index, entrant in enumerate(entrants)}
    excluded = {index: entrant.reason for index, entrant in enumerate(entrants) if entrant.status == "failed"}
    latest_rulings: dict[int, Ruling] = {}
    for ruling in rulings:
        if ruling.in_force and ruling.entrant:
            excluded[position[ruling.entrant]] = f"Disqualified: {ruling.reason}"
        elif ruling.in_force and ruling.game_number:
            latest_rulings[ruling.game_number] = ruling

    games = []
    for number, red_id, blue_id, seed, failure, game_id, winner, reason, cause, ticks, hit_limit in rows:
        red, blue = position[red_id], position[blue_id]
        state: State = "played" if game_id else "failed" if failure else "pending"
        game = ScheduledGame(
            number,
            red,
            blue,
            seed,
            state,
            winner,
            reason or failure or "",
            ticks,
            bool(hit_limit),
            game_id,
            winner,
            cause,
        )
        if red in excluded or blue in excluded:
            beneficiary: Winner = "red" if red not in excluded else "blue" if blue not in excluded else "tie"
            game = game._replace(state="forfeit", winner=beneficiary)
        elif number in latest_rulings:
            game = _ruled(store, game, latest_rulings[number])
        games.append(game)
    return Stage(tournament, name, entrants, games, rulings, excluded)


def read_game(store: Store, tournament: Tournament, number: int) -> tuple[Stage, ScheduledGame]:
    """The game with this number, and its stage without the other games."""
    name = stage_of_game(store, tournament, number)
    if not name:
        raise InputError(f"'{tournament.name}' has no game {number}.")
    stage = read_stage(store, tournament, name, only=number)
    return stage, stage.games[0]


def _ruled(store: Store, game: ScheduledGame, ruling: Ruling) -> ScheduledGame:
    if ruling.kind == "void":
        return game._replace(state="void", winner=None)
    if ruling.kind == "overrule":
        return game._replace(state="overruled", winner=ruling.winner)
    winner, reason, cause, ticks, hit_limit = result_row(store, ruling.game_id)
    return game._replace(
        state="rematched",
        winner=winner,
        reason=reason,
        cause=cause,
        ticks=ticks,
        hit_limit=bool(hit_limit),
        game_id=ruling.game_id,
    )
