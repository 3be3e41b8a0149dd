"""The base of the pages that list experiments: the list, the chosen one's heading and controls, and the dialogs."""

from collections.abc import Callable
from functools import partial
from typing import Any, Generic, NamedTuple, TypeVar

from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QWidget

from studio.background.events import Visibility
from studio.experiments.common.records import ExperimentKey
from studio.experiments.view_models.catalogue import Catalogue
from studio.experiments.view_models.experiments import ExperimentsViewModel
from studio.ui import dialogs
from studio.ui.experiments.models_dialog import ModelsDialog
from studio.ui.experiments.run_presenter import RunPresenter
from studio.ui.experiments.start_dialog import StartDialog
from studio.ui.experiments.states import STATES
from studio.ui.pages.exporter import Exporter
from studio.ui.pages.list_page import Item, ListPage, SideList
from studio.ui.services import Services
from studio.ui.widgets.basic import Card, action, push_button

ViewModel = TypeVar("ViewModel", bound=ExperimentsViewModel[Any])

_STILL_RUNNING = "'{}' is still running. Finished calls and games are kept, and you can resume."


class PageWords(NamedTuple):
    """What a page calls its experiments, and what it says while there are none."""

    one: str
    many: str
    welcome: str


class ExperimentsPage(ListPage, Generic[ViewModel]):
    """A list of experiments beside the chosen one's tabs. A subclass calls `_lay_out` and then `_refresh`."""

    def __init__(
        self, services: Services, make_view_model: Callable[[Visibility], ViewModel], words: PageWords
    ) -> None:
        super().__init__(services)
        self.view_model, self._words = make_view_model(self.visibility), words
        self.catalogue = Catalogue(services.executors, partial(dialogs.tell, self))
        self.presenter, self._exporter = RunPresenter(services, self.view_model), Exporter(self, services)
        self.panel = self.presenter.panel
        self.new = action(self, f"&New {words.one}…", self._set_up, QKeySequence.StandardKey.New, "plus")
        self.edit_models = action(self, "&Models and keys…", partial(self._edit_models, self), "Ctrl+K", "key-outline")
        self.export_run = action(self, "Export the chosen &run…", self._export_run)
        self.run_actions = (
            action(self, "&Resume", self.panel.resume.click),
            action(self, "&Pause", self.panel.pause.click),
            action(self, "&Cancel", self.panel.stop.click),
        )
        self.list = SideList(words.many.title(), [self.new, self.edit_models])
        self.list.chosen.connect(self.view_model.choose)
        self.view_model.changed.connect(self._refresh)
        self.view_model.failed.connect(self._show_failure)
        self.view_model.scheduler.changed.connect(self._show_live)

    def start(self, key: ExperimentKey, *, sandboxed: bool = True) -> None:
        self.view_model.choose(key)
        self._tabs.tabs.setCurrentIndex(0)
        self.view_model.scheduler.start(key, sandboxed=sandboxed)

    def running_work(self) -> list[str]:
        names = {each.key: each.name for each in self.view_model.experiments.value or ()}
        running = self.view_model.scheduler.states
        return [_STILL_RUNNING.format(names.get(key, f"A {self._words.one}")) for key in running]

    def shut_down(self) -> None:
        self.view_model.close()

    def _start_dialog(self) -> StartDialog[Any]:
        raise NotImplementedError

    def _export_run(self) -> None:
        raise NotImplementedError

    def _lay_out(self, tabs: Card, *extras: QWidget) -> None:
        self._tabs = tabs
        first_steps = (
            push_button("Models and keys…", self.edit_models.trigger),
            push_button(f"New {self._words.one}…", self._set_up, "primary"),
        )
        self._arrange(self.list, first_steps, (self.panel.status_line, *extras, self.panel.buttons), self.panel, tabs)

    def _refresh(self) -> None:
        experiments, chosen, key = self.view_model.experiments.value, self.view_model.experiment, self.view_model.key
        if experiments and not key:
            self.view_model.choose(experiments[0].key)
            return
        self._message.setText(f"Reading the {self._words.many}…" if experiments is None else self._words.welcome)
        self._stack.setCurrentIndex(key is not None)
        items = [Item(each.key, each.name, STATES[each.state].text, each.created) for each in experiments or ()]
        self.list.fill(items, key)
        self._show_name(chosen.name if chosen else "")
        self.export_run.setEnabled(self.view_model.run is not None)
        self._show_live()

    def _show_live(self) -> None:
        self.presenter.refresh()
        for command, button in zip(
            self.run_actions, (self.panel.resume, self.panel.pause, self.panel.stop), strict=True
        ):
            command.setEnabled(not button.isHidden())

    def _set_up(self) -> None:
        self.catalogue.reload()
        dialog = self._start_dialog()
        dialog.models_asked.connect(partial(self._edit_models, dialog))
        dialog.created.connect(self.start)
        dialog.open()

    def _edit_models(self, parent: QWidget) -> None:
        self.catalogue.reload()
        ModelsDialog(parent, self.services, self.catalogue).open()
