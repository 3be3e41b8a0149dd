"""What a revision changed since the last one that held a bot."""

from functools import partial

from PySide6.QtWidgets import QWidget

from engine.bot import Bot
from harnesses.contract import Revision
from studio.latest import Latest
from studio.trials.diff import Diff, Line, diff
from studio.ui.design.trials.diff_dialog import DiffLines
from studio.ui.services import Services
from studio.ui.widgets import column, label


class ChangesView(QWidget):
    def __init__(self, services: Services) -> None:
        super().__init__()
        self.heading, self.lines = label(role="muted"), DiffLines("Changes")
        self._differ = Latest[Diff](services.checks, services.post)
        self._differ.ready.connect(self._show)
        self._differ.failed.connect(self.heading.setText)
        self._compared: tuple[Bot, Bot | None] | None = None
        self.setLayout(column(self.heading, self.lines, margins=(12, 6, 8, 4), spacing=6))

    def compare(self, earlier: list[Revision], start: Bot | None, bot: Bot | None) -> None:
        last = next((each for each in reversed(earlier) if each.bot), None)
        old = (last and last.bot) or start or Bot("", "", "")
        against = (
            f"Against revision {last.number}" if last else "Against the starting bot" if start else "The first bot"
        )
        self.heading.setText(against if bot else "")
        if (old, bot) != self._compared:
            self._compared = old, bot
            self._differ.forget()
            self.lines.placeholder = "Comparing…" if bot else "This reply held no bot."
            self.lines.set_lines([Line("blank")])  # Or the rest of the old ones would go on arriving.
            self.lines.clear()
            if bot:
                self._differ.request(partial(diff, old, bot))

    def _show(self, changes: Diff) -> None:
        self.lines.clear()
        self.lines.set_lines(changes.unified)
