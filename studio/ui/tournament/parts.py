"""Small parts of this page."""

from collections.abc import Callable, Sequence
from html import escape
from pathlib import Path
from typing import Generic, TypeVar

from PySide6.QtCore import Qt
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QDialog, QFileDialog, QLabel, QLineEdit, QTextBrowser, QWidget

from studio.ui import theme
from studio.ui.widgets import STRETCH, column, label, push_button, row

Content = TypeVar("Content", bound=QWidget)

_LONGEST_PARAGRAPH = 6000


class Tab(QWidget, Generic[Content]):
    """Builds its content when that is first needed, and brings it up to date only while it is in view."""

    def __init__(self, build: Callable[[], Content], update: Callable[[Content], object] = lambda _: None) -> None:
        super().__init__()
        self._build, self._update = build, update
        self.built: Content | None = None
        self.setLayout(row())

    @property
    def content(self) -> Content:
        if self.built is None:
            self.built = self._build()
            if layout := self.layout():
                layout.addWidget(self.built)
            self.built.show()
        return self.built

    def refresh(self) -> None:
        if self.isVisible():
            self._update(self.content)

    def showEvent(self, _event: QShowEvent) -> None:
        self._update(self.content)


class Paragraphs(QTextBrowser):
    """Text to read and copy. What it is given is never taken as markup."""

    def __init__(self, purpose: str) -> None:
        super().__init__()
        self.setAccessibleName(purpose)
        self.document().setDocumentMargin(0)
        self._shown: Sequence[tuple[str, str]] = ()

    def show_text(self, paragraphs: Sequence[tuple[str, str]]) -> None:
        """Each paragraph has a lead in bold and a text, either of which may be empty."""
        if paragraphs != self._shown:
            self._shown = paragraphs
            self.setHtml("".join(_paragraph(lead, text) for lead, text in paragraphs))


def empty_state(text: str = "") -> QLabel:
    made = label(text, "muted", wrap=True)
    made.setAlignment(Qt.AlignmentFlag.AlignCenter)
    return made


def ask_reason(parent: QWidget, question: str, verb: str, *extras: QWidget) -> str | None:
    """A ruling's written reason, or None for Cancel. `extras` are shown above it, and can be read afterwards."""
    dialog = QDialog(parent)
    dialog.setWindowTitle(verb)
    dialog.setMinimumWidth(460)
    field = QLineEdit(placeholderText="The reason, for the log and the published report")
    agree, cancel = push_button(verb, dialog.accept), push_button("Cancel", dialog.reject)
    agree.setEnabled(False)
    field.textChanged.connect(lambda text: agree.setEnabled(bool(text.strip())))
    buttons = row(STRETCH, cancel, agree)
    dialog.setLayout(column(label(question, wrap=True), *extras, field, buttons, margins=(18, 16, 18, 14), spacing=12))
    agree.setDefault(True)
    field.setFocus()
    reason = field.text() if dialog.exec() else None
    dialog.deleteLater()
    return reason


def ask_folder(parent: QWidget, title: str) -> Path | None:
    chosen = QFileDialog.getExistingDirectory(parent, title)
    return Path(chosen) if chosen else None


def _paragraph(lead: str, text: str) -> str:
    lead, text = (
        each if len(each) <= _LONGEST_PARAGRAPH else f"{each[:_LONGEST_PARAGRAPH]} …" for each in (lead, text)
    )
    font = f"font-family: '{theme.code_font().family()}'; font-size: 8pt" if text.startswith("Traceback") else ""
    heading = f"<b>{escape(lead)}</b>{'<br>' if text else ''}" if lead else ""
    return f'<p style="white-space: pre-wrap; margin: 0 0 9px 0; {font}">{heading}{escape(text)}</p>'
