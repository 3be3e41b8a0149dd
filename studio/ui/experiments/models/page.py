"""The Models page: studies, their tabs and their exports."""

from collections.abc import Mapping, Sequence
from functools import partial

from PySide6.QtGui import QAction

from studio.experiments.design.creation import create_example
from studio.experiments.design.studies import CHAMPIONS, ROUND_TITLES, TOP_THREE
from studio.experiments.view_models.studies import StudiesViewModel
from studio.publishing.design_run import export_run
from studio.publishing.site.jobs import Named
from studio.publishing.study import export_study
from studio.store.database import with_store
from studio.ui.experiments.experiments_page import ExperimentsPage
from studio.ui.experiments.models.harness_dialog import HarnessDialog
from studio.ui.experiments.models.setup import StudyDialog
from studio.ui.experiments.models.tabs import Tabs
from studio.ui.experiments.rating_dialog import RatingDialog
from studio.ui.pages.exporter import KINDS
from studio.ui.pages.publish_dialog import PublishDialog
from studio.ui.services import Services
from studio.ui.widgets.basic import action, menu_button
from studio.util.formatting import file_stem


class ModelsPage(ExperimentsPage[StudiesViewModel]):
    _one, _many = "study", "studies"
    _welcome = "No studies yet.\nPick language models, have them design bots, and see whose are best."
    _write_run = staticmethod(export_run)

    def __init__(self, services: Services) -> None:
        super().__init__(services, partial(StudiesViewModel, services.executors))
        self.tabs = Tabs(services, self.view_model)
        self.exports = {"folder": action(self, "Export all &figures and tables…", self._export_analyses)} | {
            suffix: action(self, f"Export results as &{KINDS[suffix]}…", partial(self._export_study, suffix))
            for suffix in (".csv", ".json")
        }
        self.publish = action(self, "&Publish as a site…", self._publish)
        self.load_harness = action(self, "Load a &harness…", self._ask_for_harness)
        self.rate = action(self, "Rate &with other studies…", self._rate_with_others)
        self.example = action(self, "Try a scripted e&xample", self._start_example)
        self.example.setToolTip("Needs no key: three scripts reply with built-in bots, which play for some minutes")
        self.run_actions[0].setShortcut("F5")
        export = menu_button("Export…", [self.publish, *self.exports.values(), self.export_run, self.export_archive])
        self._lay_out(self.tabs, export, example=self.example)
        self._refresh()

    def menus(self) -> Mapping[str, Sequence[QAction | None]]:
        return {
            "&File": [
                self.new,
                self.example,
                self.import_archive,
                self.edit_models,
                self.load_harness,
                None,
                self.publish,
                *self.exports.values(),
                self.export_run,
                self.export_archive,
            ],
            "&Study": [*self.run_actions, None, *self.remedies.values(), self.rate],
        }

    def _start_dialog(self) -> StudyDialog:
        return StudyDialog(self, self.services, self.catalogue)

    def _start_example(self) -> None:
        self.services.in_process.run(partial(with_store, create_example), self.start)

    def _ask_for_harness(self) -> None:
        dialog = HarnessDialog(self, self.services)
        dialog.loaded.connect(lambda name, _: self.services.announced.emit(f"The harness {name} is loaded."))
        dialog.open()

    def _rate_with_others(self) -> None:
        chosen, experiments = self.view_model.experiment, self.view_model.experiments.value or ()
        if chosen:
            others = [each for each in experiments if each.key.table == "studies" and each.key != chosen.key]
            RatingDialog(self, self.services, chosen.name, others).open()

    def _refresh(self) -> None:
        super()._refresh()
        for command in (*self.exports.values(), self.publish, self.rate):
            command.setEnabled(self.view_model.study is not None)
        self.tabs.refresh()

    def _show_live(self) -> None:
        super()._show_live()
        self.tabs.runs.refresh()

    def _publish(self) -> None:
        if study := self.view_model.experiment:
            stages = {"revisions": "Qualification and sparring"}
            stages |= {each.replace("_", "-"): ROUND_TITLES[each] for each in (TOP_THREE, CHAMPIONS)}
            PublishDialog(self, self.services, Named("study", study.name), stages).open()

    def _export_analyses(self) -> None:
        if study := self.view_model.experiment:
            export = partial(export_study, study=study.id, choices=self.tabs.choices)
            self._exporter.to_folder(
                export, "Export the figures and tables into a folder", file_stem(study.name, "study")
            )

    def _export_study(self, suffix: str) -> None:
        if study := self.view_model.experiment:
            self._exporter.to_file(partial(export_study, study=study.id), study.name, suffix)
