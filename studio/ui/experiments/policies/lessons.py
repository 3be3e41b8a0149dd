"""The Lessons section: what runs propose to tell later ones, for a person to approve or reject."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import QSettings, Qt
from PySide6.QtWidgets import QWidget

from studio.bots.versions.diff import read_unified
from studio.experiments.policy.lessons import Judgement, StoredLesson
from studio.experiments.policy.wording import format_score
from studio.experiments.view_models.policies import PoliciesViewModel
from studio.ui.editor.diff_view import DiffLines
from studio.ui.widgets.basic import STRETCH, card, column, label, push_button, row, splitter
from studio.ui.widgets.paragraphs import Paragraphs
from studio.ui.widgets.record_table import Field, RecordTable
from studio.ui.widgets.table import Cell, Column

_STATES = {
    "proposed": Cell("Proposed", "warning"),
    "approved": Cell("Approved", "good"),
    "rejected": Cell("Rejected", "muted"),
}
_FIELDS: Sequence[Field[StoredLesson]] = (
    (Column("Advice"), lambda each: " ".join(each.lesson.advice.split())),
    (Column("For", 190), lambda each: each.lesson.task if each.lesson.scoped else "Every task"),
    (Column("Measured", 130, numeric=True), lambda each: _change(each)),
    (Column("State", 86), lambda each: _STATES[each.state]),
)
_EMPTY = "No lessons yet.\nA model proposes them when its run has been measured."


class LessonsView(QWidget):
    def __init__(self, settings: QSettings, view_model: PoliciesViewModel) -> None:
        super().__init__()
        self._view_model, self._picked, self._diffed = view_model, 0, 0
        self.table, self.text = RecordTable("Lessons", _FIELDS, _EMPTY), Paragraphs("The lesson")
        self.diff, self._detail = DiffLines("The change"), QWidget()
        self.approve = push_button("Approve", partial(self._judge, "approved"), "primary")
        self.reject = push_button("Reject", partial(self._judge, "rejected"))
        buttons = row(label("Approved lessons go to later launches only.", "muted"), STRETCH, self.reject, self.approve)
        self.text.setFixedHeight(170)
        self._detail.setProperty("role", "card")
        self._detail.setLayout(column(self.text, self.diff, buttons, margins=(14, 12, 12, 10), spacing=8))
        parts = {card(self.table): 660, self._detail: 600}
        self.setLayout(row(splitter(settings, "policies-lessons", Qt.Orientation.Horizontal, parts)))
        self.table.picked.connect(self._pick)

    def refresh(self) -> None:
        lessons = (self._view_model.lessons.value or [])[::-1]
        self._detail.setVisible(bool(lessons))
        if not lessons:
            return
        shown = next((each for each in lessons if each.id == self._picked), lessons[0])
        self._picked, lesson = shown.id, shown.lesson
        self.table.show_records(lessons, lessons.index(shown))
        self.approve.setEnabled(shown.state != "approved")
        self.reject.setEnabled(shown.state != "rejected")
        source = f"By {shown.author} on {lesson.task}, from attempt {lesson.before} to attempt {lesson.after}."
        if not shown.shielded:
            source += " That run was unshielded, so check that this reveals nothing of the task's code or opponents."
        self.text.show_text([("Advice", lesson.advice), (f"Measured: {_change(shown)}", source)])
        if shown.id != self._diffed:
            self._diffed = shown.id
            self.diff.clear()
            self.diff.set_lines(read_unified(lesson.diff))

    def _pick(self) -> None:
        if self.table.selected is not None:
            self._picked = self.table.records[self.table.selected].id
            self.refresh()

    def _judge(self, state: Judgement) -> None:
        self._view_model.judge(self._picked, state)


def _change(stored: StoredLesson) -> str:
    return f"{format_score(stored.lesson.score_before)} → {format_score(stored.lesson.score_after)}"
