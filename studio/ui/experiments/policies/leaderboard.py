"""The Leaderboard section. Shielded and unshielded runs are never on one board."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QMenu, QPushButton

from studio.experiments.policy.outside_board import compare_with_file, describe_comparison
from studio.experiments.policy.results import Division, Leaderboard
from studio.experiments.view_models.policies import PoliciesViewModel
from studio.publishing.policy import export_board
from studio.store.database import Store
from studio.ui import dialogs
from studio.ui.experiments.policies import board_views as views
from studio.ui.pages.exporter import Exporter
from studio.ui.services import Services
from studio.ui.widgets.basic import Card, Choice, action, empty_state, label, offer_choices, push_button
from studio.ui.widgets.tabs import Tab, builder

_VIEWS: dict[str, type[views.BoardView]] = {
    "Ranking": views.RankingView,
    "Best so far": views.CurvesView,
    "Cost": views.CostView,
    "Two authors": views.DuelView,
    "By task": views.TasksView,
    "Agreement": views.AgreementView,
    "Habits": views.HabitsView,
}
_TABLES = "Tables (*.csv *.tsv *.txt)"
_EMPTY = "There are no scores here yet ({}).\nStart runs under Runs, or submit a policy of your own under Tasks."


class LeaderboardView(Card):
    def __init__(self, services: Services, view_model: PoliciesViewModel, open_run: Callable[[int], None]) -> None:
        super().__init__({})
        self._view_model, self._services = view_model, services
        self._divisions = [Division(), Division(shielded=False)]
        self._chosen: Division | None = None  # until the user chooses, the first that has runs
        self.division, self.launch = Choice("Which runs are ranked", 150), Choice("Launch", 130)
        self.message, self.notes = empty_state(), label(role="muted", wrap=True)
        self.compare, self.export = push_button("Compare…", self._compare), QPushButton("Export…")
        self.compare.setToolTip("Compares with another leaderboard: a table with the columns model and score")
        suffixes = {".csv": "As &CSV…", ".json": "As &JSON…"}
        self.exports = {each: action(self, title, partial(self._export, each)) for each, title in suffixes.items()}
        menu = QMenu(self)
        self.export.setMenu(menu)
        menu.addActions(list(self.exports.values()))
        self.notes.setIndent(18)
        self.views = {title: Tab(partial(kind, open_run), self._show) for title, kind in _VIEWS.items()}
        for title, tab in self.views.items():
            self.add_page(title, tab)
        for control in (self.launch, self.division, self.compare, self.export):
            self.corner.addWidget(control)
        self.corner.setSpacing(6)
        self.corner.setContentsMargins(6, 4, 10, 0)
        self.body.addWidget(self.message, 1)
        self.body.addWidget(self.notes)
        builder(self, list(self.views.values())).start()
        self.division.activated.connect(self._choose)
        self.launch.activated.connect(lambda _: self.refresh())

    def refresh(self) -> None:
        experiments = self._view_model.experiments.value or ()
        launches = {each.id: each.name for each in experiments if each.key.table == "launches"}
        launch = self.launch.currentData() or 0
        offer_choices(self.launch, {0: "All launches"} | launches)
        self.launch.setCurrentIndex(max(0, self.launch.findData(launch)))
        self._view_model.board.follow(division=self._chosen, launch=launch or None)
        if found := self._view_model.board.value:
            self._divisions += [each for each in found.divisions if each not in self._divisions]
        offer_choices(self.division, {index: each.title for index, each in enumerate(self._divisions)})
        if found:
            self.division.setCurrentIndex(self._divisions.index(found.division))
        self.message.setText(_EMPTY.format(found.division.title.lower()) if found else "Working out the leaderboard…")
        self.notes.setText(" ".join(found.notes) if found else "")
        self.notes.setVisible(bool(self.notes.text()))
        self.message.setVisible(not (found and found.board.standings))
        self.stack.setVisible(self.message.isHidden())
        for button in (self.compare, self.export):
            button.setEnabled(self.message.isHidden())
        for tab in self.views.values():
            tab.refresh()

    def hideEvent(self, _event: object) -> None:
        """A board that is still changing is worked out only while it is in view."""
        if self._view_model.scheduler.states:
            self._view_model.board.clear()

    def _choose(self, index: int) -> None:
        self._chosen = self._divisions[index]
        self.refresh()

    def _export(self, suffix: str) -> None:
        if found := self._view_model.board.value:
            name = f"Leaderboard {found.division.title}".lower()
            Exporter(self, self._services).to_file(partial(_export_board, found), name, suffix)

    def _compare(self) -> None:
        found, tell = self._view_model.board.value, partial(dialogs.tell, self)
        if found and (path := dialogs.ask_path(self, "Compare with a table of model and score", _TABLES)):
            work = partial(compare_with_file, found.board, path)
            self._services.in_process.run(work, lambda result: tell(describe_comparison(result, path.name)), tell)

    def _show(self, view: views.BoardView) -> None:
        if (found := self._view_model.board.value) and found.board.standings:
            view.show_board(found.board)


def _export_board(found: Leaderboard, store: Store, *, destination: Path, overwrite: bool) -> list[Path]:
    return export_board(found, destination, overwrite=overwrite)
