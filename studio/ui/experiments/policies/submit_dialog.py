"""The dialog that enters a person's policy as an attempt."""

from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QLineEdit, QPlainTextEdit, QWidget

from studio.background.task import Task
from studio.experiments.common.records import ExperimentKey
from studio.experiments.policy.creation import submit
from studio.experiments.policy.plans import MAX_ATTEMPTS
from studio.store.database import with_store
from studio.ui.dialogs import Dialog
from studio.ui.services import Services
from studio.ui.widgets.basic import STRETCH, card, column, form, label, push_button, row

_AUTHOR = "policies/author"
_TERMS = (
    f"Your policy is scored on the measurement seeds. You have {MAX_ATTEMPTS} attempts at a task, and the best counts. "
    "People are ranked with the unshielded runs."
)


class SubmitDialog(Dialog):
    """Asks for a name and an analysis. The analysis is kept in the settings until it has been submitted."""

    submitted = Signal(object)  # the run's ExperimentKey

    def __init__(self, parent: QWidget, services: Services, task: str, source: str) -> None:
        super().__init__(parent, f"Submit an attempt at {task}")
        self._settings = settings = services.settings
        self._task_name, self._source = task, source
        self._task = self.own(Task(services.executors.processes, services.post, self._show_problem))
        self._analysis_key = f"policies/analysis/{task}"
        self.name = QLineEdit(str(settings.value(_AUTHOR, "")), placeholderText="Your name on the leaderboard")
        self.analysis = QPlainTextEdit(placeholderText="What failed before, and what this attempt changes (optional)")
        self.analysis.setAccessibleName("Analysis")
        self.analysis.setTabChangesFocus(True)
        self.problem, self.send = label(role="banner", wrap=True), push_button("Submit", self._send)
        self.problem.hide()
        self.problem.setMargin(8)
        buttons = row(STRETCH, push_button("Cancel", self.reject), self.send)
        parts = label(_TERMS, wrap=True), form(("Your name", self.name)), card(self.analysis), self.problem, buttons
        self.setLayout(column(*parts, margins=(18, 16, 18, 14), spacing=12))
        self.resize(520, 330)
        self.send.setDefault(True)
        self.analysis.setPlainText(str(settings.value(self._analysis_key, "")))
        self.analysis.textChanged.connect(lambda: settings.setValue(self._analysis_key, self.analysis.toPlainText()))

    def _send(self) -> None:
        self.send.setEnabled(False)
        name, analysis = self.name.text(), self.analysis.toPlainText()
        self._task.run(partial(with_store, submit, name, self._task_name, self._source, analysis), self._finish)

    def _finish(self, key: ExperimentKey) -> None:
        self._settings.setValue(_AUTHOR, self.name.text())
        self.analysis.clear()
        self.accept()
        self.submitted.emit(key)

    def _show_problem(self, message: str) -> None:
        self.send.setEnabled(True)
        self.problem.setText(message)
        self.problem.show()
