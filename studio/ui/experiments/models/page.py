"""The Models page: studies, their tabs and their exports."""

from collections.abc import Mapping, Sequence
from functools import partial

from PySide6.QtGui import QAction
from PySide6.QtWidgets import QMenu, QPushButton

from studio.experiments.design.creation import plan_resumption
from studio.experiments.design.view_model import Desk
from studio.ui.experiments.exports import Exports
from studio.ui.experiments.jobs_page import JobsPage, Words
from studio.ui.experiments.models.setup import StudyDialog
from studio.ui.experiments.models.tabs import Tabs
from studio.ui.pages.exporter import KINDS
from studio.ui.services import Services
from studio.ui.widgets.basic import action

_WELCOME = "No studies yet.\nPick language models, have them design bots, and see whose are best."


class ModelsPage(JobsPage):
    def __init__(self, services: Services) -> None:
        super().__init__(services, desk := Desk(services.post), Words("study", "studies", _WELCOME), plan_resumption)
        self.desk, self.tabs, self._exports = desk, Tabs(services, desk), Exports(self, services)
        self.exports = {
            suffix: action(self, f"Export results as &{KINDS[suffix]}…", partial(self._export_study, suffix))
            for suffix in (".csv", ".json")
        }
        self.export_run = action(self, "Export the chosen &run…", self._export_run)
        self.orders[0].setShortcut("F5")
        (export := QPushButton("Export…")).setMenu(menu := QMenu(self))
        menu.addActions([*self.exports.values(), self.export_run])
        self._lay_out(self.tabs, export)
        self._refresh()

    def menus(self) -> Mapping[str, Sequence[QAction | None]]:
        return {
            "&File": [self.new, self.edit_models, None, *self.exports.values(), self.export_run],
            "&Study": self.orders,
        }

    def _dialog(self) -> StudyDialog:
        return StudyDialog(self, self.catalogue, self.services.workspace.library.entries())

    def _refresh(self) -> None:
        super()._refresh()
        desk, job = self.desk, self.desk.job
        for command in self.exports.values():
            command.setEnabled(bool(job and job.key.table == "studies"))
        self.export_run.setEnabled(desk.run is not None)
        self.tabs.refresh()

    def _show_live(self) -> None:
        super()._show_live()
        self.tabs.runs.refresh()

    def _export_study(self, suffix: str) -> None:
        if self.desk.job:
            self._exports.study(self.desk.job, suffix)

    def _export_run(self) -> None:
        if self.desk.run:
            self._exports.run(self.desk.run.id)
