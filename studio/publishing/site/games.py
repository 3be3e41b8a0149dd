"""The games that a site lists, and the choice of those that get a replay."""

import hashlib
import json
from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from engine.errors import InputError
from engine.match.result import Winner
from engine.rules import GAME
from studio.store.database import Store
from studio.tournaments.game_table import OUTCOMES, outcome_of
from studio.tournaments.stage import RATED_STATES, Stage
from studio.util.formatting import listed


class Player(NamedTuple):
    """One side of a game."""

    name: str
    page: str = ""  # empty if it has none


class SiteGame(NamedTuple):
    """A game as the site shows it."""

    page: str  # where its replay goes, if it gets one
    title: str
    stage: str  # its name, to choose it by
    stage_title: str
    seed: int
    red: Player
    blue: Player
    winner: Winner | None  # None unless it counts
    ending: str
    ticks: int
    stored: int | None  # its id in the store, if it was played
    rulings: tuple[str, ...] = ()

    @property
    def poses(self) -> str:
        return self.page.removesuffix(".html") + ".js"

    @property
    def length(self) -> str:
        return f"{round(self.ticks * GAME.control_dt, 2):.1f} s" if self.ticks else ""

    def result_for(self, colour: str) -> str:
        return {None: "Not rated", "tie": "Drew", colour: "Won"}.get(self.winner, "Lost")


@dataclass(frozen=True)
class GameChoice:
    """Which games get a replay: by default, all."""

    stages: Collection[str] = ()
    entrants: Collection[str] = ()  # by their published names
    most: int | None = None

    def among(self, games: Sequence[SiteGame]) -> list[SiteGame]:
        """The games of these stages and entrants, however many they are."""
        _require_known("stage", self.stages, {game.stage for game in games})
        _require_known("entrant", self.entrants, {side.name for game in games for side in (game.red, game.blue)})
        return [
            game
            for game in games
            if (not self.stages or game.stage in self.stages)
            and (not self.entrants or game.red.name in self.entrants or game.blue.name in self.entrants)
        ]

    def limited(self, games: Sequence[SiteGame]) -> list[SiteGame]:
        """At most `most` games: those of later stages first, and within a stage a fair share for each entrant."""
        if self.most is None or self.most >= len(games):
            return list(games)
        stages = {stage: order for order, stage in enumerate(dict.fromkeys(game.stage for game in games))}
        met = Counter[tuple[str, Player]]()
        rank: dict[str, tuple[int, int, int]] = {}
        # Shuffled by a hash, so that publishing again makes the same choice.
        for game in sorted(games, key=lambda game: hashlib.sha256(game.page.encode()).digest()):
            sides = (game.stage, game.red), (game.stage, game.blue)
            rank[game.page] = -stages[game.stage], min(met[side] for side in sides), len(rank)
            met.update(sides)
        kept = set(sorted(rank, key=rank.__getitem__)[: self.most])
        return [game for game in games if game.page in kept]


def stage_games(stage: Stage, pages: dict[int, str], name: str, title: str) -> list[SiteGame]:
    """A public stage's games, listed under this `name` and `title`. `pages` has each entrant's, by its id."""
    players = [Player(entrant.name, pages.get(entrant.id, "")) for entrant in stage.entrants]
    ruled = {ruling.game_number for ruling in stage.rulings}
    return [
        SiteGame(
            page=f"games/{game.number}.html",
            title=f"Game {game.number}",
            stage=name,
            stage_title=title,
            seed=game.seed,
            red=players[game.red],
            blue=players[game.blue],
            winner=game.winner if game.state in RATED_STATES else None,
            ending=OUTCOMES[outcome_of(game)],
            ticks=game.ticks or 0,
            stored=game.game_id,
            rulings=tuple(
                f"Ruling {ruling.id}. {ruling.decision}. {ruling.reason}".strip()
                for ruling in (stage.rulings if game.number in ruled or game.state == "forfeit" else ())
                if ruling.game_number == game.number
                or ruling.entrant in (stage.entrants[game.red].id, stage.entrants[game.blue].id)
            ),
        )
        for game in stage.games
    ]


class Recorded(NamedTuple):
    """A stored game that has a recording."""

    key: str
    bots: tuple[str, str]  # their digests
    size: int  # of the recording, which changes if a damaged one is replaced


def recorded_among(store: Store, games: Sequence[SiteGame]) -> dict[int | None, Recorded]:
    """By id, those of these games that have a recording."""
    sql = (
        "SELECT id, key, red, blue, length(contents) FROM games JOIN recordings ON game = id "
        "WHERE id IN (SELECT value FROM json_each(?))"
    )
    rows = store.rows(sql, json.dumps([game.stored for game in games]))
    return {number: Recorded(key, (red, blue), size) for number, key, red, blue, size in rows}


def _require_known(kind: str, wanted: Collection[str], known: set[str]) -> None:
    if unknown := [name for name in wanted if name not in known]:
        raise InputError(f"No game has the {kind} '{unknown[0]}'. Choose from: {listed(sorted(known), 12) or 'none'}.")
