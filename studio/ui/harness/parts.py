"""Small parts of this page."""

from collections.abc import Callable, Mapping
from typing import Any

from PySide6.QtWidgets import QFormLayout, QLayout, QWidget

from studio.chores import Chores
from studio.jobs import Value
from studio.ui.widgets import Card, Choice, column, label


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


def offer_choices(choice: Choice, titles: Mapping[Any, str]) -> None:
    """Titles by value. The choice made stands for as long as they stay the same."""
    if dict(titles) != {choice.itemData(index): choice.itemText(index) for index in range(choice.count())}:
        choice.clear()
        for value, title in titles.items():
            choice.addItem(title, value)


def form(*rows: tuple[str, QWidget | QLayout]) -> QFormLayout:
    made = QFormLayout(verticalSpacing=7, horizontalSpacing=12)
    for title, control in rows:
        (caption := label(title, "muted")).setMinimumHeight(min(30, control.sizeHint().height()))
        made.addRow(caption, control)
    return made
