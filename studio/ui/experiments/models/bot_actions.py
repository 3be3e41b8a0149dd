"""The buttons that take a revision's bot to the Design and Tournaments pages."""

from PySide6.QtWidgets import QWidget

from harnesses.design.contract import Revision
from studio.bots.editing.library import Entry
from studio.experiments.design.bot_copy import copy_to_library
from studio.ui import dialogs
from studio.ui.services import Services
from studio.ui.widgets.basic import push_button


class BotActions:
    def __init__(self, owner: QWidget, services: Services) -> None:
        self._owner, self._services = owner, services
        self._revision: Revision | None = None
        self.workbench = push_button("Open in the workbench", self._open)
        self.workbench.setToolTip("Opens a copy among your own bots")
        self.tournament = push_button("Enter in a tournament…", self._enter)

    def set_revision(self, revision: Revision | None) -> None:
        self._revision = revision
        for button in (self.workbench, self.tournament):
            button.setEnabled(bool(revision and revision.bot))

    def _copy(self) -> Entry:
        revision = self._revision
        assert revision and revision.bot
        workspace = self._services.workspace
        entry = copy_to_library(workspace.library, revision.bot, revision.notes)
        workspace.changed.emit()
        self._services.announced.emit(f"{entry.name} is among your bots.")
        return entry

    def _open(self) -> None:
        with dialogs.reporting(self._owner):
            entry = self._copy()
            self._services.page_asked.emit("Design", None)
            self._services.workspace.open(entry)

    def _enter(self) -> None:
        with dialogs.reporting(self._owner):
            self._services.page_asked.emit("Tournaments", self._copy())
