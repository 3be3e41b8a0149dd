"""Entering a hand-written policy as an attempt."""

from functools import partial

from PySide6.QtCore import QSettings, Signal
from PySide6.QtWidgets import QDialog, QLineEdit, QPlainTextEdit, QWidget

from studio.background.chores import Chores
from studio.experiments.policy.creation import submit
from studio.experiments.policy.plans import MAX_ATTEMPTS
from studio.experiments.queries import Key
from studio.ui.widgets.basic import STRETCH, card, column, form, label, push_button, row

_AUTHOR = "policies/author"
_TERMS = (
    f"It is measured on the measurement seeds. You have {MAX_ATTEMPTS} attempts at a task, and the best counts. "
    "People are ranked with the unshielded runs."
)


class SubmitDialog(QDialog):
    """The analysis stays here until it has been submitted."""

    submitted = Signal(object)  # the run's Key

    def __init__(self, parent: QWidget, chores: Chores, settings: QSettings, task: str) -> None:
        super().__init__(parent)
        self._chores, self._settings, self._task, self._source = chores, settings, task, ""
        self._analysis_key = f"policies/analysis/{task}"
        self.name = QLineEdit(placeholderText="As the leaderboard is to show it")
        self.analysis = QPlainTextEdit(placeholderText="What failed before, and what this attempt changes (optional)")
        self.analysis.setAccessibleName("Analysis")
        self.analysis.setTabChangesFocus(True)
        self.trouble, self.send = (
            label(role="banner", wrap=True),
            push_button("Submit", self._send),
        )
        self.trouble.setMargin(8)
        buttons = row(STRETCH, push_button("Cancel", self.reject), self.send)
        parts = label(_TERMS, wrap=True), form(("Your name", self.name)), card(self.analysis), self.trouble, buttons
        self.setLayout(column(*parts, margins=(18, 16, 18, 14), spacing=12))
        self.setWindowTitle(f"Submit an attempt at {task}")
        self.resize(520, 330)
        self.send.setDefault(True)
        self.analysis.setPlainText(str(settings.value(self._analysis_key, "")))
        self.analysis.textChanged.connect(lambda: settings.setValue(self._analysis_key, self.analysis.toPlainText()))

    def begin(self, source: str) -> None:
        self._source = source
        self.name.setText(str(self._settings.value(_AUTHOR, "")))
        self.trouble.hide()
        self.open()

    def _send(self) -> None:
        self.send.setEnabled(False)
        analysis = self.analysis.toPlainText()
        work = partial(submit, name=self.name.text(), task_name=self._task, policy=self._source, analysis=analysis)
        self._chores.run_apart(work, self._finish, self._refuse)

    def _finish(self, key: Key) -> None:
        self._settings.setValue(_AUTHOR, self.name.text())
        self.analysis.clear()
        self.accept()
        self.submitted.emit(key)

    def _refuse(self, message: str) -> None:
        self.send.setEnabled(True)
        self.trouble.setText(message)
        self.trouble.show()
