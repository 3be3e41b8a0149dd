"""A study's or a launch's runs as they go, with the chosen one's reply as it is written."""

from collections.abc import Callable, Sequence
from typing import Any, Generic

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QSizePolicy, QWidget

from studio.experiments.view_model import JobDesk, Line
from studio.ui.experiments.states import STATES
from studio.ui.widgets.basic import column, label, push_button, row, splitter
from studio.ui.widgets.plain_text import PlainText
from studio.ui.widgets.record_table import Field
from studio.ui.widgets.table import Cell, Column, Row, Table

_LAST_COLUMNS = (Column("State", 100), Column("Remark"))


class LiveRuns(QWidget, Generic[Line]):
    """`work` names what a run makes, such as revisions."""

    revisions_asked = Signal()

    def __init__(
        self, desk: JobDesk[Line, Any], fields: Sequence[Field[Line]], title: Callable[[Line], str], work: str
    ) -> None:
        super().__init__()
        self._desk, self._fields, self._title = desk, fields, title
        self.table = Table("Runs", [*(each for each, _ in fields), *_LAST_COLUMNS], "Reading the runs…")
        self.stream = PlainText("The reply", follow=True)
        self.heading, self.reason = label(role="strong"), label(role="muted", wrap=True)
        self.heading.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.revisions = push_button(f"See its {work}", self.revisions_asked.emit)
        (top := row(self.heading, self.revisions, margins=(4, 0, 0, 0))).setStretch(0, 1)
        self.reason.setIndent(4)
        (below := QWidget()).setLayout(column(top, self.reason, self.stream, spacing=4))
        halves = splitter(f"runs-{work}", Qt.Orientation.Vertical, {self.table: 240, below: 300})
        self.setLayout(column(halves, margins=(12, 0, 12, 4)))
        self.table.picked.connect(self._pick)
        self.table.doubleClicked.connect(self.revisions_asked)

    def refresh(self) -> None:
        desk, runs, run = self._desk, self._desk.runs.value or [], self._desk.run
        self.table.fill(len(runs), lambda index: self._row(runs[index]), runs.index(run) if run else None)
        self.revisions.setEnabled(run is not None)
        self.reason.setText(run.remark if run else "")
        self.reason.setVisible(bool(run and run.remark and self._needs_explaining(run)))
        streams = desk.host.report.streams.get(run.id, {}) if run else {}
        call = next((call for call, text in streams.items() if text), None)
        if run and call:
            others = f", with {len(streams) - 1} more under way" * (len(streams) > 1)
            self.heading.setText(f"{self._title(run)}: writing reply {call}{others}")
            self.stream.show_text(streams[call])
        else:
            last = desk.history.value.last_reply if desk.history.value else ""
            self.heading.setText(self._title(run) + ": its latest reply" * bool(last) if run else "")
            self.stream.show_text(last, "Waiting for the model. Some think for many minutes first." * bool(streams))

    def _needs_explaining(self, run: Line) -> bool:
        return True

    def _pick(self) -> None:
        if self._desk.runs.value and self.table.selected is not None:
            self._desk.choose_run(self._desk.runs.value[self.table.selected].id)

    def _row(self, run: Line) -> Row:
        host = self._desk.host
        activity = host.report.runs.get(run.id)
        paused = activity and self._desk.key and host.orders.get(self._desk.key) == "pause"
        state = Cell("Paused", "warning") if paused else STATES[run.state]
        return *(cell(run) for _, cell in self._fields), state, Cell(activity or run.remark, "muted")
