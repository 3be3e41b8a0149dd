"""The interface between the policy harness and the studio. The harness is a deterministic function of its run.

A run is one conversation of hundreds of calls, so a prompt is nearly always the one before with more at its end. A
store should keep only what each adds. Only the first goes through `once` as well, under PROMPT_KEY.
"""

from collections.abc import Mapping
from contextlib import AbstractContextManager
from dataclasses import dataclass
from typing import Literal, Protocol

from engine.tasks.results import Measurement
from engine.tasks.task import Task
from harnesses.llm.conversation import Conversation
from harnesses.llm.files import Model

Why = Literal["target", "plateau", "rail", "time", "tokens", "stall"]


@dataclass(frozen=True)
class Terms:
    """The limits and conditions of a policy run."""

    attempts: int = 12
    seconds: float = 30 * 60
    stall_seconds: float = 15 * 60
    tokens: int = 20_000_000  # the author's budget, unlike the user's spending cap, which only suspends a run
    shielded: bool = True
    lessons: tuple[str, ...] = ()  # those approved when the run was planned
    memory_bytes: int = 4 << 30  # of each command in the workspace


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
    """Why a run ended."""

    why: Why
    reason: str  # in the author's own words, if it chose to stop
    calls: int = 0  # the number of the run's last call


@dataclass(frozen=True)
class MeasuredAttempt:
    attempt: PolicyAttempt
    score: float | None  # ours, on the measurement seeds; None after a fault


@dataclass(frozen=True)
class Lesson:
    """Advice for later authors, given only once a person approves it.

    The model supplies only the advice, its scope and the attempts cited. The diff and scores are ours.
    """

    advice: str
    task: str  # where it was learned
    scoped: bool  # to that task; otherwise it is for all
    before: int  # with `after`, the numbers of the attempts that it cites
    after: int
    diff: str  # of their policies
    score_before: float
    score_after: float

    @property
    def text(self) -> str:
        """The lesson as later authors read it, in `Terms.lessons`."""
        return (
            f"{self.advice} (On {self.task}, from attempt {self.before} to attempt {self.after}, the measured score "
            f"went from {self.score_before:.6g} to {self.score_after:.6g}.)"
        )


class PolicyRun(Conversation, Protocol):
    @property
    def task(self) -> Task: ...

    @property
    def terms(self) -> Terms: ...

    @property
    def model(self) -> Model:
        """The author's model. Only the size of its context is read."""

    def tokens(self, call: int) -> int:
        """The tokens in and out of the request that answered a call. Failed requests do not count."""

    def working(self) -> AbstractContextManager[object]:
        """Waits for a core, and holds it. Only tools need one."""

    def clock(self) -> float:
        """The run's time in seconds. It advances only while `working`, and not while paused or queueing."""

    def earlier_policies(self) -> Mapping[str, str]:
        """Earlier runs' champions on this task, by a short name. Asked once, and only if the run is unshielded."""

    def evaluate(self, source: str, episodes: int | None, traces: int, seconds: float) -> Measurement | None:
        """Measures a policy on the authoring seeds, with all cores. The first `traces` outcomes have a trace.

        Gives up and returns None once `clock` has moved on by `seconds`.
        """

    def keep(self, attempt: PolicyAttempt) -> None:
        """Stores an attempt, in place of an earlier one of the same number."""
