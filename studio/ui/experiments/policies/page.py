"""The Policies page: its four sections, and the ways from one to another."""

from collections.abc import Mapping, Sequence
from functools import partial

from PySide6.QtGui import QAction

from studio.experiments.policy.task_list import Listing, list_tasks
from studio.experiments.policy.view_model import PolicyDesk
from studio.experiments.queries import Key
from studio.ui import dialogs
from studio.ui.experiments.policies.leaderboard import LeaderboardView
from studio.ui.experiments.policies.lessons import LessonsView
from studio.ui.experiments.policies.runs import RunsSection
from studio.ui.experiments.policies.submit_dialog import SubmitDialog
from studio.ui.experiments.policies.tasks_section import WritingView
from studio.ui.pages.page import Page
from studio.ui.services import Services
from studio.ui.widgets.basic import Card, row
from studio.ui.widgets.tabs import Tab

_TASK, _FIRST_TASK = "policies/task", "hopper"
_NOT_KEPT = "Your policy could not be kept on disk. Save it to a file first, or it will be lost."


class PoliciesPage(Page):
    def __init__(self, services: Services) -> None:
        super().__init__()
        self.services, self.desk = services, PolicyDesk(services.games, services.post)
        self.submitting: SubmitDialog | None = None
        self.writing, self.runs = WritingView(services, self.desk.writing), RunsSection(services, self.desk)
        self.leaderboard = Tab(self._make_leaderboard, LeaderboardView.refresh)
        self.lessons = Tab(partial(LessonsView, self.desk), LessonsView.refresh)
        sections = {"Tasks": self.writing, "Runs": self.runs, "Leaderboard": self.leaderboard, "Lessons": self.lessons}
        self.sections = Card({})
        self.sections.setProperty("role", "")
        self.sections.body.setContentsMargins(0, 0, 0, 0)
        self.sections.body.setSpacing(6)
        self.setLayout(row(self.sections))
        for title, section in sections.items():
            self.sections.add_page(title, section)
        writing, source = self.writing, self.writing.source
        for command in (writing.evaluate, writing.watch, source.open):
            command.triggered.connect(lambda: self.sections.show_page(writing))
        writing.submit_asked.connect(self._submit)
        self.runs.edit_asked.connect(self._edit)
        self.runs.started.connect(partial(self.sections.show_page, self.runs))
        self.runs.new.setEnabled(False)
        self.desk.changed.connect(self._refresh)
        self.desk.chores.run_in_process(list_tasks, self._take_tasks, partial(dialogs.tell, self))

    def menus(self) -> Mapping[str, Sequence[QAction | None]]:
        writing, runs = self.writing, self.runs
        return {
            "&File": [writing.source.open, writing.source.save, None, runs.new, runs.edit_models, None, runs.export],
            "&Policy": [writing.evaluate, writing.stop, writing.watch, None, writing.submit],
            "&Launch": runs.orders,
        }

    def may_close(self) -> bool:
        kept = self.writing.source.keep() or bool(dialogs.ask(self, _NOT_KEPT, "Close anyway"))
        return kept and self.runs.may_close()

    def shut_down(self) -> None:
        self.runs.shut_down()

    def _take_tasks(self, listings: list[Listing]) -> None:
        self.desk.writing.listings = known = {each.task.name: each for each in listings}
        last = str(self.services.settings.value(_TASK, ""))
        self.desk.writing.choose(last if last in known else _FIRST_TASK)
        self.writing.tasks.chosen.connect(partial(self.services.settings.setValue, _TASK))
        self.runs.new.setEnabled(True)
        self.desk.changed.emit()

    def _refresh(self) -> None:
        proposed = sum(each.state == "proposed" for each in self.desk.lessons.value or ())
        self.sections.set_title(self.lessons, "Lessons" + f" ({proposed})" * bool(proposed))
        self.leaderboard.refresh()
        self.lessons.refresh()

    def _make_leaderboard(self) -> LeaderboardView:
        def show_run() -> None:
            self.sections.show_page(self.runs)
            self.runs.show_attempts()

        view = LeaderboardView(self.services, self.desk)
        view.run_asked.connect(lambda run: self.desk.open_run(run, show_run))
        return view

    def _edit(self, task: str, source: str) -> None:
        self.writing.tasks.chosen.emit(task)
        self.sections.show_page(self.writing)
        self.writing.source.replace(source, trusted=False)

    def _submit(self) -> None:
        listing, draft = self.desk.writing.listing, self.desk.writing.draft
        assert listing and draft
        if not (order := self.runs.measuring_order()):
            return
        self.submitting = SubmitDialog(self, self.desk.chores, self.services.settings, listing.task.name)
        self.submitting.submitted.connect(partial(self._measure, order))
        self.submitting.begin(draft.text)

    def _measure(self, order: str, run: Key) -> None:
        self.runs.start(run, order)
        self.runs.show_attempts()
