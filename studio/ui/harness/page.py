"""The Models page: the list of studies, the heading and the tabs."""

from collections.abc import Mapping, Sequence
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMenu, QPushButton, QSizePolicy, QStackedWidget, QWidget

from studio.models.desk import Desk
from studio.models.reading import Key
from studio.ui import dialogs
from studio.ui.harness.catalogue import Catalogue
from studio.ui.harness.exports import Exports
from studio.ui.harness.models import ModelsDialog
from studio.ui.harness.running import RunPanel
from studio.ui.harness.setup import StudyDialog
from studio.ui.harness.sidebar import JobList
from studio.ui.harness.tabs import Tabs
from studio.ui.page import Page
from studio.ui.services import Services
from studio.ui.tournament.exports import KINDS
from studio.ui.tournament.parts import empty_state
from studio.ui.widgets import STRETCH, Card, action, column, label, push_button, row, splitter

_WELCOME = "No studies yet.\nPick language models, have them design bots, and see whose are best."
_STILL_RUNNING = "'{}' is still running. Finished calls and games are kept, and you can resume."


class ModelsPage(Page):
    def __init__(self, services: Services) -> None:
        super().__init__()
        self.services, self.desk = services, Desk(services.post)
        self.setup: StudyDialog | None = None
        self.models: ModelsDialog | None = None
        self.catalogue, self._exports = Catalogue(self, self.desk.chores), Exports(self, services, self.desk.chores)
        self.tabs, self.running = Tabs(services, self.desk), RunPanel(self.desk)
        self.new = action(self, "&New study…", self._set_up, QKeySequence.StandardKey.New, "plus")
        self.edit_models = action(self, "&Models and keys…", partial(self._edit_models, self), "Ctrl+K", "key-outline")
        self.exports = {
            suffix: action(self, f"Export results as &{KINDS[suffix]}…", partial(self._export_study, suffix))
            for suffix in (".csv", ".json")
        }
        self.export_run = action(self, "Export the chosen &run…", self._export_run)
        self._resume = action(self, "&Resume", self.running.start.click, "F5")
        self._pause = action(self, "&Pause", self.running.pause.click)
        self._cancel = action(self, "&Cancel", self.running.stop.click)
        self.list = JobList([self.new, self.edit_models])
        self._name, self._message, self._stack = label(role="title"), empty_state(), QStackedWidget()
        self._lay_out()
        self.list.chosen.connect(self.desk.choose)
        self.desk.changed.connect(self._refresh)
        self.desk.failed.connect(self._show_failure)
        self.desk.host.changed.connect(self._show_live)
        self._refresh()

    def menus(self) -> Mapping[str, Sequence[QAction | None]]:
        return {
            "&File": [self.new, self.edit_models, None, *self.exports.values(), self.export_run],
            "&Study": [self._resume, self._pause, self._cancel],
        }

    def may_close(self) -> bool:
        names = {job.key: job.name for job in self.desk.jobs.value or ()}
        work = [_STILL_RUNNING.format(names.get(key, "A study")) for key in self.desk.host.orders]
        work += [f"{title} has not finished." for title in self.desk.chores.in_hand]
        return not work or bool(dialogs.ask(self, "\n".join(work), "Stop and close"))

    def shut_down(self) -> None:
        self.desk.close()

    def _lay_out(self) -> None:
        (export := QPushButton("Export…")).setMenu(menu := QMenu(self))
        menu.addActions([*self.exports.values(), self.export_run])
        self.running.state.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.running.state.setIndent(6)
        heading = row(self._name, self.running.state, export, self.running.buttons, margins=(4, 4, 0, 4))
        heading.setStretch(1, 1)
        welcome, work = QWidget(), QWidget()
        begin = (
            push_button("Models and keys…", self.edit_models.trigger),
            push_button("New study…", self._set_up, "primary"),
        )
        welcome.setLayout(column(STRETCH, self._message, row(STRETCH, *begin, STRETCH), STRETCH, spacing=16))
        work.setLayout(body := column(heading, self.running, self.tabs))
        body.setStretch(2, 1)
        self._stack.addWidget(welcome)
        self._stack.addWidget(work)
        parts: dict[QWidget, int] = {Card({"Studies": self.list}): 170, self._stack: 1100}
        (whole := splitter("models", Qt.Orientation.Horizontal, parts)).setStretchFactor(1, 1)
        self.setLayout(row(whole))

    def _refresh(self) -> None:
        desk, jobs, job = self.desk, self.desk.jobs.value, self.desk.job
        if jobs and not desk.key:
            desk.choose(jobs[0].key)
            return
        self._message.setText("Reading the studies…" if jobs is None else _WELCOME)
        self._stack.setCurrentIndex(desk.key is not None)
        self.list.fill(jobs or [], desk.key)
        self._name.setText(
            self._name.fontMetrics().elidedText(job.name if job else "", Qt.TextElideMode.ElideRight, 310)
        )
        for command in self.exports.values():
            command.setEnabled(bool(job and job.key.table == "studies"))
        self.export_run.setEnabled(desk.run is not None)
        self.tabs.refresh()
        self._show_live()

    def _show_live(self) -> None:
        running = self.running
        running.refresh()
        self.tabs.runs.refresh()
        for command, button in (
            (self._resume, running.start),
            (self._pause, running.pause),
            (self._cancel, running.stop),
        ):
            command.setEnabled(not button.isHidden())

    def _show_failure(self, message: str) -> None:
        self._message.setText(message)
        self.services.announced.emit(message)

    def _set_up(self) -> None:
        self.catalogue.reload()
        self.setup = dialog = StudyDialog(self, self.catalogue, self.services.workspace.library.entries())
        dialog.models_asked.connect(partial(self._edit_models, dialog))
        dialog.created.connect(self._start)
        dialog.open()

    def _edit_models(self, parent: QWidget) -> None:
        self.catalogue.reload()
        self.models = ModelsDialog(parent, self.catalogue)
        self.models.open()

    def _start(self, study: Key) -> None:
        self.desk.choose(study)
        self.tabs.show_page(self.tabs.runs)
        self.running.launch(study)

    def _export_study(self, suffix: str) -> None:
        if self.desk.job:
            self._exports.study(self.desk.job, suffix)

    def _export_run(self) -> None:
        if self.desk.run:
            self._exports.run(self.desk.run.id)
