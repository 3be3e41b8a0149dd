"""What all pages share."""

import logging
from collections.abc import Callable

from PySide6.QtCore import QObject, QSettings, Qt, Signal

from studio.editing.workspace import Workspace
from studio.home import arena_home
from studio.ui.renderer import Renderer
from studio.workers import Workers, usable_cores

log = logging.getLogger(__name__)


class Services(QObject):
    """Checks have a process of their own, so that they never queue behind games."""

    announced = Signal(str)  # for the status bar
    entry_asked = Signal(object)  # the library's Entry of a bot that the user wants in a tournament
    _posted = Signal(object)

    def __init__(self, workspace: Workspace, checks: Workers) -> None:
        super().__init__()
        self.workspace, self.checks = workspace, checks
        # A stopped game keeps its worker until its controller returns, so there is always a second one.
        self.games = Workers(max(2, usable_cores()))
        self.renderer = Renderer()
        self.settings = QSettings(str(arena_home() / "window.ini"), QSettings.Format.IniFormat)
        self._closed = False
        self._posted.connect(self._run, Qt.ConnectionType.QueuedConnection)

    def post(self, function: Callable[[], None]) -> None:
        """From any thread, have the window's thread call a function, unless the window has closed by then."""
        if not self._closed:
            self._posted.emit(function)

    def close(self) -> None:
        if not self._closed:
            self._closed = True
            self.games.shutdown(cancel_futures=True)
            self.checks.shutdown(cancel_futures=True)
            self.renderer.close()
            self.settings.sync()
            if self.settings.status() == QSettings.Status.AccessError:
                log.warning("Cannot write %s. Check its disk's space and its permissions.", self.settings.fileName())

    def _run(self, function: Callable[[], None]) -> None:
        if not self._closed:
            function()
