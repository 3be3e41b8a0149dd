"""An attempt's code, beside what was measured and what its author said of it."""

import json

from pygments.lexers.python import PythonLexer
from PySide6.QtCore import QSettings, Qt
from PySide6.QtWidgets import QWidget

from studio.experiments.policy.run_details import AttemptDetails
from studio.experiments.policy.wording import format_score
from studio.ui.editor.code_editor import CodeEditor
from studio.ui.experiments.policies.evaluation import fault_findings, fault_paragraphs, flag_paragraphs
from studio.ui.experiments.policies.labels import interval
from studio.ui.widgets.basic import row, splitter
from studio.ui.widgets.paragraphs import Paragraphs
from studio.util.formatting import counted

_VERDICTS = {"agrees": "within 1% of", "over": "above", "under": "below"}


class PolicyReader(QWidget):
    def __init__(self, settings: QSettings) -> None:
        super().__init__()
        self._attempt: AttemptDetails | None = None
        self.code, self.text = CodeEditor("", PythonLexer()), Paragraphs("About the attempt")
        self.code.setReadOnly(True)
        self.code.setAccessibleName("The policy")
        self.code.setLineWrapMode(CodeEditor.LineWrapMode.WidgetWidth)
        self.text.setMinimumWidth(200)
        self.text.setViewportMargins(10, 2, 0, 0)
        parts: dict[QWidget, int] = {self.code: 540, self.text: 280}
        halves = splitter(settings, "policies-reader", Qt.Orientation.Horizontal, parts)
        self.setLayout(row(halves, margins=(0, 6, 8, 2)))

    def show_attempt(self, attempt: AttemptDetails | None) -> None:
        if attempt != self._attempt:
            self._attempt, source = attempt, attempt.files.policy if attempt else ""
            if source != self.code.text:
                self.code.setPlainText(source)
            self.code.set_findings(fault_findings(attempt.measured.fault if attempt and attempt.measured else None))
            self.text.show_text([*_measured(attempt), *_said(attempt)] if attempt else [])


def _measured(attempt: AttemptDetails) -> list[tuple[str, str]]:
    found = attempt.measured
    if not found:
        return [("Not measured yet", "Attempts are measured once their author has stopped.")]
    if found.fault:
        return fault_paragraphs(found.fault) + flag_paragraphs(found.flags)
    size = f", from {counted(attempt.sloc, 'line')} of code" if attempt.sloc else ""
    detail = f"95%: {interval(found.low, found.high)} over {counted(found.episodes, 'episode')}{size}."
    return [(f"Measured: {format_score(found.score)}", detail), *flag_paragraphs(found.flags)]


def _said(attempt: AttemptDetails) -> list[tuple[str, str]]:
    verdict = f"That is {_VERDICTS[attempt.self_report]} the measured score.\n" if attempt.self_report else ""
    paragraphs = (
        (f"Self-reported: {format_score(attempt.self_score)}", verdict + _in_words(attempt.files.self_report)),
        ("Analysis", attempt.files.analysis),
    )
    return [(lead, text.strip()) for lead, text in paragraphs if text.strip()]


def _in_words(self_report: str) -> str:
    """A self-report's fields, one to a line. One that is no JSON object is shown as it was written."""
    try:
        fields = json.loads(self_report).items()
        return "\n".join(
            f"{key.replace('_', ' ').capitalize()}: {_word(value)}" for key, value in fields if key != "self_score"
        )
    except (ValueError, AttributeError, RecursionError):
        return self_report


def _word(value: object) -> object:
    if isinstance(value, bool):
        return "yes" if value else "no"
    return "nothing" if value is None else value
