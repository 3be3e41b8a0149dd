"""One area of the Design page's work."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject
from PySide6.QtGui import QAction

if TYPE_CHECKING:
    from studio.ui.design.page import DesignPage


class Tool(QObject):
    """Adds its own tabs to the page's cards, and connects to the page's parts."""

    def __init__(self, page: "DesignPage") -> None:
        super().__init__(page)
        self.page = page

    def menus(self) -> Mapping[str, Sequence[QAction | None]]:
        """Commands by menu title, such as "&Body". None is a separator."""
        return {}

    def shut_down(self) -> None:
        """The window is closing."""
