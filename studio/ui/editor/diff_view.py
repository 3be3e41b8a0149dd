"""What changed between two texts."""

from functools import partial

from PySide6.QtWidgets import QWidget

from studio.background.latest import Latest
from studio.bots.editing.document import Texts
from studio.bots.versions.diff import Diff, Line, diff_texts
from studio.ui.design.testing.diff_dialog import DiffLines
from studio.ui.services import Services
from studio.ui.widgets.basic import column, label


class DiffView(QWidget):
    def __init__(self, services: Services) -> None:
        super().__init__()
        self.heading, self.lines = label(role="muted"), DiffLines("Changes")
        self._differ = Latest[Diff](services.checks, services.post)
        self._differ.ready.connect(self._show)
        self._differ.failed.connect(self.heading.setText)
        self._compared: tuple[Texts, Texts | None] | None = None
        self.setLayout(column(self.heading, self.lines, margins=(12, 6, 8, 4), spacing=6))

    def show_changes(self, heading: str, old: Texts, new: Texts | None, absent: str) -> None:
        """`absent` says why there is no `new`."""
        self.heading.setText(heading if new else "")
        if (old, new) != self._compared:
            self._compared = old, new
            self._differ.forget()
            self.lines.placeholder = "Comparing…" if new else absent
            self.lines.set_lines([Line("blank")])  # Or the rest of the old ones would go on arriving.
            self.lines.clear()
            if new:
                self._differ.request(partial(diff_texts, old, new))

    def _show(self, changes: Diff) -> None:
        self.lines.clear()
        self.lines.set_lines(changes.unified)
