"""Starting, pausing and stopping the chosen study or run, and showing how far it has come."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QProgressBar, QWidget

from studio.experiments.policy.plans import LaunchPlan
from studio.experiments.queries import Job, Key
from studio.experiments.resumption import Resumption, revise
from studio.experiments.view_model import JobDesk, Listed
from studio.ui import dialogs
from studio.ui.experiments.budget import ResumeDialog
from studio.ui.experiments.consent import may_run_models_code, with_consent
from studio.ui.experiments.states import STATES
from studio.ui.widgets.basic import column, label, push_button, row
from studio.ui.widgets.status_line import StatusLine
from studio.util.formatting import counted, dollars

_INTERRUPTED = "Its process ended unexpectedly. Every finished call and game is kept, so you can resume."


class RunPanel(QWidget):
    """`buttons` and `state` are for the page's heading. `plan_resumption` gives None for a person's run."""

    measuring_asked = Signal(object)  # the Key of a person's run, which is for the page to start

    def __init__(self, desk: JobDesk[Any, Any], plan_resumption: Callable[..., Resumption | None]) -> None:
        super().__init__()
        self._desk, self._plan_resumption, self._preparing = desk, plan_resumption, False
        self._troubles: dict[Key, str] = {}
        self.start = push_button("Resume", self._resume, "primary")
        self.pause = push_button("Pause", partial(self._order, "pause"))
        self.stop = push_button("Cancel", partial(self._order, "cancel"))
        self.pause.setToolTip("Calls and games in hand still finish.")
        self.stop.setToolTip("Calls in hand are dropped. Finished ones are kept, and you can resume later.")
        self.buttons, self.state = row(self.stop, self.pause, self.start), StatusLine()
        self.bar, self.trouble = QProgressBar(textVisible=False), label(role="banner", wrap=True)
        self.bar.setFixedHeight(4)
        self.trouble.setMargin(9)
        self.setLayout(column(self.bar, self.trouble, margins=(2, 0, 2, 6), spacing=6))
        desk.host.ended.connect(self._troubles.__setitem__)

    def launch(self, key: Key, order: str = "start") -> None:
        self._preparing = False
        self._troubles.pop(key, None)
        self._desk.host.order(order, key)

    def refresh(self) -> None:
        job, runs = self._desk.job, self._desk.runs.value or []
        order = self._desk.host.orders.get(job.key) if job else None
        idle = bool(job and not order and job.state not in ("running", "finished"))
        self.stop.setVisible(order is not None)
        self.pause.setVisible(order not in (None, "pause"))
        self.start.setVisible(idle or order == "pause")
        for button in (self.stop, self.pause, self.start):
            button.setEnabled(order != "cancel" and not self._preparing)
        self.trouble.setText(self._trouble(job) if job and idle else "")
        self.trouble.setVisible(bool(self.trouble.text()))
        self.state.setText(" · ".join(filter(None, (self._state(job, order), _spending(job, runs)))) if job else "")
        self.bar.setVisible(bool(job and job.state != "finished"))
        self.bar.setRange(0, max(1, sum(run.progress[1] for run in runs)))
        self.bar.setValue(sum(run.progress[run.state == "finished"] for run in runs))

    def _trouble(self, job: Job) -> str:
        return _INTERRUPTED if job.state == "interrupted" else self._troubles.get(job.key) or job.reason

    def _state(self, job: Job, order: str | None) -> str:
        if order:
            activity = self._desk.host.report.activities.get(job.key, "Starting…")
            return {"pause": "Paused", "cancel": "Stopping…"}.get(order, activity)
        return "Running in another window or command" if job.state == "running" else STATES[job.state].text

    def _order(self, order: str) -> None:
        if self._desk.key:
            self._desk.host.order(order, self._desk.key)

    def _resume(self) -> None:
        if self._desk.key in self._desk.host.orders:
            self._order("resume")
        elif job := self._desk.job:
            self._set_preparing(True)
            plan = partial(self._plan_resumption, key=job.key)
            self._desk.chores.run_apart(plan, partial(self._ask, job), self._refuse)

    def _ask(self, job: Job, resumption: Resumption | None) -> None:
        if not resumption:
            self._set_preparing(False)
            self.measuring_asked.emit(job.key)
            return
        dialog = ResumeDialog(self, job, resumption)
        agreed, (plan, _, models) = dialog.exec(), dialog.resumption
        dialog.deleteLater()
        chores = self._desk.chores
        if agreed and (isinstance(plan, LaunchPlan) or may_run_models_code(self, plan.settings)):
            begin = partial(chores.run_apart, partial(revise, key=job.key, plan=plan), self.launch, self._refuse)
            with_consent(self.window(), chores, models, begin, partial(self._set_preparing, False))
        else:
            self._set_preparing(False)

    def _set_preparing(self, preparing: bool) -> None:
        self._preparing = preparing
        self.refresh()

    def _refuse(self, message: str) -> None:
        self._set_preparing(False)
        dialogs.tell(self, message)


def _spending(job: Job, runs: Sequence[Listed]) -> str:
    if not (job.cap_usd or job.spent.tokens):
        return ""
    cost, cap = "cost unknown", dollars(job.cap_usd)
    if job.spent.usd is not None:
        cost = f"{dollars(job.spent.usd)} of {cap}"
    elif known := [run.spent.usd for run in runs if run.spent.usd is not None]:
        cost = f"{dollars(sum(known))} of {cap}, and an unknown cost"
    if job.spent.unsettled and job.state != "running":
        cost += f", not counting {counted(job.spent.unsettled, 'call')} cut off by a crash"
    return f"{job.spent.tokens:,} tokens · {cost}"
