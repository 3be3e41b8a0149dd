"""The tab of a study's results: its notes, and every analysis."""

from collections.abc import Callable

from PySide6.QtWidgets import QWidget

from studio.experiments.design.studies import CHAMPIONS, ROUND_TITLES, TOP_THREE
from studio.experiments.design.study_data import StudyData
from studio.publishing.figures.marks import Link
from studio.publishing.study_analyses.registry import ANALYSES
from studio.ui.charts.analysis_view import AnalysisView
from studio.ui.services import Services
from studio.ui.widgets.basic import action, column, menu_button, row
from studio.ui.widgets.paragraphs import Paragraphs

_NOTE_LINES = 3  # More are scrolled to.


class ResultsView(QWidget):
    def __init__(
        self, services: Services, open_link: Callable[[Link], None], open_tournament: Callable[[str], None]
    ) -> None:
        super().__init__()
        self._data: StudyData | None = None
        self._open_tournament = open_tournament
        self.analyses, self.notes = AnalysisView(services, ANALYSES), Paragraphs("Notes on the results")
        self.analyses.opened.connect(open_link)
        self.rounds = {
            TOP_THREE: action(self, ROUND_TITLES[TOP_THREE], lambda: self._open_round(TOP_THREE)),
            CHAMPIONS: action(self, ROUND_TITLES[CHAMPIONS], lambda: self._open_round(CHAMPIONS)),
        }
        self.games = menu_button("Open a round", self.rounds.values())
        self.games.setToolTip("Shows a round's games and rulings on the Tournaments page")
        self.notes.setFixedHeight(_NOTE_LINES * self.fontMetrics().lineSpacing() + 10)
        below = row(self.notes, self.games, margins=(8, 0, 12, 2), spacing=12, grow=self.notes)
        self.setLayout(column(self.analyses, below, spacing=4, grow=self.analyses))

    def show_data(self, data: StudyData | None) -> None:
        """Shows a study, or with None, that its results are being worked out."""
        first, self._data = self._data is None, data
        self.notes.show_text([("", "\n".join(data.results.notes))] if data else [])
        for which, command in self.rounds.items():
            command.setEnabled(self._tournament(which) is not None)
        self.games.setEnabled(any(command.isEnabled() for command in self.rounds.values()))
        if data is None:
            return self.analyses.clear()
        if first and self.analyses.analysis is ANALYSES[0] and not data.results.tables["champions"]:
            self.analyses.choose("runs" if data.results.study.top_three else "funnel")
        self.analyses.show_data(data)

    def _tournament(self, which: str) -> str | None:
        if self._data is None:
            return None
        study = self._data.results.study
        return study.top_three if which == TOP_THREE else study.champions

    def _open_round(self, which: str) -> None:
        if name := self._tournament(which):
            self._open_tournament(name)
