"""A season: tournaments that follow one another as rounds, and each entrant's Elo from round to round.

Ratings from separate fits cannot be compared, so all the rounds' games go into one. It rates each version of a bot,
and the bots that stay unchanged link one round to the next.
"""

from collections import Counter
from collections.abc import Container
from dataclasses import dataclass
from operator import attrgetter
from typing import Any, NamedTuple

import numpy as np

from engine.tournament.outcomes import Outcomes
from engine.tournament.ratings import Rating, rate
from studio.store.database import Store
from studio.tournaments.entrant_records import Entrant
from studio.tournaments.intake.learning_platforms import platform_label
from studio.tournaments.records import get_tournament, list_tournaments, rounds_of
from studio.tournaments.schedule_records import scheduled_stages
from studio.tournaments.stage import RULED_STATES, Stage, read_stage
from studio.tournaments.summary import summarize

SEASON_COLUMNS = ("round", "entrant", "changed", "elo", "low", "high", "scale")

_UNLINKED = (
    "Some rounds share no unchanged bot, so their ratings are on separate scales and cannot be compared. "
    "Enter one fixed bot, such as a sample, in every round to link them."
)


class Appearance(NamedTuple):
    """An entrant in one round."""

    changed: bool  # its bot differs from the one that it last played with
    rating: Rating  # of that bot, over the whole season. Those of one `group` are on one scale.
    champion: bool  # of that round

    def __str__(self) -> str:
        return f"{self.rating.elo:.0f}{'*' if self.changed else ''}"


@dataclass(frozen=True)
class Season:
    """Each entrant's rating in every round."""

    rounds: list[str]  # their names, in order
    entrants: dict[str, list[Appearance | None]]  # by name, one for each round. The best of the last round come first.
    notes: list[str]

    @property
    def champions(self) -> list[list[str]]:
        """For each round, who won it. Nobody has until it is finished."""
        return [
            [name for name, appearances in self.entrants.items() if (each := appearances[number]) and each.champion]
            for number in range(len(self.rounds))
        ]

    def rows(self) -> list[dict[str, Any]]:
        """A row for each entrant in each round that rated it, by the names in SEASON_COLUMNS."""
        cells = (
            (name, entrant, each.changed, each.rating.elo, each.rating.low, each.rating.high, each.rating.group)
            for entrant, appearances in self.entrants.items()
            for name, each in zip(self.rounds, appearances, strict=True)
            if each
        )
        return [dict(zip(SEASON_COLUMNS, row, strict=True)) for row in cells]


@dataclass(eq=False)
class _Line:
    """One entrant through the season."""

    latest: Entrant
    appearances: list[Appearance | None]


def read_season(store: Store, name: str, resamples: int = 1000) -> Season:
    """The season that the tournament called `name` is a round of."""
    rounds = rounds_of(get_tournament(store, name), list_tournaments(store))
    played, champions, notes = [], [], []
    for tournament in rounds:
        stages = [read_stage(store, tournament, each) for each in scheduled_stages(store, tournament)]
        summary = summarize(store, stages[-1] if stages else read_stage(store, tournament), resamples=0)
        played.append(stages)
        champions.append(summary.winners)
        if not summary.finished:
            notes.append(f"Provisional: '{tournament.name}' is not finished.")
    ratings = rate(_outcomes_by_bot([stage for stages in played for stage in stages]), resamples)
    rated = {row.name: row for row in ratings.rows if row.games}
    lines: list[_Line] = []
    for number, stages in enumerate(played):
        for entrant, line in _continue_lines(lines, _rated_entrants(stages, rated), len(rounds)):
            changed, won = line.latest.bot != entrant.bot, entrant.name in champions[number]
            line.appearances[number] = Appearance(changed, rated[entrant.bot or ""], won)
            line.latest = entrant
    named = list(zip(_line_names(lines), (line.appearances for line in lines), strict=True))
    if len({row.group for row in rated.values()}) > 1:
        notes.append(_UNLINKED)
    return Season([each.name for each in rounds], dict(sorted(named, key=_latest_first)), notes)


def _rated_entrants(stages: list[Stage], rated_bots: Container[str]) -> list[Entrant]:
    """Those with a rated game in one round's stages."""
    games = (game for stage in stages for game in stage.games if game.score is not None)
    positions = {side for game in games for side in (game.red, game.blue)}
    entrants = (stages[-1].entrants[position] for position in sorted(positions))
    return [entrant for entrant in entrants if entrant.bot in rated_bots]


def _continue_lines(lines: list[_Line], entrants: list[Entrant], rounds: int) -> list[tuple[Entrant, _Line]]:
    """Each entrant's line, by its name and its submitter's, or else by either. A newcomer's is added to `lines`."""
    found: dict[Entrant, _Line] = {}
    for key in (attrgetter("name", "submitted_as"), attrgetter("submitted_as"), attrgetter("name")):
        taken = set(found.values())
        free = {key(line.latest): line for line in lines if line not in taken}
        for entrant in entrants:
            if entrant not in found and key(entrant) in free:
                found[entrant] = free.pop(key(entrant))
    for entrant in entrants:
        if entrant not in found:
            found[entrant] = _Line(entrant, [None] * rounds)
            lines.append(found[entrant])
    return list(found.items())


def _line_names(lines: list[_Line]) -> list[str]:
    """Each line's latest name. Where a name has passed from one entrant to another, the submitter's is added."""
    clashes = Counter(line.latest.name for line in lines)
    names: dict[str, None] = {}
    for number, entrant in enumerate((line.latest for line in lines), 1):
        # An older release's submitter is a file's name, which may hold a learning platform's id.
        label = platform_label(entrant.submitted_as, True)
        submitter = label.submitter if label else entrant.submitted_as
        name = entrant.name if clashes[entrant.name] == 1 else f"{entrant.name} ({submitter})"
        names[f"{name} {number}" if name in names else name] = None
    return list(names)


def _outcomes_by_bot(stages: list[Stage]) -> Outcomes:
    """The stages' rated games, between digests. A game that several rounds share counts once, as last ruled."""
    digests: dict[str, int] = {}
    games: dict[tuple[int, int, int, int], float | None] = {}
    ruled = set()
    for stage in stages:
        bots = [digests.setdefault(entrant.bot or "", len(digests)) for entrant in stage.entrants]
        for game in stage.games:
            key = bots[game.red], bots[game.blue], game.seed, stage.tournament.terms.max_t
            if game.state in RULED_STATES:
                ruled.add(key)
            if key[0] != key[1] and (game.state in RULED_STATES or (game.state == "played" and key not in ruled)):
                games[key] = game.score
    rated = {key: score for key, score in games.items() if score is not None}
    red, blue, seed, _ = np.array(list(rated), np.int64).reshape(-1, 4).T
    return Outcomes(tuple(digests), red, blue, seed, np.array(list(rated.values()), float))


def _latest_first(item: tuple[str, list[Appearance | None]]) -> tuple[int, int, float, str]:
    name, appearances = item
    rounds_ago, last = next((ago, each) for ago, each in enumerate(reversed(appearances)) if each)
    return rounds_ago, last.rating.group or 0, -(last.rating.elo or 0), name
