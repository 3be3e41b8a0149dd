"""Runs, studies and launches in the background, on one pool of workers, for the window and the command line."""

import threading
from collections.abc import Callable, Iterable
from concurrent.futures import Future, ThreadPoolExecutor, wait
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Self

from engine.errors import ArenaError
from harnesses.llm.budget import Budget
from harnesses.llm.files import Model
from harnesses.llm.keys import MaySendKey
from studio.background.pool import Control
from studio.background.workers import Workers
from studio.experiments.calls import Spending
from studio.experiments.cores import Cores
from studio.experiments.design.execution import run_to_the_end, under_way
from studio.experiments.design.plans import Caps
from studio.experiments.design.rounds import play_rounds
from studio.experiments.design.runs import RunRecord, get_run, list_runs, require_alone
from studio.experiments.design.stored_run import RUNS_AT_ONCE, Means
from studio.experiments.design.studies import get_study
from studio.experiments.key_consent import Consent
from studio.experiments.live_status import Live
from studio.experiments.policy.launches import frozen_tasks, get_launch
from studio.experiments.policy.runs import is_policy_run, list_policy_runs
from studio.store.database import Store
from studio.store.locks import claimed, set_state

CLOSING_SECONDS = 20  # An attempt that is not accounted for by then is charged its worst case.

Work = Callable[[Means, Live], None]


@dataclass
class ActiveWork:
    """A run, study or launch in hand. `control` pauses, resumes and cancels it; a cancelled one can be started again.

    While paused, calls and games in flight finish and no others start. `done` holds the error that suspended it.
    """

    control: Control = field(default_factory=Control)
    live: Live = field(default_factory=Live)
    done: Future[None] = field(default_factory=Future)


class Scheduler:
    """Nothing here blocks but `close`. Poll `live`, and the store for everything else.

    `ask` is called on a run's thread, and must block until the user has said whether a key may go to a host.
    `sandboxed` is for people's policies. Models' code is always confined.
    """

    def __init__(self, ask: MaySendKey, workers: int | None = None, *, sandboxed: bool = True) -> None:
        self.runs: dict[int, ActiveWork] = {}  # the latest task of each that was started by itself
        self.studies: dict[int, ActiveWork] = {}
        self.launches: dict[int, ActiveWork] = {}
        self._ask, self._pool = ask, Workers(workers)
        self._cores = Cores(self._pool.count)
        self._sandboxed = sandboxed
        self._live: dict[int, Live] = {}

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_details: object) -> None:
        self.close()

    def start_run(self, run: int, models: Iterable[Model] = ()) -> ActiveWork:
        """Starts or resumes it. `models` is needed only for a typed key that is in no file."""
        return self._start(self.runs, run, partial(self._lone_run, run, list(models)))

    def start_study(self, study: int, models: Iterable[Model] = ()) -> ActiveWork:
        return self._start(self.studies, study, partial(self._study, study, list(models)))

    def start_launch(self, launch: int, models: Iterable[Model] = ()) -> ActiveWork:
        return self._start(self.launches, launch, partial(self._launch, launch, list(models)))

    def lives(self) -> dict[int, Live]:
        """Of every run under way."""
        return self._live.copy()

    def close(self) -> None:
        """Cancels everything, and waits for the attempts in flight to be accounted for."""
        tasks = [*self.runs.values(), *self.studies.values(), *self.launches.values()]
        for task in tasks:
            task.control.cancelled.set()
        wait([task.done for task in tasks], CLOSING_SECONDS)
        self._pool.shutdown(cancel_futures=True)

    def _start(self, tasks: dict[int, ActiveWork], number: int, work: Work) -> ActiveWork:
        if number in tasks and not tasks[number].done.done():
            return tasks[number]
        task = tasks[number] = ActiveWork()

        def perform() -> None:
            try:
                work(Means(self._pool, task.control, Consent(self._ask), self._cores), task.live)
            except BaseException as error:
                task.done.set_exception(error)
            else:
                task.done.set_result(None)

        threading.Thread(target=perform, daemon=True).start()
        return task

    def _lone_run(self, run: int, models: list[Model], means: Means, live: Live) -> None:
        with Store() as store:
            if is_policy_run(store, run):
                from studio.experiments.policy.execution import measure_submissions

                work: Work = partial(measure_submissions, run, self._sandboxed)
            else:
                require_alone(store, record := get_run(store, run))
                work = _designing(record, models)
        self._run(run, work, means, live)

    def _run(self, run: int, work: Work, means: Means, live: Live) -> None:
        means.control.check()
        self._live[run] = live
        try:
            work(means, live)
        finally:
            del self._live[run]

    def _study(self, number: int, models: list[Model], means: Means, live: Live) -> None:
        """The rounds wait for all the runs, or a provider's failure would count."""
        with Store() as store:
            title = f"The study '{get_study(store, number).plan.name}'"
            with claimed(store, "studies", number, title), under_way(store, "studies", number, means.control):
                study, runs = get_study(store, number), list_runs(store, number)
                means = _capped(means, study.plan.caps, study.spent, "study")
                live.activity = "Designing"
                due = {run.id: _designing(run, models) for run in runs if run.state != "finished"}
                self._all_runs(due, f"the study's {len(runs)}", means)
                play_rounds(store, study, means, partial(setattr, live, "activity"))
                set_state(store, "studies", number, "finished")

    def _launch(self, number: int, models: list[Model], means: Means, live: Live) -> None:
        from studio.experiments.policy.execution import author_to_the_end

        with Store() as store, claimed(store, "launches", number, f"Launch {number}"):
            launch, frozen = get_launch(store, number), frozen_tasks(store, number)
            plan = replace(launch.plan, models=tuple(_as_typed(model, models) for model in launch.plan.models))
            with under_way(store, "launches", number, means.control):
                live.activity = "Writing policies"
                due: dict[int, Work] = {
                    run.id: partial(author_to_the_end, run.id, plan, frozen[run.task])
                    for run in list_policy_runs(store, number)
                    if run.state != "finished"
                }
                self._all_runs(due, f"the launch's {plan.size}", _capped(means, plan.caps, launch.spent, "launch"))
                set_state(store, "launches", number, "finished")

    def _all_runs(self, due: dict[int, Work], whole: str, means: Means) -> None:
        """One run's trouble stops no other."""
        with ThreadPoolExecutor(RUNS_AT_ONCE) as threads:
            futures = [threads.submit(self._run, run, work, means, Live()) for run, work in due.items()]
        troubles = [error for future in futures if (error := future.exception())]
        for error in troubles:
            if not isinstance(error, ArenaError):
                raise error
        if troubles:
            reasons = list(dict.fromkeys(map(str, troubles)))[:3]
            raise ArenaError("\n".join([f"{len(troubles)} of {whole} runs are suspended.", *reasons]))


def _designing(run: RunRecord, models: list[Model]) -> Work:
    return partial(run_to_the_end, run.id, model=_as_typed(run.plan.model, models))


def _as_typed(stored: Model, models: list[Model]) -> Model:
    return next((each for each in models if each == stored), stored)


def _capped(means: Means, caps: Caps, spent: Spending, title: str) -> Means:
    return replace(means, budget=Budget(caps.usd, caps.tokens, None, spent.charged.usd, spent.charged.tokens, title))
