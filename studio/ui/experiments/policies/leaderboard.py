"""The Leaderboard section. Shielded and unshielded runs are never on one board."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QFrame

from studio.experiments.policy.outside_board import compare_with_file, describe_comparison
from studio.experiments.policy.results import Division, Leaderboard
from studio.experiments.view_models.policies import PoliciesViewModel
from studio.publishing.policy import export_board, export_board_analyses
from studio.publishing.policy_analyses.registry import ANALYSES
from studio.store.database import Store
from studio.ui import dialogs
from studio.ui.charts.analysis_view import AnalysisView
from studio.ui.pages.exporter import Exporter
from studio.ui.pages.publish_dialog import PublishDialog
from studio.ui.services import Services
from studio.ui.widgets.basic import (
    Choice,
    action,
    column,
    empty_state,
    label,
    menu_button,
    offer_choices,
    push_button,
    row,
)
from studio.util.formatting import file_stem

_WITH_IMPORTED = -1  # among the launches to choose from
_EMPTY = "There are no scores here yet ({}).\nStart runs under Runs, or submit a policy of your own under Tasks."


class LeaderboardView(QFrame):
    def __init__(self, services: Services, view_model: PoliciesViewModel, open_run: Callable[[int], None]) -> None:
        super().__init__()
        self.setProperty("role", "card")
        self._view_model, self._services = view_model, services
        self._divisions = [Division(), Division(shielded=False)]
        self._chosen: Division | None = None  # until the user chooses, the first that has runs
        self.division, self.launch = Choice("Which runs are ranked", 210), Choice("Launch", 130)
        self.message, self.notes = empty_state(), label(role="muted", wrap=True)
        self.compare = push_button("Compare…", self._compare)
        self.compare.setToolTip("Compares with another leaderboard: a table with the columns model and score")
        self.exports = {
            "site": action(self, "&Publish as a site…", self._publish),
            "folder": action(self, "All &figures and tables…", self._export_analyses),
            ".csv": action(self, "The ranking as &CSV…", partial(self._export, ".csv")),
            ".json": action(self, "The board as &JSON…", partial(self._export, ".json")),
        }
        self.export = menu_button("Export…", self.exports.values())
        self.analyses = AnalysisView(services, ANALYSES)
        self.analyses.opened.connect(open_run)
        controls = row(
            self.launch,
            self.division,
            self.notes,
            self.compare,
            self.export,
            margins=(10, 8, 12, 0),
            spacing=8,
            grow=self.notes,
        )
        self.setLayout(column(controls, self.analyses, self.message, grow=(0, 1, 1)))
        self.division.activated.connect(self._choose)
        self.launch.activated.connect(lambda _: self.refresh())

    def refresh(self) -> None:
        experiments = self._view_model.experiments.value or ()
        launches = {each.id: each.name for each in experiments if each.key.table == "launches"}
        imported = any(each.imported for each in experiments)
        groups = {0: "Own launches", _WITH_IMPORTED: "With imported"} if imported else {0: "All launches"}
        offer_choices(self.launch, groups | launches)
        launch = self.launch.currentData()
        self._view_model.board.follow(
            division=self._chosen, launch=launch if launch > 0 else None, imported=launch == _WITH_IMPORTED
        )
        if found := self._view_model.board.value:
            self._divisions += [each for each in found.divisions if each not in self._divisions]
        offer_choices(self.division, {index: each.title for index, each in enumerate(self._divisions)})
        if found:
            self.division.setCurrentIndex(self._divisions.index(found.division))
        self.message.setText(_EMPTY.format(found.division.title.lower()) if found else "Working out the leaderboard…")
        self.notes.setText(" ".join(found.notes) if found else "")
        self.message.setVisible(not (found and found.board.standings))
        self.analyses.setVisible(self.message.isHidden())
        for button in (self.compare, self.export):
            button.setEnabled(self.message.isHidden())
        if found and found.board.standings:
            self.analyses.show_data(found)
        else:
            self.analyses.clear()

    def hideEvent(self, _event: object) -> None:
        """A board that is still changing is worked out only while it is in view."""
        if self._view_model.scheduler.states:
            self._view_model.board.clear()

    def _choose(self, index: int) -> None:
        self._chosen = self._divisions[index]
        self.refresh()

    def _publish(self) -> None:
        if found := self._view_model.board.value:
            PublishDialog(self, self._services, found, {}).open()

    def _export(self, suffix: str) -> None:
        if found := self._view_model.board.value:
            name = f"Leaderboard {found.division.title}".lower()
            Exporter(self, self._services).to_file(partial(_export_board, found), name, suffix)

    def _export_analyses(self) -> None:
        if found := self._view_model.board.value:
            export = partial(_export_analyses, found, self.analyses.chosen)
            name = file_stem(f"Leaderboard {found.division.title}".lower(), "leaderboard")
            Exporter(self, self._services).to_folder(export, "Export the figures and tables into a folder", name)

    def _compare(self) -> None:
        found, tell = self._view_model.board.value, partial(dialogs.tell, self)
        if found and (path := dialogs.ask_path(self, "Compare with a table of model and score", dialogs.TABLES)):
            work = partial(compare_with_file, found.board, path)
            self._services.in_process.run(work, lambda result: tell(describe_comparison(result, path.name)), tell)


def _export_board(found: Leaderboard, store: Store, *, destination: Path, overwrite: bool) -> list[Path]:
    return export_board(found, destination, overwrite=overwrite)


def _export_analyses(
    found: Leaderboard, choices: dict[str, str], store: Store, *, destination: Path, overwrite: bool
) -> list[Path]:
    return export_board_analyses(found, destination, choices, overwrite=overwrite).files
