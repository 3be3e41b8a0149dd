"""Running many jobs on a pool of workers: a few at a time, with pause, cancel and retries."""

import threading
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, wait
from dataclasses import dataclass
from typing import Any, Generic, NamedTuple, Protocol, TypeVar

from engine.errors import ArenaError, TooSlow
from engine.sandbox.errors import SandboxFailure
from engine.sandbox.machine_memory import least_room
from studio.util.error_log import describe_failure

Tag = TypeVar("Tag")
Value = TypeVar("Value")

MAX_TRIES = 3
_POLL_SECONDS = 0.1

_Try = tuple[Tag, Callable[[], Value], int]  # a job, and how many times it has been started


class Pool(Protocol):
    """An executor that knows how many jobs it runs at once."""

    @property
    def count(self) -> int: ...

    def submit(self, function: Callable[[], Value], /) -> Future[Value]: ...


class Cancelled(ArenaError):
    """The user stopped the work."""


class Failure(NamedTuple):
    """The outcome of a job that failed through our own fault. It is never held against a bot."""

    message: str
    too_slow: bool = False  # so another try would end the same way


class Ready(NamedTuple, Generic[Value]):
    """A value that is already known, given in place of the job that would compute it."""

    value: Value


@dataclass(frozen=True)
class Alone(Generic[Value]):
    """A job that is to have its pool to itself."""

    job: Callable[[], Value]

    def __call__(self) -> Value:
        return self.job()


class Control:
    """Pauses and cancels work, from any thread. While paused, running jobs finish and no others start."""

    def __init__(self) -> None:
        self.cancelled = threading.Event()
        self._paused_at: float | None = None
        self._seconds_paused = 0.0

    @property
    def paused(self) -> bool:
        return self._paused_at is not None

    def pause(self) -> None:
        self._paused_at = self._paused_at or time.monotonic()

    def resume(self) -> None:
        self._seconds_paused, self._paused_at = time.monotonic() - self.clock(), None

    def clock(self) -> float:
        """Seconds, on a clock that stands still while paused."""
        return (self._paused_at or time.monotonic()) - self._seconds_paused

    def wait_while_paused(self) -> None:
        while self.paused and not self.cancelled.wait(_POLL_SECONDS):
            pass

    def check(self) -> None:
        """Raises Cancelled if the work has been cancelled."""
        if self.cancelled.is_set():
            raise Cancelled("Stopped. Finished games are kept; run it again to resume.")


def run_jobs(
    pool: Pool,
    jobs: Iterable[tuple[Tag, Callable[[], Value] | Ready[Value]]],
    control: Control,
    doubtful: Callable[[Value], bool] = lambda _value: False,
) -> Iterator[tuple[Tag, Value | Failure]]:
    """Yields each job's value as it finishes. `jobs` is read only as places come free.

    A worker may die for the memory that its neighbours took, so second tries run alone. A job whose first value is
    `doubtful`, as one that depends on the load is, also gets a second try, and only that one counts.
    """
    waiting = iter(jobs)
    running: dict[Future[Value], _Try[Tag, Value]] = {}
    retries: deque[_Try[Tag, Value]] = deque()
    in_doubt: list[_Try[Tag, Value]] = []
    alone = exhausted = False
    try:
        while running or retries or in_doubt or not exhausted:
            control.check()
            alone, places = alone and bool(running), pool.count
            # Second tries are gathered and run in a row, since emptying the pool for each would leave workers idle.
            if in_doubt and (exhausted or len(in_doubt) >= places):
                retries.extend(in_doubt)
                in_doubt.clear()
            if retries and not running and not control.paused:
                tag, job, tries = retries.popleft()
                running[pool.submit(Alone(job))], alone = (tag, job, tries + 1), True
            while not (control.paused or retries or alone or exhausted) and len(running) < places:
                if (upcoming := next(waiting, None)) is None:
                    exhausted = True
                elif isinstance(work := upcoming[1], Ready):
                    yield upcoming[0], work.value
                    control.check()
                else:
                    running[pool.submit(work)] = (upcoming[0], work, 1)
            if not running and (retries or not exhausted):
                control.cancelled.wait(_POLL_SECONDS)
            for future in wait(running, _POLL_SECONDS, FIRST_COMPLETED).done:
                tag, job, tries = running.pop(future)
                outcome = _outcome(future)
                if isinstance(outcome, Failure) and not outcome.too_slow and tries < MAX_TRIES:
                    retries.append((tag, job, tries))
                elif tries == 1 and not isinstance(outcome, Failure) and doubtful(outcome):
                    in_doubt.append((tag, job, tries))
                else:
                    yield tag, outcome
    finally:
        for future in running:
            future.cancel()


def _outcome(future: Future[Any]) -> Any:
    """A finished job's value, or its Failure."""
    try:
        return future.result()
    except TooSlow as error:
        return Failure(str(error), too_slow=True)
    except Exception as error:
        # An error meant for the user would only happen again.
        if isinstance(error, ArenaError) and not isinstance(error, SandboxFailure):
            raise
        if isinstance(error, MemoryError) or "Could not allocate memory" in str(error):  # MuJoCo's words
            return Failure(f"The simulator ran out of memory. The tightest bound here is {least_room().cause}.")
        return Failure(describe_failure(error))
