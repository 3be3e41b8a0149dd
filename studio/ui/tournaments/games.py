"""The list of games, and its filters."""

import numpy as np
from PySide6.QtCore import Signal
from PySide6.QtWidgets import QPushButton, QWidget

from engine.rules import GAME
from studio.games.scenery import TEAM_COLOURS
from studio.tournaments.game_table import OUTCOMES, STATES, WINNERS, GameFilter
from studio.tournaments.snapshot import Snapshot
from studio.tournaments.view_model import Watch
from studio.ui.widgets.basic import STRETCH, Choice, column, label, push_button, row
from studio.ui.widgets.table import Cell, Column, Row, Table

_COLUMNS = (
    Column("Game", 76, numeric=True),
    Column("Red"),
    Column("Blue"),
    Column("Seed", 62, numeric=True),
    Column("Winner"),
    Column("Ending", 160),
    Column("Seconds", 76, numeric=True),
    Column("", 130),
)
_OUTCOME_TITLES = list(OUTCOMES.values())
_RULED = {"overruled": "Overruled", "rematched": "Played again", "void": "Voided"}


class GamesView(QWidget):
    chosen = Signal(int)  # a fixture

    def __init__(self, watch: Watch) -> None:
        super().__init__()
        self._watch, self._fixtures = watch, np.empty(0, np.int32)
        self._names: list[str] | None = None
        self.entrant, self.opponent = Choice("Entrant", 190), Choice("Opponent", 190)
        self.outcome = Choice("Ending", 190)
        self.outcome.addItem("Any ending", None)
        for key, title in OUTCOMES.items():
            self.outcome.addItem(title, key)
        self.flagged = self._switch("Flagged", "Games lost to a controller limit")
        self.ruled = self._switch("Ruled", "Games overruled, voided or played again")
        self.table, self._count = Table("Games", _COLUMNS), label(role="muted")
        filters = self.entrant, self.opponent, self.outcome, self.flagged, self.ruled
        self.setLayout(column(row(*filters, STRETCH, self._count), self.table, margins=(12, 8, 12, 4), spacing=4))
        for choice in (self.entrant, self.opponent, self.outcome):
            choice.activated.connect(self._filter_anew)
        self.table.opened.connect(lambda index: self.chosen.emit(int(self._fixtures[index])))

    def show_only(self, wanted: GameFilter) -> None:
        self._list_entrants()
        for choice, position in ((self.entrant, wanted.entrant), (self.opponent, wanted.opponent)):
            choice.setCurrentIndex(0 if position is None else choice.findData(position))
        self.outcome.setCurrentIndex(self.outcome.findData(wanted.outcome) if wanted.outcome else 0)
        self.flagged.setChecked(wanted.flagged)
        self.ruled.setChecked(wanted.ruled)
        self._filter_anew()

    def refresh(self) -> None:
        self._list_entrants()
        if not (survey := self._watch.survey):
            self.table.fill(0, lambda _: ())
            self._count.clear()
            return
        entrant, opponent, outcome = (choice.currentData() for choice in (self.entrant, self.opponent, self.outcome))
        shown = survey.games.matching(
            GameFilter(entrant, opponent, outcome, self.flagged.isChecked(), self.ruled.isChecked())
        )
        before = None if self.table.selected is None else self._fixtures[self.table.selected]
        self._fixtures, total = survey.games.rows["fixture"][shown].astype(np.int32), len(survey.games.rows)
        selected = next(map(int, np.flatnonzero(self._fixtures == (before or 0))), None)
        self.table.placeholder = "No game fits these filters." if total else "Games are scheduled after qualification."
        self.table.fill(len(shown), lambda index: _row(survey, shown[index]), selected)
        self._count.setText(f"{len(shown):,} of {total:,}" if len(shown) < total else f"{total:,} games")

    def _switch(self, text: str, tip: str) -> QPushButton:
        button = push_button(text, self._filter_anew)
        button.setCheckable(True)
        button.setToolTip(tip)
        return button

    def _filter_anew(self) -> None:
        self.refresh()
        self.table.scrollToTop()

    def _list_entrants(self) -> None:
        names = [entrant.name for entrant in self._watch.survey.entrants] if self._watch.survey else []
        if names != self._names:
            self._names = names
            for choice, anyone in ((self.entrant, "Any entrant"), (self.opponent, "Any opponent")):
                before = choice.currentText() if choice.currentIndex() > 0 else None
                choice.clear()
                choice.addItem(anyone, None)
                for position, name in sorted(enumerate(names), key=lambda item: item[1].casefold()):
                    choice.addItem(name, position)
                choice.setCurrentIndex(choice.findData(names.index(before)) if before in names else 0)


def _row(survey: Snapshot, index: int) -> Row:
    fixture, red, blue, seed, ticks, state, winner, outcome, flagged = survey.games.rows[index].tolist()
    names, side = {"red": survey.entrants[red].name, "blue": survey.entrants[blue].name}, WINNERS[winner] or ""
    result = Cell(names[side], TEAM_COLOURS[side]) if side in names else Cell("Draw" if side else "", "muted")
    remark = Cell("Controller limit", "warning") if flagged else Cell(_RULED.get(STATES[state], ""), "accent")
    ending, seconds = _OUTCOME_TITLES[outcome], f"{ticks * GAME.control_dt:.1f}" if ticks else ""
    return Cell(str(fixture), "muted"), *names.values(), str(seed), result, ending, seconds, remark
