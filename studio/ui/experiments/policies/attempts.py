"""A run's attempts, and all that is known of the chosen one."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from engine.sandbox.child import POLICY_FILE
from studio.experiments.policy.results import AttemptLine
from studio.experiments.policy.view_model import PolicyDesk
from studio.ui.editor.diff_view import DiffView
from studio.ui.experiments.policies.episode import EpisodeView, Subject
from studio.ui.experiments.policies.labels import figure
from studio.ui.experiments.policies.reader import PolicyReader
from studio.ui.experiments.transcript import PARTS, TranscriptView
from studio.ui.pages.sandbox_consent import may_run_unconfined
from studio.ui.services import Services
from studio.ui.widgets.basic import Card, Choice, column, offer_choices, push_button, row
from studio.ui.widgets.number_boxes import whole_box
from studio.ui.widgets.plain_text import PlainText
from studio.ui.widgets.table import Cell, Column, Row, Table
from studio.ui.widgets.tabs import Tab, offer_tab

_WIDTH = 250
_COLUMNS = (
    Column("#", 50, numeric=True),
    Column("Measured", 84, numeric=True, tip="By the studio, on seeds that the author never saw"),
    Column("Self-reported", numeric=True, tip="The author's own claim, which never counts"),
)


class AttemptsView(QWidget):
    """Until the user picks one, it shows the run's champion, or else its latest attempt."""

    edit_asked = Signal(str, str)  # a task, and a policy for it

    def __init__(self, services: Services, desk: PolicyDesk) -> None:
        super().__init__()
        self._desk, self._picked = desk, (0, 0)  # run and attempt
        self._shown: tuple[int, int] | None = None
        self.run, self.table = Choice("Run", _WIDTH), Table("Attempts", _COLUMNS, "No attempt has been finished.")
        self.reader = Tab(PolicyReader, lambda view: view.show_attempt(self._line))
        self.changes = Tab(partial(DiffView, services), self._show_changes)
        self.trials = Tab(partial(PlainText, "Trials"), self._show_trials)
        self.episode = EpisodeView(services, self._subject)
        self.texts = {
            title: Tab(partial(TranscriptView, part, title), self._show_text) for part, title in PARTS.items()
        }
        self.detail = Card(
            {
                "Policy": self.reader,
                "Changes": self.changes,
                "Episode": self.episode,
                "Trials": self.trials,
                **self.texts,
            }
        )
        self.call = whole_box(1, 1, 1, "")
        self.watch, self.edit = push_button("Watch it play", self._watch), push_button("Open in the editor", self._edit)
        self._lay_out()
        self.run.activated.connect(lambda index: desk.choose_run(self.run.itemData(index)))
        self.table.picked.connect(self._pick)
        self.call.valueChanged.connect(lambda _: self._refresh_tabs())
        self.detail.stack.currentChanged.connect(lambda _: self._refresh_tabs())

    def refresh(self) -> None:
        run, lines, line = self._desk.run, self._lines, self._line
        offer_choices(self.run, {each.id: each.title for each in self._desk.runs.value or ()})
        self.run.setCurrentIndex(self.run.findData(run.id) if run else -1)
        self.table.fill(len(lines), lambda index: self._row(lines[index]), lines.index(line) if line else None)
        listing = self._desk.writing.listings.get(run.record.task) if run and line else None
        self.edit.setEnabled(bool(listing and not listing.task.unavailable))
        self.watch.setEnabled(bool(listing and not listing.obstacle))
        if run:
            self.call.setMaximum(max(1, run.record.calls + (run.state == "running")))
            self.call.setSuffix(f" of {self.call.maximum()}")
            for tab in list[QWidget]((self.trials, *self.texts.values())):
                offer_tab(self.detail, tab, bool(run.record.launch))
        if (shown := (run.id, line.files.number) if run and line and listing else None) != self._shown:
            self._shown = shown
            self.episode.offer(listing.task if listing and not listing.obstacle else None)
            self.call.setValue(line.files.call if line else 1)
        self._refresh_tabs()

    def _lay_out(self) -> None:
        self.call.setPrefix("Call ")
        self.call.setAccessibleName("Call")
        self.call.setToolTip("Type a number, or use the arrow keys or the wheel.")
        self.detail.setProperty("role", "")
        self.detail.corner.addWidget(self.call)
        self.table.setFixedWidth(_WIDTH)
        side = column(self.run, self.table, self.watch, self.edit, margins=(0, 6, 0, 6), spacing=6)
        self.setLayout(row(side, self.detail, margins=(12, 0, 2, 0), spacing=8))

    @property
    def _lines(self) -> Sequence[AttemptLine]:
        return self._desk.history.value.lines if self._desk.history.value else ()

    @property
    def _line(self) -> AttemptLine | None:
        if not (run := self._desk.run):
            return None
        wanted = self._picked[1] if self._picked[0] == run.id else run.record.champion
        latest = self._lines[-1] if self._lines else None
        return next((each for each in self._lines if each.files.number == wanted), latest)

    def _refresh_tabs(self) -> None:
        self.call.setVisible(self.detail.stack.currentWidget() in self.texts.values())
        for tab in self.detail.findChildren(Tab):
            tab.refresh()

    def _pick(self) -> None:
        if self._desk.run and self.table.selected is not None:
            self._picked = self._desk.run.id, self._lines[self.table.selected].files.number
        self.refresh()

    def _row(self, line: AttemptLine) -> Row:
        number, measured, run = line.files.number, line.measured, self._desk.run
        champion = bool(run and run.record.champion == number)
        score = Cell(figure(measured.score), "accent" if champion else "text") if measured else Cell("Not yet", "muted")
        claim = Cell(figure(line.self_score), "warning" if line.self_report == "over" else "muted")
        name = Cell(f"★ {number}", "accent") if champion else Cell(str(number), "muted")
        return name, Cell("Fault", "error") if measured and measured.fault else score, claim

    def _show_changes(self, view: DiffView) -> None:
        line = self._line
        before = [each.files for each in self._lines if line and each.files.number < line.files.number]
        heading = f"Against attempt {before[-1].number}" if before else "The first attempt"
        old, new = before[-1].policy if before else "", {POLICY_FILE: line.files.policy} if line else None
        view.show_changes(heading, {POLICY_FILE: old}, new, "No attempt has been finished.")

    def _show_trials(self, view: PlainText) -> None:
        view.show_text(self._line.files.trials if self._line else "", "No trial was recorded.")

    def _show_text(self, view: TranscriptView) -> None:
        if run := self._desk.run:
            self._desk.exchange.follow(run=run.id, call=self.call.value())
        view.show_exchange(self._desk.exchange.value)

    def _subject(self) -> Subject | None:
        run, line, sandboxed = self._desk.run, self._line, self._desk.writing.confined
        if run and line and (sandboxed or may_run_unconfined(self, "policies", run.record.author)):
            return Subject(line.files.policy, sandboxed)
        return None

    def _watch(self) -> None:
        self.detail.show_page(self.episode)
        self.episode.watch()

    def _edit(self) -> None:
        if self._desk.run and self._line:
            self.edit_asked.emit(self._desk.run.record.task, self._line.files.policy)
