"""Two versions side by side: their results, and what changed in their texts."""

import threading
from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QDialog, QTreeWidgetItem, QWidget

from engine.bot import Bot
from studio.background.events import Post
from studio.bots.testing.plans import Report
from studio.bots.versions.diff import Diff, Line, diff
from studio.ui import theme
from studio.ui.design.testing.parts import Rows
from studio.ui.design.testing.versions_tab import trial_item
from studio.ui.widgets.basic import STRETCH, Choice, column, label, push_button, row, timer

_SIGNS = {"added": "+", "removed": "−"}
_LINES_AT_ONCE = 150


class Contender(NamedTuple):
    bot: Bot
    reports: Sequence[Report]


class DiffDialog(QDialog):
    """Accepted when the user asks whether the newer one is better."""

    def __init__(self, parent: QWidget, old: Contender, new: Contender, post: Post) -> None:
        super().__init__(parent)
        self.setWindowTitle("Compare versions")
        self.resize(1100, 620)
        self.old, self.new, self.unified = (DiffLines(name) for name in ("Old text", "New text", "Changes"))
        for one, other in ((self.old, self.new), (self.new, self.old)):
            one.verticalScrollBar().valueChanged.connect(other.verticalScrollBar().setValue)
            one.horizontalScrollBar().valueChanged.connect(other.horizontalScrollBar().setValue)
        self.layout_choice = Choice("Layout of the changes", 130)
        self.layout_choice.addItems(["Side by side", "Unified"])
        self.layout_choice.currentIndexChanged.connect(self._arrange)
        self.better = push_button("Is it better?…", self.accept, "primary")
        buttons = row(self.layout_choice, STRETCH, push_button("Close", self.reject), self.better, spacing=8)
        results, texts = row(_results(old), _results(new), spacing=8), row(self.old, self.new, self.unified, spacing=8)
        self.setLayout(layout := column(results, texts, buttons, margins=(12, 12, 12, 12), spacing=8))
        layout.setStretch(1, 1)
        self.better.setDefault(True)
        self._arrange()
        self._open = True
        self.finished.connect(self._dispose)
        threading.Thread(target=lambda: post(partial(self._show, diff(old.bot, new.bot))), daemon=True).start()

    def _dispose(self) -> None:
        self._open = False
        self.deleteLater()

    def _show(self, changes: Diff) -> None:
        if self._open:
            for view, lines in zip((self.old, self.new, self.unified), changes, strict=True):
                view.set_lines(lines)

    def _arrange(self) -> None:
        for view in (self.old, self.new, self.unified):
            view.setVisible((view is self.unified) == bool(self.layout_choice.currentIndex()))


class DiffLines(Rows):
    def __init__(self, name: str) -> None:
        super().__init__(name, (64,), "Comparing…", muted_column=0)
        self.setRootIsDecorated(False)
        self.setFont(theme.code_font())
        self.setSelectionMode(self.SelectionMode.NoSelection)
        self.setHorizontalScrollMode(self.ScrollMode.ScrollPerPixel)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)
        self._lines: Sequence[Line] = ()
        self._adding = timer(self, 10, self._add_some)

    def set_lines(self, lines: Sequence[Line]) -> None:
        self._lines = lines
        widest = max((line.text.expandtabs(4) for line in lines), key=len)
        self.setColumnWidth(1, self.fontMetrics().horizontalAdvance(widest) + 20)
        self._add_some()

    def _add_some(self) -> None:
        first = self.topLevelItemCount()
        self.addTopLevelItems([*map(_line_item, self._lines[first : first + _LINES_AT_ONCE])])
        if self.topLevelItemCount() < len(self._lines):
            self._adding.start()


def _line_item(line: Line) -> QTreeWidgetItem:
    colours = theme.colours()
    item = QTreeWidgetItem([f"{line.number or '':>4} {_SIGNS.get(line.kind, '')}", line.text.expandtabs(4)])
    if tint := {"added": colours.good, "removed": colours.error, "heading": colours.accent}.get(line.kind):
        (wash := QColor(tint)).setAlpha(45)
        for index in range(2):
            item.setBackground(index, wash)
    return item


def _results(contender: Contender) -> QWidget:
    results = Rows("Results", (170,), "Not tested yet.")
    results.setRootIsDecorated(False)
    results.setFixedHeight(92)
    results.addTopLevelItems([*map(trial_item, contender.reports)])
    panel = QWidget()
    panel.setLayout(column(label(contender.bot.name, "strong"), results, spacing=6))
    return panel
