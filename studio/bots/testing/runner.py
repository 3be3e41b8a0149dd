"""Running a test in the background for the window."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from studio.background.channel import Channel
from studio.background.events import Event
from studio.background.executors import Executors
from studio.background.streaming_job import StreamingJob
from studio.background.workers import Workers
from studio.bots.testing.plans import Comparison, Plan, Report, title_of

_MAX_IDLE_SECONDS = 120
_MAX_CLOSING_SECONDS = 1
_STOPPED = "Stopped. Finished games are kept, so running it again on the same seeds carries on from here."


class BotTestRunner:
    """Runs one test at a time, on workers of its own: stopping a test ends them, and a Run never queues behind one."""

    def __init__(self, executors: Executors) -> None:
        self.report: Report | None = None
        self.subject = ""  # which bot and version the report is about
        self.changed: Event[[]] = Event()
        self._executors = executors
        self.job = StreamingJob[Report](executors.post)
        self._workers: Workers | None = None  # kept from one test to the next, which then starts sooner

    @property
    def running(self) -> bool:
        return self.job.running

    def start(self, plan: Plan, then: Callable[[Report], object]) -> None:
        """Starts a test in place of any other. `then` gets its verdict, unless it is stopped or fails."""
        self.cancel()
        self._workers = self._workers or Workers(idle_seconds=_MAX_IDLE_SECONDS)
        self.job = StreamingJob(self._executors.post)
        self.job.received.connect(self.show)
        self.job.state_changed.connect(self.changed.emit)
        self.job.ended.connect(partial(self._end, plan, then))
        self.job.start(partial(_run, plan, self._workers), self._executors.threads)
        self.show(Report(title_of(plan), "Starting…"), plan.bot.name)

    def show(self, report: Report | None = None, subject: str = "") -> None:
        """Replaces the report on show, its subject, or both."""
        self.report = report or self.report
        self.subject = subject or self.subject
        self.changed.emit()

    def cancel(self) -> None:
        self.job.abandon()

    def close(self) -> None:
        self.job.close(_MAX_CLOSING_SECONDS)
        if self._workers:
            self._workers.shutdown(wait=False, cancel_futures=True)

    def _end(self, plan: Plan, then: Callable[[Report], object]) -> None:
        verdict = self.job.result
        if not _leaves_workers(plan, verdict):
            self._workers = None
        if verdict:
            then(verdict)
        assert self.report
        self.show(verdict or replace(self.report, summary=self.job.failure or _STOPPED, tone="neutral"))


def _leaves_workers(plan: Plan, verdict: Report | None) -> bool:
    """Whether a test's workers can be used again. Not after a stop or a comparison, which leave games running."""
    return verdict is not None and not isinstance(plan, Comparison)


def _run(plan: Plan, workers: Workers, channel: Channel) -> Report:
    # The store's libraries take too long to import on the UI thread.
    from studio.bots.testing.execution import run_test
    from studio.bots.testing.games import GameRunner
    from studio.store.database import Store

    verdict = None
    try:
        with Store() as store:
            for report in run_test(plan, GameRunner(store, workers, channel.control)):
                channel.send(report)
        verdict = report
        return verdict
    finally:
        if not _leaves_workers(plan, verdict):
            workers.shutdown(wait=False, cancel_futures=True)
