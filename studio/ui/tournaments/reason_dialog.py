"""The dialog that asks why a ruling is made."""

from collections.abc import Callable

from PySide6.QtWidgets import QLineEdit, QWidget

from studio.ui.dialogs import Dialog
from studio.ui.widgets.basic import STRETCH, column, label, push_button, row


class ReasonDialog(Dialog):
    """Gives the written reason to `then`, unless the user cancels. `extras` are shown above the reason."""

    def __init__(
        self, parent: QWidget, question: str, verb: str, then: Callable[[str], None], *extras: QWidget
    ) -> None:
        super().__init__(parent)
        self.setWindowTitle(verb)
        self.setMinimumWidth(460)
        reason = QLineEdit(placeholderText="The reason, for the log and the published report")
        agree = push_button(verb, self.accept)
        agree.setEnabled(False)
        reason.textChanged.connect(lambda text: agree.setEnabled(bool(text.strip())))
        self.accepted.connect(lambda: then(reason.text()))
        foot = row(STRETCH, push_button("Cancel", self.reject), agree)
        self.setLayout(column(label(question, wrap=True), *extras, reason, foot, margins=(18, 16, 18, 14), spacing=12))
        agree.setDefault(True)
        reason.setFocus()
