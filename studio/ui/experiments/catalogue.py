"""The models on offer, read where the keyring and the price table cannot hold the window up."""

from functools import partial

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QWidget

from studio.background.chores import Chores
from studio.experiments.model_library import Offer, offers
from studio.ui import dialogs
from studio.ui.widgets.table import Cell


class Catalogue(QObject):
    changed = Signal()

    def __init__(self, page: QWidget, chores: Chores) -> None:
        super().__init__(page)
        self.offers: list[Offer] = []
        self._page, self.chores, self._asked = page, chores, 0

    def reload(self) -> None:
        self._asked += 1
        self.chores.run_in_process(offers, partial(self._take, self._asked), partial(dialogs.tell, self._page))

    def _take(self, asked: int, found: list[Offer]) -> None:
        if asked == self._asked:
            self.offers = found
            self.changed.emit()


def key_cell(offer: Offer) -> Cell:
    return Cell(offer.key, "muted" if offer.ready else "warning" if offer.model else "error")
