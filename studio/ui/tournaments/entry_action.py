"""Entering one bot from another page."""

from functools import partial
from itertools import count
from typing import TYPE_CHECKING

from PySide6.QtGui import QCursor
from PySide6.QtWidgets import QMenu

from studio.bots.editing.library import Entry
from studio.experiments.design.studies import list_studies
from studio.store.database import Store
from studio.tournaments.records import Tournament, list_tournaments
from studio.tournaments.runner import is_running
from studio.tournaments.snapshot import Snapshot, survey
from studio.ui import dialogs

if TYPE_CHECKING:
    from studio.ui.tournaments.page import TournamentPage


class Entering:
    """Asks where only if there is a choice. A new tournament comes named and with the samples, ready to start."""

    def __init__(self, page: "TournamentPage") -> None:
        self._page, self._refuse = page, partial(dialogs.tell, page)
        self.menu = QMenu(page)

    def enter(self, bot: Entry) -> None:
        self._page.chores.run(partial(_places, bot.name), lambda found: self._ask_where(bot, *found), self._refuse)

    def _ask_where(self, bot: Entry, new_name: str, tournaments: list[Tournament]) -> None:
        if not tournaments:
            self._found(bot, new_name)
            return
        self.menu.clear()
        self.menu.addAction("A new tournament…", partial(self._found, bot, new_name))
        self.menu.addSeparator()
        for each in tournaments:
            self.menu.addAction(each.name.replace("&", "&&"), partial(self._join, bot, each))
        self.menu.popup(QCursor.pos())

    def _found(self, bot: Entry, name: str) -> None:
        samples = [entry for entry in self._page.services.workspace.entries() if entry.shelf == "sample"]
        setup = self._page.set_up()
        setup.name.setText(name)
        setup.name.selectAll()
        setup.field.add(*(str(entry.path) for entry in (bot, *samples)))

    def _join(self, bot: Entry, tournament: Tournament) -> None:
        def set_up(existing: Snapshot) -> None:
            self._page.choose(tournament)
            self._page.set_up(existing).field.add(str(bot.path))

        self._page.chores.run_in_process(partial(survey, tournament.name), set_up, self._refuse)


def _places(bot: str, store: Store) -> tuple[str, list[Tournament]]:
    """A name for a new tournament, and those that can be joined.

    Not a study's rounds, whose ratings a newcomer would change, nor one that is being played.
    """
    tournaments = list_tournaments(store)
    taken = {each.name.casefold() for each in tournaments}
    name = next(name for number in count(1) if (name := f"{bot} cup {number}").casefold() not in taken)
    rounds = {name for study in list_studies(store) for name in (study.top_three, study.champions)}
    return name, [each for each in tournaments if each.name not in rounds and not is_running(store, each)]
