"""Help › Show log."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from studio.ui.dialogs import Dialog
from studio.ui.widgets.basic import STRETCH, column, label, push_button, row
from studio.ui.widgets.plain_text import PlainText
from studio.util.error_log import log_path


class LogDialog(Dialog):
    """Shows the log file and where it is."""

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent, "Log")
        path, self.text = log_path(), PlainText("Log", follow=True)
        self.text.show_text(path.read_text("utf-8", "replace") if path.exists() else "", "Nothing has gone wrong.")
        place = label(str(path), "muted")
        place.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        foot = row(place, STRETCH, push_button("Copy", self.text.copy_all), push_button("Close", self.accept))
        self.setLayout(column(self.text, foot, margins=(14, 14, 14, 12), spacing=10))
        self.resize(900, 560)
