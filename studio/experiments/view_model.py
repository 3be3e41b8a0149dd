"""What a page of runs has chosen, and the readings that follow from it."""

from collections.abc import Callable
from typing import Generic, Protocol, TypeVar

from studio.background.chores import Chores
from studio.background.events import Event, Post
from studio.background.following import Follower, Value
from studio.experiments.calls import Spending
from studio.experiments.queries import Job, Key, read_exchange
from studio.experiments.scheduler_job import Host
from studio.store.locks import State

_CRASH_SECONDS = 3  # how soon it shows that another process has died


class Listed(Protocol):
    """A run, as a page lists it."""

    @property
    def id(self) -> int: ...

    @property
    def state(self) -> State: ...

    @property
    def remark(self) -> str: ...

    @property
    def spent(self) -> Spending: ...

    @property
    def progress(self) -> tuple[int, int]:
        """Done, of how many."""


class Replied(Protocol):
    @property
    def last_reply(self) -> str: ...


Line = TypeVar("Line", bound=Listed)
Past = TypeVar("Past", bound=Replied)


class JobDesk(Generic[Line, Past]):
    """Its events and fields belong to the thread that `post` leads to."""

    def __init__(
        self, post: Post, jobs: Callable[..., list[Job]], runs: Callable[..., list[Line]], history: Callable[..., Past]
    ) -> None:
        self._post, self.chores, self.host = post, Chores(post), Host(post)
        self.key: Key | None = None
        self._run = 0
        self.changed: Event[[]] = Event()
        self.failed: Event[[str]] = Event()
        self.jobs, self.runs = self._follower(jobs, _CRASH_SECONDS), self._follower(runs, _CRASH_SECONDS)
        self.history, self.exchange = self._follower(history), self._follower(read_exchange)
        self.runs.changed.connect(self._choose_a_run)
        self.host.ended.connect(lambda *_: self.refresh())
        self.jobs.follow()

    @property
    def job(self) -> Job | None:
        return next((job for job in self.jobs.value or () if job.key == self.key), None)

    @property
    def run(self) -> Line | None:
        return next((run for run in self.runs.value or () if run.id == self._run), None)

    def choose(self, key: Key) -> None:
        if key != self.key:
            self.key = key
            self.runs.follow(key=key)
            self._forget()
            self.refresh()
            self.changed.emit()

    def choose_run(self, run: int) -> None:
        self._run = run
        self.history.follow(run=run)
        self.host.watch(run)
        self.changed.emit()

    def refresh(self) -> None:
        self.jobs.refresh()
        self.runs.refresh()
        self.history.refresh()

    def close(self) -> None:
        self.host.close()
        self.chores.close()

    def _choose_a_run(self) -> None:
        if self.runs.value:
            self.choose_run((self.run or self.runs.value[0]).id)

    def _forget(self) -> None:
        """All that was read of the last job."""
        self.history.rest()
        self.exchange.rest()

    def _follower(self, read: Callable[..., Value], stale_seconds: float = float("inf")) -> Follower[Value]:
        follower = Follower(read, self.chores, self._post, stale_seconds)
        follower.changed.connect(self.changed.emit)
        follower.failed.connect(self.failed.emit)
        return follower
