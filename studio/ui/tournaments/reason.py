"""Asking why a ruling is made."""

from PySide6.QtWidgets import QDialog, QLineEdit, QWidget

from studio.ui.widgets.basic import STRETCH, column, label, push_button, row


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
