"""Taking a revision's bot to the other pages."""

from functools import partial

from PySide6.QtWidgets import QMenu, QWidget

from harnesses.contract import Revision
from studio.editing.library import Entry
from studio.models.adopting import adopt
from studio.store.database import Store
from studio.store.studies import list_studies
from studio.store.tournaments import Tournament, list_tournaments
from studio.tournament.chores import Chores
from studio.tournament.runner import is_running
from studio.tournament.survey import Survey, survey
from studio.ui import dialogs
from studio.ui.harness.parts import run_in_process
from studio.ui.page import Page
from studio.ui.services import Services
from studio.ui.tournament.page import TournamentPage
from studio.ui.widgets import push_button
from studio.ui.window import MainWindow


class HandOver:
    def __init__(self, owner: QWidget, services: Services, chores: Chores) -> None:
        self._owner, self._services, self._chores = owner, services, chores
        self._revision: Revision | None = None
        self.workbench = push_button("Open in the workbench", self._open)
        self.workbench.setToolTip("As a copy among your own bots")
        self.tournament = push_button("Enter in a tournament…", self._list_tournaments)
        self.menu = QMenu(owner)

    def offer(self, revision: Revision | None) -> None:
        self._revision = revision
        for button in (self.workbench, self.tournament):
            button.setEnabled(bool(revision and revision.bot))

    def _adopt(self, revision: Revision | None) -> Entry:
        assert revision and revision.bot
        workspace = self._services.workspace
        entry = adopt(workspace.library, revision.bot, revision.notes)
        workspace.changed.emit()
        self._services.announced.emit(f"{entry.name} is among your bots.")
        return entry

    def _open(self) -> None:
        with dialogs.reporting(self._owner):
            entry = self._adopt(self._revision)
            _go_to(self._owner, "Design")
            self._services.workspace.open(entry)

    def _list_tournaments(self) -> None:
        self._chores.run(
            _open_tournaments, partial(self._ask_where, self._revision), partial(dialogs.tell, self._owner)
        )

    def _ask_where(self, revision: Revision | None, tournaments: list[Tournament]) -> None:
        if not tournaments:
            self._enter(revision, None)
            return
        self.menu.clear()
        self.menu.addAction("A new tournament…", partial(self._enter, revision, None))
        self.menu.addSeparator()
        for each in tournaments:
            self.menu.addAction(each.name.replace("&", "&&"), partial(self._enter, revision, each))
        self.menu.popup(self.tournament.mapToGlobal(self.tournament.rect().topRight()))

    def _enter(self, revision: Revision | None, tournament: Tournament | None) -> None:
        def set_up(existing: Survey | None) -> None:
            page = show_tournament(self._owner, tournament)
            page.set_up(existing)
            assert page.setup
            page.setup.field.add(str(entry.path))

        with dialogs.reporting(self._owner):
            entry = self._adopt(revision)
            if tournament:
                run_in_process(
                    self._chores, partial(survey, tournament.name), set_up, partial(dialogs.tell, self._owner)
                )
            else:
                set_up(None)


def show_tournament(owner: QWidget, tournament: Tournament | None) -> TournamentPage:
    page = _go_to(owner, "Tournaments")
    assert isinstance(page, TournamentPage)
    if tournament:
        page.choose(tournament)
    return page


def _go_to(owner: QWidget, title: str) -> Page:
    window = owner.window()
    assert isinstance(window, MainWindow)
    return window.show_page(title)


def _open_tournaments(store: Store) -> list[Tournament]:
    """Not a study's rounds, whose ratings a newcomer would change, nor one that is being played."""
    rounds = {name for study in list_studies(store) for name in (study.top_three, study.champions)}
    return [each for each in list_tournaments(store) if each.name not in rounds and not is_running(store, each)]
