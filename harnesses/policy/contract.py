"""What an author is given, and what it leaves. Like any harness, it is a deterministic function of its run."""

from dataclasses import dataclass
from typing import Literal, Protocol

from engine.tasks.results import Measurement
from engine.tasks.task import Task
from harnesses.contract import Conversation

Why = Literal["target", "plateau", "rail", "time", "tokens", "stall"]


@dataclass(frozen=True)
class Terms:
    attempts: int = 12
    seconds: float = 30 * 60
    stall_seconds: float = 15 * 60
    tokens: int = 20_000_000  # the author's budget, unlike the user's spending cap, which only suspends a run
    shielded: bool = True
    lessons: tuple[str, ...] = ()  # those approved when the run was planned


@dataclass(frozen=True)
class PolicyAttempt:
    """The four files of attempt_NN/. `number` counts from 1; `call` is the one that finished it."""

    number: int
    call: int
    analysis: str
    policy: str
    trials: str
    self_report: str


@dataclass(frozen=True)
class Stop:
    why: Why
    reason: str  # in the author's own words, if it chose to stop


class PolicyRun(Conversation, Protocol):
    @property
    def task(self) -> Task: ...

    @property
    def terms(self) -> Terms: ...

    def evaluate(self, source: str, episodes: int | None, traces: int) -> Measurement:
        """On the authoring seeds, with all cores. The first `traces` outcomes have a trace."""

    def keep(self, attempt: PolicyAttempt) -> None:
        """Replaces an earlier one of the same number."""
