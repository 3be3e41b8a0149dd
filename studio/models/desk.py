"""What the page has chosen, and the readings that follow from it."""

from studio.events import Event, Post
from studio.models.following import Follower
from studio.models.hosting import Host
from studio.models.reading import Job, Key, RunLine, read_exchange, read_history, read_jobs, read_results, read_runs
from studio.tournament.chores import Chores

_CRASH_SECONDS = 3  # how soon it shows that another process has died


class Desk:
    """Its events and fields belong to the thread that `post` leads to."""

    def __init__(self, post: Post) -> None:
        self.chores, self.host = Chores(post), Host(post)
        self.jobs = Follower(read_jobs, self.chores, post, _CRASH_SECONDS)
        self.runs = Follower(read_runs, self.chores, post, _CRASH_SECONDS)
        self.history = Follower(read_history, self.chores, post)
        self.exchange = Follower(read_exchange, self.chores, post)
        self.results = Follower(read_results, self.chores, post)
        self.key: Key | None = None
        self._run = 0
        self.changed: Event[[]] = Event()
        self.failed: Event[[str]] = Event()
        self.runs.changed.connect(self._choose_a_run)
        for follower in (self.jobs, self.runs, self.history, self.exchange, self.results):
            follower.changed.connect(self.changed.emit)
            follower.failed.connect(self.failed.emit)
        self.host.ended.connect(lambda *_: self.refresh())
        self.jobs.follow()

    @property
    def job(self) -> Job | None:
        return next((job for job in self.jobs.value or () if job.key == self.key), None)

    @property
    def run(self) -> RunLine | None:
        return next((run for run in self.runs.value or () if run.id == self._run), None)

    def choose(self, key: Key) -> None:
        if key != self.key:
            self.key = key
            self.runs.follow(key=key)
            for follower in (self.history, self.exchange, self.results):
                follower.rest()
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

    def close(self) -> None:
        self.host.close()
        self.chores.close()

    def _choose_a_run(self) -> None:
        if self.runs.value:
            self.choose_run((self.run or self.runs.value[0]).id)
