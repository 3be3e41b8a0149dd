"""The Runs section: launches and people's runs, as they go and afterwards."""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtCore import Signal

from studio.experiments.common.records import ExperimentKey, RunRow
from studio.experiments.policy.wording import format_score
from studio.experiments.view_models.policies import PoliciesViewModel
from studio.publishing.policy import export_policy_run
from studio.ui.experiments.experiments_page import ExperimentsPage
from studio.ui.experiments.live_runs import LiveRuns
from studio.ui.experiments.policies.attempts import AttemptsView
from studio.ui.experiments.policies.labels import run_title
from studio.ui.experiments.policies.setup import LaunchDialog
from studio.ui.pages.sandbox_consent import accepts_no_sandbox
from studio.ui.services import Services
from studio.ui.widgets.basic import Card, menu_button
from studio.ui.widgets.record_table import Field
from studio.ui.widgets.table import Cell, Column
from studio.ui.widgets.tabs import Tab

_NO_SANDBOX = (
    "This computer cannot confine policies, so each attempt of this run that is not yet measured would run with full "
    "access to your files and network.\n\nGo on only if you wrote them or trust their authors."
)
_FIELDS: Sequence[Field[RunRow]] = (
    (Column("Author", 300), lambda run: run.author),
    (Column("Task", 180), lambda run: run.job),
    (Column("Repeat", 62, numeric=True), lambda run: str(run.repeat)),
    (Column("Attempts", 78, numeric=True), lambda run: "{} of {}".format(*run.progress)),
    (Column("Score", 76, numeric=True), lambda run: Cell(format_score(run.score), "accent")),
)


class RunsSection(ExperimentsPage[PoliciesViewModel]):
    started = Signal()
    _one, _many = "launch", "launches"
    _welcome = "No runs yet.\nPick models and tasks, and see whose policies are best."
    _write_run = staticmethod(export_policy_run)

    def __init__(self, services: Services, view_model: PoliciesViewModel, edit: Callable[[str, str], None]) -> None:
        super().__init__(services, lambda _: view_model)
        make_runs = partial(LiveRuns, services.settings, view_model, _FIELDS, run_title, "attempts", self.show_attempts)
        self.runs = Tab(make_runs, LiveRuns.refresh)
        self.attempts = Tab(partial(AttemptsView, services, view_model, edit), AttemptsView.refresh)
        self.tabs = Card({"Runs": self.runs, "Attempts": self.attempts})
        self._export_button = menu_button("Export…", [self.export_run, self.export_archive])
        self.presenter.measuring_asked.connect(self._resume_measuring)
        self._lay_out(self.tabs, self._export_button)
        self._refresh()

    def start(self, key: ExperimentKey, *, sandboxed: bool = True) -> None:
        super().start(key, sandboxed=sandboxed)
        self.started.emit()

    def show_attempts(self) -> None:
        self.tabs.show_page(self.attempts)

    def may_measure(self) -> bool:
        """Whether a person's run may start. Where there is no sandbox, this asks the user."""
        return self.view_model.editor.confined or accepts_no_sandbox(self, _NO_SANDBOX)

    def _resume_measuring(self, run: ExperimentKey) -> None:
        sandboxed = self.view_model.editor.confined
        if self.may_measure():
            self.view_model.scheduler.start(run, sandboxed=sandboxed)

    def _start_dialog(self) -> LaunchDialog:
        return LaunchDialog(self, self.services, self.catalogue, list(self.view_model.editor.listings.values()))

    def _refresh(self) -> None:
        super()._refresh()
        self._export_button.setEnabled(self.export_run.isEnabled())
        self.attempts.refresh()

    def _show_live(self) -> None:
        super()._show_live()
        self.runs.refresh()
