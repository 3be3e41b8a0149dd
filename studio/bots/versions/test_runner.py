"""Tests that run while the window carries on."""

import threading
from collections.abc import Callable
from dataclasses import replace
from functools import partial

from studio.background.events import Event, Post
from studio.background.pool import Control
from studio.background.workers import Workers
from studio.bots.testing.plans import Comparison, Plan, Report, title_of
from studio.util.failures import describe_failure


class TrialRunner:
    """One test at a time, on workers of its own: stopping a test ends them, and a Run never queues behind one."""

    def __init__(self, post: Post) -> None:
        self.report: Report | None = None
        self.subject = ""  # which bot and version the report is about
        self.changed: Event[[]] = Event()
        self.kept: Event[[]] = Event()  # a version or its result is now in the store
        self._post = post
        self._control: Control | None = None
        self._workers: Workers | None = None

    @property
    def running(self) -> bool:
        return self._control is not None

    def start(self, plan: Plan, design: Callable[[], str]) -> None:
        """`design` names whose version the bot under test is, which saving or renaming may change meanwhile."""
        self.cancel()
        self._workers = self._workers or Workers()
        self._control = Control()
        self.show(Report(title_of(plan), "Starting…"), plan.bot.name)
        threading.Thread(target=self._work, args=(plan, design, self._workers, self._control), daemon=True).start()

    def show(self, report: Report, subject: str) -> None:
        self.report, self.subject = report, subject
        self.changed.emit()

    def cancel(self) -> None:
        if self._control:
            self._control.cancelled.set()
            self._end(self._control, "Stopped. Finished games are kept, so running it again carries on from here.")

    def close(self) -> None:
        self.cancel()
        self._dismiss_workers()

    def _work(self, plan: Plan, design: Callable[[], str], workers: Workers, control: Control) -> None:
        # The store's libraries take too long to import for the window's thread.
        from studio.bots.testing.execution import run_test
        from studio.bots.testing.games import GameRunner
        from studio.bots.versions.history import History
        from studio.store.database import Store

        try:
            with Store() as store:
                version = f"v{History(store).keep(design(), plan.bot)}"
                subject = version if plan.bot.name == version else f"{plan.bot.name} {version}"
                self._post(self.kept.emit)
                for report in run_test(plan, GameRunner(store, workers, control)):
                    self._post(partial(self._progress, control, report, subject))
                History(store).keep_trial(design(), plan.bot, report)
        except Exception as error:
            if not control.cancelled.is_set():
                self._post(partial(self._end, control, describe_failure(error)))
        else:
            self._post(partial(self._end, control, games_in_hand=isinstance(plan, Comparison)))
            self._post(self.kept.emit)

    def _progress(self, control: Control, report: Report, subject: str) -> None:
        if control is self._control:
            self.show(report, subject)

    def _end(self, control: Control, trouble: str = "", *, games_in_hand: bool = False) -> None:
        if control is self._control:
            assert self.report
            self._control = None
            if trouble or games_in_hand:
                self._dismiss_workers()
            self.show(replace(self.report, summary=trouble, tone="neutral") if trouble else self.report, self.subject)

    def _dismiss_workers(self) -> None:
        if self._workers:
            self._workers.shutdown(wait=False, cancel_futures=True)
            self._workers = None
