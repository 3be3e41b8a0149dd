"""A test's results: its games, which can be filtered, or its table by opponent."""

from collections.abc import Sequence

from PySide6.QtCore import QSignalBlocker, Signal
from PySide6.QtWidgets import QStackedWidget, QTreeWidgetItem, QWidget

from engine.findings import Finding, errors
from engine.match.cause_names import CAUSES
from studio.bots.testing.breakdown import HEADINGS, Record, by_opponent, loss_causes
from studio.bots.testing.plans import GameSummary, Report, Tone
from studio.ui.design.widgets import tone_icon
from studio.ui.widgets.basic import STRETCH, Choice, column, offer_choices, panel, row, tooltip
from studio.ui.widgets.rows import Rows
from studio.ui.widgets.table import Column, Table

_EMPTY = "Qualify plays the three rounds against the block that a bot must get through to enter. Press F6."
_TONES: dict[str, Tone] = {"Won": "good", "Drew": "neutral", "Lost": "bad"}
_WIDTHS = (130, 54, 98, 70, 0)  # of the table's columns
_LOSSES = "losses"


class ResultsView(QWidget):
    game_chosen = Signal(object)
    finding_chosen = Signal(str, int)  # file and line

    def __init__(self) -> None:
        super().__init__()
        self.entries: list[GameSummary | Finding] = []  # those listed
        self.records: list[Record] = []
        self._report: Report | None = None
        self._running = False
        self.view = Choice("Show", 116, ["Games", "By opponent"])
        self.opponent, self.outcome = Choice("Opponent", 136), Choice("Result", 200)
        self.games = Rows("Games", (66, 136), _EMPTY, muted_column=1)
        columns = [Column(title, width, 0 < width < 100) for title, width in zip(HEADINGS, _WIDTHS, strict=True)]
        self.table = Table("Results by opponent", columns)
        self.table.verticalHeader().setDefaultSectionSize(22)
        self._stack = QStackedWidget()
        self._stack.addWidget(self.games)
        self._stack.addWidget(self.table)
        self._choices = panel(row(self.view, self.opponent, self.outcome, STRETCH))
        self.setLayout(column(self._choices, self._stack, spacing=4))
        self._choices.hide()
        for choice in (self.view, self.opponent, self.outcome):
            choice.currentIndexChanged.connect(self._show)
        self.games.itemClicked.connect(self._choose)
        self.games.itemActivated.connect(self._choose)
        self.games.restyled.connect(self._redraw)
        self.table.opened.connect(self._list_opponent)

    def show_report(self, report: Report, *, running: bool) -> None:
        self._report, self._running = report, running
        self.records = by_opponent(report.games)
        opponents = sorted({record.opponent for record in self.records})
        losses = sum(record.losses for record in self.records)
        outcomes: dict[str | None, str] = {None: "Any result", _LOSSES: f"Losses ({losses})"}
        for cause, count in loss_causes(report.games).items():
            outcomes[cause] = f"Lost: {CAUSES[cause].lower()} ({count})"
        with QSignalBlocker(self.opponent), QSignalBlocker(self.outcome):
            offer_choices(self.opponent, {None: "Any opponent"} | {name: name for name in opponents})
            offer_choices(self.outcome, outcomes)
        self._show()

    def _show(self) -> None:
        if not self._report:
            return
        games = self._report.games
        tabled = bool(games) and self.view.currentIndex() == 1
        self._choices.setVisible(bool(games))
        self.opponent.setVisible(not tabled)
        self.outcome.setVisible(not tabled)
        self._stack.setCurrentWidget(self.table if tabled else self.games)
        records, versions = self.records, len({record.bot for record in self.records})
        self.table.fill(len(records), lambda index: records[index].cells(with_bot=versions > 1))
        waiting = "Click a game, once it is here, to watch and debug it." if self._running else ""
        self.games.placeholder = "No game is like that." if games else waiting
        self._list([*errors(self._report.findings), *filter(self._is_wanted, games)])

    def _is_wanted(self, game: GameSummary) -> bool:
        outcome = self.outcome.currentData()
        lost_so = game.score == 0 and outcome in (_LOSSES, game.cause)
        return self.opponent.currentData() in (None, game.opponent) and (outcome is None or lost_so)

    def _list_opponent(self, index: int) -> None:
        self.opponent.setCurrentIndex(self.opponent.findData(self.records[index].opponent))
        self.view.setCurrentIndex(0)

    def _redraw(self) -> None:
        self._list([])
        self._show()

    def _list(self, entries: Sequence[GameSummary | Finding]) -> None:
        """Updates the list. Rows that stay are left alone, and with them the selection and the scroll position."""
        staying, listed = set(entries), set(self.entries)
        if [entry for entry in entries if entry in listed] != [entry for entry in self.entries if entry in staying]:
            staying = set()
        for index in reversed(range(len(self.entries))):
            if self.entries[index] not in staying:
                self.games.takeTopLevelItem(index)
        for index, entry in enumerate(entries):
            if not (entry in listed and entry in staying):
                self.games.insertTopLevelItem(index, _item(entry))
        self.entries = list(entries)
        self.games.viewport().update()

    def _choose(self, item: QTreeWidgetItem) -> None:
        entry = self.entries[self.games.indexOfTopLevelItem(item)]
        if isinstance(entry, Finding):
            self.finding_chosen.emit(entry.file, entry.line)
        else:
            self.game_chosen.emit(entry)


def _item(entry: GameSummary | Finding) -> QTreeWidgetItem:
    if isinstance(entry, Finding):
        item = QTreeWidgetItem(["Error", f"line {entry.line}", f"{entry.file}: {entry.message}"])
        detail = str(entry)
    else:
        pairing = f"{entry.red} against {entry.blue}"
        sentence = f"{entry.sentence} ({pairing})" if entry.winner == "tie" else entry.sentence
        item = QTreeWidgetItem([entry.outcome, f"Seed {entry.seed}, {entry.side}", sentence])
        detail = f"{pairing}, seed {entry.seed}\n{entry.sentence}"
    item.setIcon(0, tone_icon("bad" if isinstance(entry, Finding) else _TONES[entry.outcome]))
    for index in range(3):
        item.setToolTip(index, tooltip(detail))
    return item
