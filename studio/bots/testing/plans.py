"""The tests that a bot can be put to, and what they report."""

import secrets
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from engine.arena.sides import Side
from engine.bot import Bot
from engine.findings import Finding
from engine.match.cause_names import Cause
from engine.match.inputs import Settings
from engine.match.result import Winner
from engine.rules import GAME
from engine.tournament.placement import Placement
from engine.tournament.schedules import FIRST_SEED
from engine.tournament.sequential import Evidence

MANY_LAYOUTS = 20
MAX_SEEDS = 200  # Versions that always draw take about 70 to be found alike.
MAX_RATING_GAMES = 5000

_FRESH_SEEDS = range(100_000, 10_000_000)
_RATING = "Rating"

Tone = Literal["good", "bad", "neutral"]


@dataclass(frozen=True)
class Qualifier:
    """A plan to play the qualifying rounds against the block."""

    bot: Bot
    layouts: int = len(GAME.qualification_seeds)
    settings: Settings = field(default_factory=Settings)


@dataclass(frozen=True)
class Gauntlet:
    """A plan to play each opponent on each seed, in both colours."""

    bot: Bot
    opponents: tuple[Bot, ...]
    seeds: int
    max_t: int = GAME.match_ticks
    settings: Settings = field(default_factory=Settings)
    first_seed: int = FIRST_SEED


@dataclass(frozen=True)
class Comparison:
    """A plan to learn if `bot` is better than `old`. They play each other or, given opponents, both play those."""

    bot: Bot
    old: Bot
    opponents: tuple[Bot, ...] = ()
    seeds: int = MAX_SEEDS
    max_t: int = GAME.match_ticks
    settings: Settings = field(default_factory=Settings)
    first_seed: int = FIRST_SEED


@dataclass(frozen=True)
class Rating:
    """A plan to play the league until the bot's Elo is known to within `margin` either way."""

    bot: Bot
    margin: float = 100
    max_games: int = 200
    settings: Settings = field(default_factory=Settings)
    first_seed: int = FIRST_SEED


Plan = Qualifier | Gauntlet | Comparison | Rating


def choose_first_seed(*, fresh: bool) -> int:
    """The usual first seed, or a fresh one, which no change to the bot can have been fitted to."""
    return secrets.choice(_FRESH_SEEDS) if fresh else FIRST_SEED


class GameSummary(NamedTuple):
    """The outcome of a stored game, seen from the `side` under test. `game` is its id."""

    game: int
    red: str
    blue: str
    side: Side
    seed: int
    winner: Winner
    sentence: str
    cause: Cause | None = None  # A test that was stored before there were causes has none.

    @property
    def score(self) -> float:
        return 0.5 if self.winner == "tie" else float(self.winner == self.side)

    @property
    def outcome(self) -> str:
        return {1.0: "Won", 0.5: "Drew", 0.0: "Lost"}[self.score]

    @property
    def bot(self) -> str:
        return self.red if self.side == "red" else self.blue

    @property
    def opponent(self) -> str:
        return self.blue if self.side == "red" else self.red


@dataclass(frozen=True)
class Report:
    """A test's progress or verdict. `games` are in the order scheduled; `scheduled` is the most that there can be."""

    title: str
    summary: str
    tone: Tone = "neutral"
    games: tuple[GameSummary, ...] = ()
    scheduled: int = 0
    findings: tuple[Finding, ...] = ()
    evidence: Evidence | None = None
    placement: Placement | None = None


@dataclass(frozen=True)
class Version:
    """A bot's texts as they were tested. `number` counts from 1 for each bot."""

    number: int
    digest: str
    created: str  # UTC, in ISO 8601
    tests: tuple[tuple[int, Report], ...]  # ids and reports without their games, newest first
    label: str = ""  # the name that the user gave it

    @property
    def name(self) -> str:
        return f"v{self.number} ({self.label})" if self.label else f"v{self.number}"

    @property
    def reports(self) -> list[Report]:
        return [report for _, report in self.tests]

    @property
    def rating(self) -> str:
        """Its latest rating, such as "1120 Elo", or nothing."""
        rated = (report for report in self.reports if report.title.startswith(_RATING) and report.tone != "bad")
        return next((report.summary.partition(" (")[0] for report in rated), "")


def title_of(plan: Plan) -> str:
    if isinstance(plan, Qualifier):
        return "Qualification" if plan.layouts == Qualifier.layouts else f"Qualification on {plan.layouts} layouts"
    seeds = "" if plan.first_seed == FIRST_SEED else " on fresh seeds"
    if isinstance(plan, Comparison):
        return f"Better than {plan.old.name}{seeds}?"
    return f"{'Gauntlet' if isinstance(plan, Gauntlet) else _RATING}{seeds}"
