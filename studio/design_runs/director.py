"""Running runs and studies in the background, on one pool of workers. The window and the command line both use it."""

import threading
from collections.abc import Callable, Iterable
from concurrent.futures import Future, ThreadPoolExecutor, wait
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Self

from engine.errors import ArenaError
from harnesses.models.budget import Budget
from harnesses.models.files import Model
from harnesses.models.keys import MaySendKey
from studio.design_runs.consent import Consent
from studio.design_runs.live import Live
from studio.design_runs.rounds import play_rounds
from studio.design_runs.running import run_to_the_end, under_way
from studio.design_runs.stored_run import RUNS_AT_ONCE, Means
from studio.jobs import Control
from studio.store.database import Store
from studio.store.locks import claimed, set_state
from studio.store.runs import RunRecord, get_run, list_runs, require_alone
from studio.store.studies import get_study
from studio.workers import Workers

_PATIENCE_SECONDS = 5


@dataclass
class Task:
    """A run or a study in hand. `control` pauses, resumes and cancels it; a cancelled one can be started again.

    While paused, calls and games in flight finish and no others start. `done` holds the error that suspended it.
    """

    control: Control = field(default_factory=Control)
    live: Live = field(default_factory=Live)
    done: Future[None] = field(default_factory=Future)


class Director:
    """Nothing here blocks but `close`. Poll `live`, and the store for everything else.

    `ask` is called on a run's thread, and must block until the user has said whether a key may go to a host.
    """

    def __init__(self, ask: MaySendKey, workers: int | None = None) -> None:
        self.runs: dict[int, Task] = {}  # the latest task of each that was started by itself
        self.studies: dict[int, Task] = {}
        self._ask, self._pool = ask, Workers(workers)
        self._live: dict[int, Live] = {}

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_details: object) -> None:
        self.close()

    def start_run(self, run: int, models: Iterable[Model] = ()) -> Task:
        """Starts or resumes it. `models` is needed only for a typed key that is in no file."""
        return self._start(self.runs, run, partial(self._lone_run, run, list(models)))

    def start_study(self, study: int, models: Iterable[Model] = ()) -> Task:
        return self._start(self.studies, study, partial(self._study, study, list(models)))

    def live(self, run: int) -> Live | None:
        """None unless this director is running it, alone or in a study."""
        return self._live.get(run)

    def close(self) -> None:
        """Cancels everything, and waits for the attempts in flight to be accounted for."""
        tasks = [*self.runs.values(), *self.studies.values()]
        for task in tasks:
            task.control.cancelled.set()
        wait([task.done for task in tasks], _PATIENCE_SECONDS)
        self._pool.shutdown(cancel_futures=True)

    def _start(self, tasks: dict[int, Task], number: int, work: Callable[[Means, Live], None]) -> Task:
        if number in tasks and not tasks[number].done.done():
            return tasks[number]
        task = tasks[number] = Task()

        def perform() -> None:
            try:
                work(Means(self._pool, task.control, Consent(self._ask)), task.live)
            except BaseException as error:
                task.done.set_exception(error)
            else:
                task.done.set_result(None)

        threading.Thread(target=perform, daemon=True).start()
        return task

    def _lone_run(self, run: int, models: list[Model], means: Means, live: Live) -> None:
        with Store() as store:
            record = get_run(store, run)
            require_alone(store, record)
        self._run(record, models, means, live)

    def _run(self, record: RunRecord, models: list[Model], means: Means, live: Live) -> None:
        means.control.check()
        self._live[record.id] = live
        try:
            run_to_the_end(record.id, means, live, next((each for each in models if each == record.plan.model), None))
        finally:
            del self._live[record.id]

    def _study(self, number: int, models: list[Model], means: Means, live: Live) -> None:
        with Store() as store:
            title = f"The study '{get_study(store, number).plan.name}'"
            with claimed(store, "studies", number, title), under_way(store, "studies", number, means.control):
                study = get_study(store, number)
                caps, charged = study.plan.caps, study.spent.charged
                means = replace(means, budget=Budget(caps.usd, caps.tokens, None, charged.usd, charged.tokens))
                self._all_runs(list_runs(store, number), models, means, live)
                play_rounds(store, study, means, partial(setattr, live, "activity"))
                set_state(store, "studies", number, "finished")

    def _all_runs(self, runs: list[RunRecord], models: list[Model], means: Means, live: Live) -> None:
        """One run's trouble stops no other. The rounds wait for all, or a provider's failure would count."""
        due = [run for run in runs if run.state != "finished"]
        live.activity = "Designing"
        with ThreadPoolExecutor(RUNS_AT_ONCE) as threads:
            futures = [threads.submit(self._run, run, models, means, Live()) for run in due]
        troubles = [error for future in futures if (error := future.exception())]
        for error in troubles:
            if not isinstance(error, ArenaError):
                raise error
        if troubles:
            reasons = list(dict.fromkeys(map(str, troubles)))[:3]
            raise ArenaError("\n".join([f"{len(troubles)} of the study's {len(runs)} runs are suspended.", *reasons]))
