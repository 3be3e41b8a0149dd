"""Small parts of this page."""

from collections.abc import Callable

from PySide6.QtWidgets import QFormLayout, QLayout, QWidget

from studio.jobs import Value
from studio.tournament.chores import Chores
from studio.ui.widgets import Card, column, label


def run_in_process(
    chores: Chores, work: Callable[[], Value], then: Callable[[Value], object], failed: Callable[[str], object]
) -> None:
    """A chore that needs no store."""
    chores.run(lambda _: chores.pool.submit(work).result(), then, failed)


def card(content: QWidget) -> QWidget:
    (made := QWidget()).setProperty("role", "card")
    made.setLayout(column(content, margins=(6, 4, 6, 6)))
    return made


def offer_tab(tabs: Card, page: QWidget, offered: bool) -> None:
    if tabs.tabs.isTabVisible(index := tabs.stack.indexOf(page)) != offered:
        if tabs.tabs.currentIndex() == index:
            tabs.tabs.setCurrentIndex(0)
        tabs.tabs.setTabVisible(index, offered)
        tabs.tabs.updateGeometry()


def form(*rows: tuple[str, QWidget | QLayout]) -> QFormLayout:
    made = QFormLayout(verticalSpacing=7, horizontalSpacing=12)
    for title, control in rows:
        (caption := label(title, "muted")).setMinimumHeight(min(30, control.sizeHint().height()))
        made.addRow(caption, control)
    return made
