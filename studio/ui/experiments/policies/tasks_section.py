"""The Tasks section: a task's brief beside the policy that a person writes for it."""

from collections.abc import Callable

from PySide6.QtCore import QSettings, Qt
from PySide6.QtWidgets import QWidget

from engine.tasks.results import Fault
from engine.tasks.task import Episode
from studio.experiments.policy.task_list import Listing
from studio.experiments.view_models.policy_editor import Evaluation, PolicyEditorViewModel
from studio.ui.experiments.policies.episode import EpisodeView, pairings
from studio.ui.experiments.policies.evaluation import EvaluationCard
from studio.ui.experiments.policies.source import SourceCard
from studio.ui.experiments.policies.task_list import TaskList
from studio.ui.services import Services
from studio.ui.widgets.basic import Card, Choice, action, column, label, push_button, row, splitter
from studio.ui.widgets.markdown_view import MarkdownView

_QUICK, _QUICKEST = 30, 6  # episodes


class TasksSection(QWidget):
    def __init__(self, services: Services, view_model: PolicyEditorViewModel, submit: Callable[[], None]) -> None:
        super().__init__()
        self._view_model = view_model
        self._shown: Listing | None = None
        self.task_list, self.source = TaskList(), SourceCard(services, view_model)
        self.report = EvaluationCard(view_model, lambda line: self.source.editor.go_to_line(line), self._watch)
        self.brief, self.episode = MarkdownView(margin=12), EpisodeView(services, self.source.policy_to_play)
        self.brief.setAccessibleName("The task's brief")
        self.views = Card({"Brief": self.brief, "Episode": self.episode})
        self.name, self.about = label(role="title"), label(role="muted", shrink=True)
        self.why_unplayable = label(role="banner", wrap=True)
        self.extent = Choice("How many episodes to evaluate on", 160)
        self.evaluate = action(self, "&Evaluate", self._evaluate, "F5")
        self.stop = action(self, "S&top evaluating", view_model.stop, "Shift+F5")
        self.watch = action(self, "&Watch an episode", self._watch, "F6")
        self.submit = action(self, "&Submit as an attempt…", submit)
        self.buttons = {
            self.submit: push_button("Submit…", self.submit.trigger),
            self.watch: push_button("Watch", self.watch.trigger),
            self.stop: push_button("Stop", self.stop.trigger),
            self.evaluate: push_button("Evaluate", self.evaluate.trigger, "primary"),
        }
        self._lay_out(services.settings)
        self.task_list.chosen.connect(view_model.choose)
        self.episode.faulted.connect(self._mark)
        view_model.changed.connect(self.refresh)
        view_model.evaluated.connect(self._mark_evaluated)
        self.refresh()

    def refresh(self) -> None:
        listing, busy = self._view_model.listing, self._view_model.evaluation_job.running
        playable = bool(listing and not listing.why_unplayable)
        for command, button in self.buttons.items():
            command.setEnabled(busy if command is self.stop else playable)
            button.setEnabled(command.isEnabled())
        self.buttons[self.stop].setVisible(busy)
        self.buttons[self.evaluate].setVisible(not busy)
        self.extent.setVisible(playable)
        self.why_unplayable.setVisible(bool(listing and listing.why_unplayable))
        self._work.setVisible(self._view_model.draft is not None)
        self.source.refresh()
        if listing:
            self.report.refresh(listing.task)
            if listing is not self._shown:
                self._show_task(listing)

    def _lay_out(self, settings: QSettings) -> None:
        self.about.setIndent(6)
        self.why_unplayable.setMargin(12)
        self.why_unplayable.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        for command, button in self.buttons.items():
            button.setToolTip(command.toolTip())
        heading = row(self.name, self.about, self.extent, *self.buttons.values(), margins=(4, 0, 0, 0), grow=self.about)
        right = splitter(settings, "policies-views", Qt.Orientation.Vertical, {self.views: 420, self.report: 220})
        self._work = splitter(settings, "policies-work", Qt.Orientation.Horizontal, {self.source: 520, right: 480})
        side, main = QWidget(), QWidget()
        side.setProperty("role", "card")
        whole = splitter(settings, "policies-tasks", Qt.Orientation.Horizontal, {side: 305, main: 955})
        whole.setStretchFactor(1, 1)
        self.setLayout(row(whole))
        # From the outside in, since Qt restyles all that is in a widget when its parent changes.
        side.setLayout(column(self.task_list, margins=(0, 0, 0, 6)))
        body = column(heading, self.why_unplayable, self._work, spacing=6, grow=self._work)
        main.setLayout(body)
        body.addStretch(0)

    def _show_task(self, listing: Listing) -> None:
        self._shown, task = listing, listing.task
        self.task_list.fill(list(self._view_model.listings.values()), task.name)
        self.name.setText(task.title)
        variant = "Our variant, so its scores do not compare with published ones"
        self.about.setText(variant if task.variant else f"{task.name} · {task.library}")
        self.why_unplayable.setText(f"This task cannot be played here. {listing.why_unplayable}")
        self.brief.show_markdown(listing.brief.removeprefix(f"# {task.title}\n"))
        self.views.show_page(self.brief)
        self.episode.set_task(None if listing.why_unplayable else task)
        self.extent.clear()
        every = len(task.episodes("authoring"))
        # Whole seeds, so that every opponent and side weighs the same.
        quickest, quick = (min(count + -count % pairings(task), every) for count in (_QUICKEST, _QUICK))
        for count in sorted({quickest, quick, every}):
            self.extent.addItem(f"{'All' if count == every else 'First'} {count:,} episodes", count)
        self.extent.setCurrentIndex(self.extent.findData(quick))

    def _evaluate(self) -> None:
        if policy := self.source.policy_to_play():
            self._view_model.evaluate(self.extent.currentData(), sandboxed=policy.sandboxed)

    def _watch(self, episode: Episode | None = None) -> None:
        self.views.show_page(self.episode)
        self.episode.watch(episode)

    def _mark_evaluated(self, evaluation: Evaluation) -> None:
        if self._shown and self._shown.task.name == evaluation.measurement.task:
            self._mark(evaluation.source, evaluation.measurement.fault)
            if evaluation.measurement.fault:
                self.report.show_page(self.report.result)

    def _mark(self, source: str, fault: Fault | None) -> None:
        """Marks a fault, but only if the text is as it ran, so the cursor never jumps while someone types."""
        if self._view_model.draft and self._view_model.draft.text == source:
            self.source.mark(fault)
