"""The view model that both pages of experiments build on."""

import math
from collections.abc import Callable, Sequence
from concurrent.futures import Executor
from typing import Any, Generic, TypeVar

from studio.background.events import Event, Visibility
from studio.background.executors import Executors
from studio.background.live_query import LiveQuery
from studio.experiments.common.exchange import last_reply, read_exchange
from studio.experiments.common.kind import ExperimentKind
from studio.experiments.common.plans import Plan
from studio.experiments.common.records import Experiment, ExperimentKey, RunRow
from studio.experiments.queries import read_experiments, read_runs
from studio.experiments.view_models.scheduler import SchedulerViewModel

Value = TypeVar("Value")
RunHistory = TypeVar("RunHistory")

_CRASH_SECONDS = 3  # how soon it shows that another process has died


class ExperimentsViewModel(Generic[RunHistory]):
    """A page's experiments, which experiment and run are chosen, and the queries that follow from that choice."""

    def __init__(
        self,
        executors: Executors,
        visibility: Visibility,
        kinds: Sequence[ExperimentKind[Any]],
        read_history: Callable[..., RunHistory],
    ) -> None:
        self.key: ExperimentKey | None = None
        self.changed: Event[[]] = Event()
        self.failed: Event[[str]] = Event()
        self.scheduler = SchedulerViewModel(executors.post)
        self._executors, self._visibility = executors, visibility
        self._run = 0
        self.experiments = self._query(read_experiments, executors.reader, _CRASH_SECONDS)
        self.runs = self._query(read_runs, executors.reader, _CRASH_SECONDS)
        self.history = self._query(read_history, executors.reader)  # the chosen run's revisions or attempts
        self.last_reply = self._query(last_reply, executors.reader)
        self.exchange = self._query(read_exchange, executors.reader)
        self.runs.changed.connect(self._choose_a_run)
        self.scheduler.ended.connect(lambda *_: self.refresh())
        self.experiments.follow(kinds=kinds)

    @property
    def experiment(self) -> Experiment[Plan] | None:
        return next((each for each in self.experiments.value or () if each.key == self.key), None)

    @property
    def run(self) -> RunRow | None:
        return next((run for run in self.runs.value or () if run.id == self._run), None)

    def choose(self, key: ExperimentKey) -> None:
        if key != self.key:
            self.key = key
            self.runs.follow(key=key)
            self._clear_details()
            self.experiments.refresh()
            self.changed.emit()

    def choose_run(self, run: int) -> None:
        self._run = run
        self.history.follow(run=run)
        self.last_reply.follow(run=run)
        self.scheduler.watch(run)
        self.changed.emit()

    def refresh(self) -> None:
        for query in (self.experiments, self.runs, self.history):
            query.refresh()

    def close(self) -> None:
        self.scheduler.close()

    def _choose_a_run(self) -> None:
        if self.runs.value:
            self.choose_run((self.run or self.runs.value[0]).id)

    def _clear_details(self) -> None:
        for query in (self.history, self.last_reply, self.exchange):
            query.clear()

    def _query(self, read: Callable[..., Value], executor: Executor, stale: float = math.inf) -> LiveQuery[Value]:
        query = LiveQuery(read, executor, self._executors.post, self._visibility, stale)
        query.changed.connect(self.changed.emit)
        query.failed.connect(self.failed.emit)
        return query
