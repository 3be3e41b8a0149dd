"""Tabs whose content is built lazily."""

from collections.abc import Callable, Sequence
from typing import Any, Generic, TypeVar

from PySide6.QtCore import QTimer
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QWidget

from studio.ui.widgets.basic import Card, row, timer

Content = TypeVar("Content", bound=QWidget)

_BUILD_MILLISECONDS = 200


class Tab(QWidget, Generic[Content]):
    """A tab that builds its content when that is first needed, and updates it only while it is in view."""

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


def builder(owner: QWidget, tabs: Sequence[Tab[Any]]) -> QTimer:
    """A timer that builds the tabs one at a time, so that the user later waits only for a tab to be painted."""

    def build_one() -> None:
        if tab := next((tab for tab in tabs if tab.built is None), None):
            tab.content.ensurePolished()
            made.start()

    made = timer(owner, _BUILD_MILLISECONDS, build_one)
    return made


def offer_tab(tabs: Card, page: QWidget, offered: bool) -> None:
    if tabs.tabs.isTabVisible(index := tabs.stack.indexOf(page)) != offered:
        if tabs.tabs.currentIndex() == index:
            tabs.tabs.setCurrentIndex(0)
        tabs.tabs.setTabVisible(index, offered)
        tabs.tabs.updateGeometry()
