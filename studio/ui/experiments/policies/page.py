"""The Policies page: its four sections, and the ways from one to another."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial

from PySide6.QtGui import QAction

from engine.tasks.task import OWN_LIBRARY, Task
from studio.experiments.common.records import ExperimentKey
from studio.experiments.policy.known_tasks import add_task, remove_task
from studio.experiments.policy.task_list import Listing, can_confine_policies, list_tasks
from studio.experiments.view_models.policies import PoliciesViewModel
from studio.ui import dialogs
from studio.ui.experiments.policies.leaderboard import LeaderboardView
from studio.ui.experiments.policies.lessons import LessonsView
from studio.ui.experiments.policies.runs import RunsSection
from studio.ui.experiments.policies.submit_dialog import SubmitDialog
from studio.ui.experiments.policies.tasks_section import TasksSection
from studio.ui.pages.page import Page
from studio.ui.services import Services
from studio.ui.widgets.basic import Card, action, row
from studio.ui.widgets.tabs import Tab

_TASK, _FIRST_TASK = "policies/task", "hopper"
_NOT_KEPT = "Your policy could not be kept on disk. Save it to a file first, or it will be lost."


class PoliciesPage(Page):
    def __init__(self, services: Services) -> None:
        super().__init__()
        self.services = services
        self.view_model = PoliciesViewModel(services.executors, self.visibility, services.games)
        self._editor = self.view_model.editor
        self.tasks = TasksSection(services, self._editor, self._submit)
        self.runs = RunsSection(services, self.view_model, self._edit)
        make_leaderboard = partial(LeaderboardView, services, self.view_model, self._open_run)
        self.leaderboard = Tab(make_leaderboard, LeaderboardView.refresh)
        self.lessons = Tab(partial(LessonsView, services.settings, self.view_model), LessonsView.refresh)
        sections = {"Tasks": self.tasks, "Runs": self.runs, "Leaderboard": self.leaderboard, "Lessons": self.lessons}
        self.sections = Card({})
        self.sections.setProperty("role", "")
        self.sections.body.setContentsMargins(0, 0, 0, 0)
        self.sections.body.setSpacing(6)
        self.setLayout(row(self.sections))
        for title, section in sections.items():
            self.sections.add_page(title, section)
        tasks, source = self.tasks, self.tasks.source
        for command in (tasks.evaluate, tasks.watch, source.open):
            command.triggered.connect(lambda: self.sections.show_page(tasks))
        self.add_task = action(self, "Add a &task of your own…", self._add_task)
        self.remove_task = action(self, "Re&move this task", self._remove_task)
        self._editor.changed.connect(self._offer_removal)
        self.runs.started.connect(partial(self.sections.show_page, self.runs))
        self.runs.new.setEnabled(False)
        self.view_model.changed.connect(self._refresh)
        services.in_process.run(list_tasks, self._set_tasks)

    def menus(self) -> Mapping[str, Sequence[QAction | None]]:
        tasks, source, runs = self.tasks, self.tasks.source, self.runs
        return {
            "&File": [
                source.open,
                source.save,
                None,
                self.add_task,
                self.remove_task,
                None,
                runs.new,
                runs.import_archive,
                runs.edit_models,
                None,
                runs.export_run,
                runs.export_archive,
            ],
            "&Policy": [tasks.evaluate, tasks.stop, tasks.watch, None, tasks.submit],
            "&Launch": [*runs.run_actions, None, *runs.remedies.values()],
        }

    def present(self, subject: object) -> None:
        """Shows the launch that has this key."""
        self.runs.present(subject)
        self.sections.show_page(self.runs)

    def running_work(self) -> list[str]:
        return self.runs.running_work()

    def may_close(self) -> bool:
        return self.tasks.source.keep() or bool(dialogs.ask(self, _NOT_KEPT, "Close anyway"))

    def shut_down(self) -> None:
        self.runs.shut_down()

    def _set_tasks(self, listings: list[Listing]) -> None:
        self._list(listings, str(self.services.settings.value(_TASK, "")))
        self.tasks.task_list.chosen.connect(partial(self.services.settings.setValue, _TASK))
        self.runs.new.setEnabled(True)
        # Only now, so that the process that has just listed the tasks does this too.
        self.services.in_process.run(can_confine_policies, partial(setattr, self._editor, "confined"))

    def _list(self, listings: list[Listing], chosen: str) -> None:
        self._editor.set_listings(listings)
        self._editor.choose(chosen if chosen in self._editor.listings else _FIRST_TASK)
        self.view_model.changed.emit()

    def _add_task(self) -> None:
        if path := dialogs.ask_path(self, "Add a task. The code that it names will run", "Task files (*.toml)"):
            self._change_tasks(partial(add_task, path))

    def _remove_task(self) -> None:
        if listing := self._editor.listing:
            self._change_tasks(partial(remove_task, listing.task.name))

    def _change_tasks(self, change: Callable[[], Task]) -> None:
        def changed(task: Task) -> None:
            self.sections.show_page(self.tasks)
            self.services.in_process.run(list_tasks, partial(self._list, chosen=task.name), tell)

        tell = partial(dialogs.tell, self)
        self.services.in_process.run(change, changed, tell)

    def _offer_removal(self) -> None:
        self.remove_task.setEnabled(bool(self._editor.listing and self._editor.listing.task.library == OWN_LIBRARY))

    def _refresh(self) -> None:
        proposed = sum(each.state == "proposed" for each in self.view_model.lessons.value or ())
        self.sections.set_title(self.lessons, f"Lessons ({proposed})" if proposed else "Lessons")
        self.leaderboard.refresh()
        self.lessons.refresh()

    def _open_run(self, run: int) -> None:
        def show_run() -> None:
            self.sections.show_page(self.runs)
            self.runs.show_attempts()

        self.view_model.open_run(run, show_run)

    def _edit(self, task: str, source: str) -> None:
        self.tasks.task_list.chosen.emit(task)
        self.sections.show_page(self.tasks)
        self.tasks.source.replace(source, trusted=False)

    def _submit(self) -> None:
        listing, draft = self._editor.listing, self._editor.draft
        assert listing and draft
        sandboxed = self._editor.confined
        if self.runs.may_measure():
            dialog = SubmitDialog(self, self.services, listing.task.name, draft.text)
            dialog.submitted.connect(partial(self._measure, sandboxed))
            dialog.open()

    def _measure(self, sandboxed: bool, run: ExperimentKey) -> None:
        self.runs.start(run, sandboxed=sandboxed)
        self.runs.show_attempts()
