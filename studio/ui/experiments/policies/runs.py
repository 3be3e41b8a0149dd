"""The Runs section: launches and people's runs, as they go and afterwards."""

from collections.abc import Sequence

from PySide6.QtCore import Signal

from studio.experiments.policy.queries import PolicyLine, read_resumption
from studio.experiments.policy.view_model import PolicyDesk
from studio.experiments.queries import Key
from studio.experiments.scheduler_job import UNCONFINED
from studio.ui import dialogs
from studio.ui.experiments.exports import Exports
from studio.ui.experiments.jobs_page import JobsPage, Words
from studio.ui.experiments.live_runs import LiveRuns
from studio.ui.experiments.policies.attempts import AttemptsView
from studio.ui.experiments.policies.labels import figure
from studio.ui.experiments.policies.setup import LaunchDialog
from studio.ui.services import Services
from studio.ui.widgets.basic import Card, action, push_button
from studio.ui.widgets.record_table import Field
from studio.ui.widgets.table import Cell, Column
from studio.ui.widgets.tabs import Tab
from studio.util.formatting import dollars

_WORDS = Words("launch", "launches", "No runs yet.\nPick models and tasks, and see whose policies are best.")
_NO_SANDBOX = (
    "This computer cannot confine policies, so each attempt of this run that is not yet measured would run with full "
    "access to your files and network.\n\nGo on only if you wrote them or trust their authors."
)
_FIELDS: Sequence[Field[PolicyLine]] = (
    (Column("Author", 160), lambda run: run.record.author),
    (Column("Task", 180), lambda run: run.record.task),
    (Column("Repeat", 62, numeric=True), lambda run: str(run.record.repeat)),
    (Column("Attempts", 78, numeric=True), lambda run: "{} of {}".format(*run.progress)),
    (Column("Score", 76, numeric=True), lambda run: Cell(figure(run.record.score), "accent")),
    (Column("Tokens", 92, numeric=True), lambda run: f"{run.spent.tokens:,}"),
    (Column("Cost", 78, numeric=True), lambda run: dollars(run.spent.usd)),
)


class RunsSection(JobsPage):
    edit_asked = Signal(str, str)  # a task, and a policy for it
    started = Signal()

    def __init__(self, services: Services, desk: PolicyDesk) -> None:
        super().__init__(services, desk, _WORDS, read_resumption)
        self.desk = desk
        self.runs = Tab(self._make_runs, LiveRuns.refresh)
        self.attempts = Tab(self._make_attempts, AttemptsView.refresh)
        self.tabs = Card({"Runs": self.runs, "Attempts": self.attempts})
        self.export = action(self, "Export the chosen &run…", self._export)
        self._export_button = push_button("Export run…", self.export.trigger)
        self._export_button.setToolTip("The chosen run's attempt folders, champion and transcript")
        self.running.measuring_asked.connect(self._resume_measuring)
        self._lay_out(self.tabs, self._export_button)
        self._refresh()

    def start(self, job: Key, order: str = "start") -> None:
        super().start(job, order)
        self.started.emit()

    def show_attempts(self) -> None:
        self.tabs.show_page(self.attempts)

    def measuring_order(self) -> str | None:
        """What starts a person's run, or None if there is no sandbox and the user says no."""
        if self.desk.writing.confined:
            return "start"
        return UNCONFINED if dialogs.ask(self, _NO_SANDBOX, "Run without a sandbox") else None

    def _resume_measuring(self, run: Key) -> None:
        if order := self.measuring_order():
            self.running.launch(run, order)

    def _make_runs(self) -> LiveRuns[PolicyLine]:
        view = LiveRuns(self.desk, _FIELDS, lambda run: run.title, "attempts")
        view.revisions_asked.connect(self.show_attempts)
        return view

    def _make_attempts(self) -> AttemptsView:
        (view := AttemptsView(self.services, self.desk)).edit_asked.connect(self.edit_asked)
        return view

    def _dialog(self) -> LaunchDialog:
        return LaunchDialog(self, self.catalogue, list(self.desk.writing.listings.values()))

    def _refresh(self) -> None:
        super()._refresh()
        for control in (self.export, self._export_button):
            control.setEnabled(self.desk.run is not None)
        self.attempts.refresh()

    def _export(self) -> None:
        if self.desk.run:
            Exports(self, self.services).policy_run(self.desk.run.id)

    def _show_live(self) -> None:
        super()._show_live()
        self.runs.refresh()
