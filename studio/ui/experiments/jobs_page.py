"""What pages of models' work share: a list of jobs, the chosen one's heading and controls, and the models."""

from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QWidget

from studio.experiments.queries import Key
from studio.experiments.resumption import Resumption
from studio.experiments.view_model import JobDesk
from studio.ui.experiments.catalogue import Catalogue
from studio.ui.experiments.models_dialog import ModelsDialog
from studio.ui.experiments.run_controls import RunPanel
from studio.ui.experiments.start_dialog import StartDialog
from studio.ui.experiments.states import STATES
from studio.ui.pages.list_page import Item, ListPage, SideList
from studio.ui.services import Services
from studio.ui.widgets.basic import Card, action, push_button

_STILL_RUNNING = "'{}' is still running. Finished calls and games are kept, and you can resume."


class Words(NamedTuple):
    one: str
    many: str
    welcome: str


class JobsPage(ListPage):
    """A subclass calls `_lay_out` and then `_refresh`."""

    def __init__(
        self, services: Services, desk: JobDesk[Any, Any], words: Words, resumption: Callable[..., Resumption | None]
    ) -> None:
        super().__init__(services)
        self._desk, self._words = desk, words
        self.setup: StartDialog | None = None
        self.models: ModelsDialog | None = None
        self.catalogue, self.running = Catalogue(self, desk.chores), RunPanel(desk, resumption)
        self.new = action(self, f"&New {words.one}…", self._set_up, QKeySequence.StandardKey.New, "plus")
        self.edit_models = action(self, "&Models and keys…", partial(self._edit_models, self), "Ctrl+K", "key-outline")
        self.orders = (
            action(self, "&Resume", self.running.start.click),
            action(self, "&Pause", self.running.pause.click),
            action(self, "&Cancel", self.running.stop.click),
        )
        self.list = SideList(words.many.title(), [self.new, self.edit_models])
        self.list.chosen.connect(desk.choose)
        desk.changed.connect(self._refresh)
        desk.failed.connect(self._show_failure)
        desk.host.changed.connect(self._show_live)

    def start(self, job: Key, order: str = "start") -> None:
        self._desk.choose(job)
        self._tabs.tabs.setCurrentIndex(0)
        self.running.launch(job, order)

    def running_work(self) -> list[str]:
        names = {job.key: job.name for job in self._desk.jobs.value or ()}
        work = [_STILL_RUNNING.format(names.get(key, f"A {self._words.one}")) for key in self._desk.host.orders]
        return work

    def shut_down(self) -> None:
        self._desk.close()

    def _dialog(self) -> StartDialog:
        raise NotImplementedError

    def _lay_out(self, tabs: Card, *extras: QWidget) -> None:
        self._tabs = tabs
        beginnings = (
            push_button("Models and keys…", self.edit_models.trigger),
            push_button(f"New {self._words.one}…", self._set_up, "primary"),
        )
        self._arrange(self.list, beginnings, (self.running.state, *extras, self.running.buttons), self.running, tabs)

    def _refresh(self) -> None:
        desk, jobs, job = self._desk, self._desk.jobs.value, self._desk.job
        if jobs and not desk.key:
            desk.choose(jobs[0].key)
            return
        self._message.setText(f"Reading the {self._words.many}…" if jobs is None else self._words.welcome)
        self._stack.setCurrentIndex(desk.key is not None)
        items = [Item(each.key, each.name, STATES[each.state].text, each.created) for each in jobs or ()]
        self.list.fill(items, desk.key)
        self._show_name(job.name if job else "")
        self._show_live()

    def _show_live(self) -> None:
        running = self.running
        running.refresh()
        for command, button in zip(self.orders, (running.start, running.pause, running.stop), strict=True):
            command.setEnabled(not button.isHidden())

    def _set_up(self) -> None:
        self.catalogue.reload()
        self.setup = dialog = self._dialog()
        dialog.models_asked.connect(partial(self._edit_models, dialog))
        dialog.created.connect(self.start)
        dialog.open()

    def _edit_models(self, parent: QWidget) -> None:
        self.catalogue.reload()
        self.models = ModelsDialog(parent, self.catalogue)
        self.models.open()
