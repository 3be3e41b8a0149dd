"""Taking a revision's bot to the other pages."""

from PySide6.QtWidgets import QWidget

from harnesses.contract import Revision
from studio.design_runs.adopting import adopt
from studio.editing.library import Entry
from studio.store.tournaments import Tournament
from studio.ui import dialogs
from studio.ui.page import Page
from studio.ui.services import Services
from studio.ui.tournament.page import TournamentPage
from studio.ui.widgets import push_button
from studio.ui.window import MainWindow


class HandOver:
    def __init__(self, owner: QWidget, services: Services) -> None:
        self._owner, self._services = owner, services
        self._revision: Revision | None = None
        self.workbench = push_button("Open in the workbench", self._open)
        self.workbench.setToolTip("As a copy among your own bots")
        self.tournament = push_button("Enter in a tournament…", self._enter)

    def offer(self, revision: Revision | None) -> None:
        self._revision = revision
        for button in (self.workbench, self.tournament):
            button.setEnabled(bool(revision and revision.bot))

    def _adopt(self) -> Entry:
        revision = self._revision
        assert revision and revision.bot
        workspace = self._services.workspace
        entry = adopt(workspace.library, revision.bot, revision.notes)
        workspace.changed.emit()
        self._services.announced.emit(f"{entry.name} is among your bots.")
        return entry

    def _open(self) -> None:
        with dialogs.reporting(self._owner):
            entry = self._adopt()
            _go_to(self._owner, "Design")
            self._services.workspace.open(entry)

    def _enter(self) -> None:
        with dialogs.reporting(self._owner):
            self._services.entry_asked.emit(self._adopt())


def show_tournament(owner: QWidget, tournament: Tournament | None) -> None:
    page = _go_to(owner, "Tournaments")
    assert isinstance(page, TournamentPage)
    if tournament:
        page.choose(tournament)


def _go_to(owner: QWidget, title: str) -> Page:
    window = owner.window()
    assert isinstance(window, MainWindow)
    return window.show_page(title)
