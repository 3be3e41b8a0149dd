"""The base class of the Design page's tools."""

from PySide6.QtCore import QObject
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QWidget

from studio.bots.editing.document import Document
from studio.ui.services import Services


class Tool(QObject):
    """One feature of the page. Its constructor takes the widgets and events that it works with, and adds its tabs.

    `parent` is only the Qt owner of its shortcuts and dialogs.
    """

    def __init__(self, parent: QWidget, services: Services) -> None:
        super().__init__(parent)
        self.menus: dict[str, list[QAction | None]] = {}  # commands by menu title, such as "&Body"; None separates
        self._parent, self._services, self._workspace = parent, services, services.workspace
        self._announce = services.announced.emit

    @property
    def _document(self) -> Document:
        """The bot on show. There always is one once the page has begun."""
        assert self._workspace.current
        return self._workspace.current

    def running_work(self) -> list[str]:
        """A sentence for each job that closing the window would stop."""
        return []

    def shut_down(self) -> None:
        """Stops the tool's work, because the window is closing."""
