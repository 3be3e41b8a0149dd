"""What the window asks of a page."""

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

from PySide6.QtGui import QAction
from PySide6.QtWidgets import QWidget

from studio.ui.services import Services


class Page(QWidget):
    def menus(self) -> Mapping[str, Sequence[QAction | None]]:
        """Commands by menu title, shown while this page is. None is a separator."""
        return {}

    def may_close(self) -> bool:
        """The place to ask the user about work in hand."""
        return True

    def shut_down(self) -> None:
        """Every page has agreed to close."""


class PageEntry(NamedTuple):
    title: str
    glyph: str
    build: Callable[[Services], Page]  # called when the page is first shown
