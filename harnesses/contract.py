"""What a harness is given, and what it gives back.

A harness is a deterministic function of its `Run`. Whatever costs money or cannot be repeated goes through `ask` or
`once`, which remember their answers. So resuming a run is calling the harness again.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal, Protocol

from engine.bot import Bot
from engine.design_notes import DesignNotes
from engine.findings import Finding
from engine.match.game import Game, Played, Settings
from engine.match.result import Result
from engine.robot.body import BodyReport
from engine.rules import GAME

Kind = Literal["sh", "vgh", "dlh"]
Ending = Literal["complete", "truncated", "refused"]
Status = Literal["truncated", "refused", "unreadable", "invalid", "unqualified", "qualified"]

# Keys of `Run.once` that hold a prompt or part of one. Any other holds what came of the reply.
PROMPT_KEY, REPLAYS_KEY = "prompt", "replays"


@dataclass(frozen=True)
class Options:
    calls: int = 10
    ledger: bool = False  # refinement only; otherwise each prompt shows just the previous revision
    start: Bot | None = None  # refinement only
    sparring: tuple[Bot, ...] = ()  # opponents whose games become feedback, which the competition does not give
    max_t: int = GAME.match_ticks  # of selection, sparring and lab games


@dataclass(frozen=True)
class Reply:
    text: str
    ending: Ending


@dataclass(frozen=True)
class Revision:
    """A sample, a refinement, or a bot saved in the lab. `number` counts from 1; `call` is the one that made it."""

    number: int
    call: int
    status: Status
    bot: Bot | None  # None if the reply held no whole bot
    notes: DesignNotes
    rationale: str
    feedback: str  # what became of it, as the model is told
    findings: tuple[Finding, ...] = ()
    games: tuple[Game, ...] = ()  # qualification, then sparring
    score: float | None = None


class Conversation(Protocol):
    """Safe to call from several threads. Any method may raise an ArenaError that ends or suspends the run: a
    cancel, the spending cap, a provider's failure or our own. A harness lets those pass, and never scores them.
    """

    @property
    def folder(self) -> Path:
        """This run's own, kept across resumes."""

    def ask(self, call: int, prompt: str) -> Reply:
        """Calls count from 1. A finished call is answered from the store."""

    def once(self, call: int, key: str, produce: Callable[[], Any]) -> Any:
        """The JSON value stored under this call and key, produced and stored first if there is none."""

    def tell(self, activity: str) -> None:
        """What the run is doing now. This is also where a pause waits and a cancel is raised."""

    def cancelled(self) -> bool: ...


class Run(Conversation, Protocol):
    """A conversation about designing a bot."""

    @property
    def options(self) -> Options: ...

    @property
    def settings(self) -> Settings: ...

    def verify(self, bot: Bot) -> BodyReport:
        """The whole check, probe included."""

    def results(self, games: Sequence[Game]) -> list[Result]:
        """Plays those that are not stored, on all cores."""

    def played(self, game: Game) -> Played: ...

    def compute(self, job: Callable[[], Any]) -> Any:
        """Runs a picklable job of ours, never a model's code, on a worker."""

    def keep(self, revision: Revision) -> None:
        """Replaces an earlier one of the same number."""


# Returns the final artifact, if any is eligible.
Harness = Callable[[Run], Revision | None]
