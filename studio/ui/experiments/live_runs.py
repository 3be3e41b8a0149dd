"""The Runs tab: an experiment's runs as they go, with the chosen one's reply as it is written."""

from collections.abc import Callable, Sequence
from typing import Any

from PySide6.QtCore import QSettings, Qt
from PySide6.QtWidgets import QWidget

from studio.background.streaming_job import JobState
from studio.experiments.common.records import RunRow
from studio.experiments.view_models.experiments import ExperimentsViewModel
from studio.store.locks import State
from studio.ui.widgets.basic import column, label, panel, push_button, row, splitter
from studio.ui.widgets.plain_text import PlainText
from studio.ui.widgets.record_table import Field
from studio.ui.widgets.table import Cell, Column, Row, Table

STATES: dict[State, Cell] = {
    "waiting": Cell("Not started", "muted"),
    "running": Cell("Running", "accent"),
    "interrupted": Cell("Interrupted", "warning"),
    "suspended": Cell("Suspended", "warning"),
    "finished": Cell("Finished", "good"),
}
_LEFT_OUT = Cell("Left out", "muted")
_LAST_FIELDS: Sequence[Field[RunRow]] = (
    (Column("Tokens", 116, numeric=True), lambda run: run.spent.tokens_text),
    (Column("Cost", 104, numeric=True), lambda run: run.spent.cost_text),
)


class LiveRuns(QWidget):
    """A table of runs above the chosen one's reply. `work` names what a run makes, such as revisions."""

    def __init__(
        self,
        settings: QSettings,
        view_model: ExperimentsViewModel[Any],
        fields: Sequence[Field[RunRow]],
        title: Callable[[RunRow], str],
        work: str,
        show_work: Callable[[], object],
    ) -> None:
        super().__init__()
        self._view_model, self._fields, self._title = view_model, (*fields, *_LAST_FIELDS), title
        columns = [*(each for each, _ in self._fields), Column("State", 100), Column("Remark")]
        self.table = Table("Runs", columns, "Reading the runs…")
        self.stream = PlainText("The reply", follow=True)
        self.heading, self.reason = label(role="strong", shrink=True), label(role="muted", wrap=True)
        self.details = push_button(f"See its {work}", show_work)
        top = row(self.heading, self.details, margins=(4, 0, 0, 0), grow=self.heading)
        self.reason.setIndent(4)
        below = panel(column(top, self.reason, self.stream, spacing=4))
        halves = splitter(settings, f"runs-{work}", Qt.Orientation.Vertical, {self.table: 240, below: 300})
        self.setLayout(column(halves, margins=(12, 0, 12, 4)))
        self.table.picked.connect(self._pick)
        self.table.doubleClicked.connect(lambda: show_work())

    def refresh(self) -> None:
        runs, run = self._view_model.runs.value or [], self._view_model.run
        self.table.fill(len(runs), lambda index: self._row(runs[index]), runs.index(run) if run else None)
        self.details.setEnabled(run is not None)
        self.reason.setText(run.remark if run else "")
        self.reason.setVisible(bool(run and run.remark and self._needs_explaining(run)))
        streams = self._view_model.scheduler.report.streams.get(run.id, {}) if run else {}
        call = next((call for call, text in streams.items() if text), None)
        if run and call:
            others = f", with {len(streams) - 1} more under way" if len(streams) > 1 else ""
            self.heading.setText(f"{self._title(run)}: writing reply {call}{others}")
            self.stream.show_text(streams[call])
        else:
            last, title = self._view_model.last_reply.value or "", self._title(run) if run else ""
            self.heading.setText(f"{title}: its latest reply" if last else title)
            self.stream.show_text(last, "Waiting for the model. Some think for many minutes first." if streams else "")

    def _needs_explaining(self, run: RunRow) -> bool:
        return True

    def _pick(self) -> None:
        if self._view_model.runs.value and self.table.selected is not None:
            self._view_model.choose_run(self._view_model.runs.value[self.table.selected].id)

    def _row(self, run: RunRow) -> Row:
        scheduler, key = self._view_model.scheduler, self._view_model.key
        activity = scheduler.report.runs.get(run.id)
        paused = activity and key and scheduler.states.get(key) is JobState.PAUSED
        state = Cell("Paused", "warning") if paused else _LEFT_OUT if run.left_out else STATES[run.state]
        return *(cell(run) for _, cell in self._fields), state, Cell(activity or run.remark, "muted")
