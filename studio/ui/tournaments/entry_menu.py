"""The menu that asks which tournament to enter, when another page sends a bot here."""

from functools import partial
from itertools import count

from PySide6.QtCore import Signal
from PySide6.QtGui import QCursor
from PySide6.QtWidgets import QMenu, QWidget

from studio.bots.editing.library import Entry
from studio.experiments.design.studies import study_tournaments
from studio.store.database import Store, with_store
from studio.tournaments.records import Tournament, is_running, list_tournaments
from studio.tournaments.snapshot import Snapshot
from studio.ui.services import Services


class EntryMenu(QMenu):
    """Offers a new tournament or one that can be joined. It opens only if there is a choice."""

    new_chosen = Signal(object, str)  # the bot's Entry, and a name for the tournament
    existing_chosen = Signal(object, object)  # the bot's Entry, and the tournament's Snapshot

    def __init__(self, parent: QWidget, services: Services) -> None:
        super().__init__(parent)
        self._services = services

    def enter(self, bot: Entry) -> None:
        self._services.in_thread.run(partial(with_store, _choices, bot.name), lambda found: self._offer(bot, *found))

    def _offer(self, bot: Entry, new_name: str, tournaments: list[Tournament]) -> None:
        if not tournaments:
            self.new_chosen.emit(bot, new_name)
            return
        self.clear()
        self.addAction("A new tournament…", lambda: self.new_chosen.emit(bot, new_name))
        self.addSeparator()
        for each in tournaments:
            self.addAction(each.name.replace("&", "&&"), partial(self._join, bot, each))
        self.popup(QCursor.pos())

    def _join(self, bot: Entry, tournament: Tournament) -> None:
        read = partial(with_store, Snapshot, tournament.name)
        self._services.in_process.run(read, partial(self.existing_chosen.emit, bot))


def _choices(store: Store, bot: str) -> tuple[str, list[Tournament]]:
    """A name for a new tournament, and those that can be joined.

    Not a study's rounds, whose ratings a newcomer would change, nor one that is being played.
    """
    tournaments = list_tournaments(store)
    taken = {each.name.casefold() for each in tournaments}
    names = (f"{bot} cup {number}" for number in count(1))
    name = next(name for name in names if name.casefold() not in taken)
    rounds = study_tournaments(store)
    return name, [each for each in tournaments if each.name not in rounds and not is_running(store, each)]
