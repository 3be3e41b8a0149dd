"""The Tasks section: a task's brief beside the policy that a person writes for it."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QSizePolicy, QWidget

from engine.tasks.results import Fault
from engine.tasks.task import Episode
from studio.experiments.policy.editor_model import Evaluation, Writing
from studio.experiments.policy.task_list import Listing
from studio.ui.experiments.policies.episode import EpisodeView, Subject, pairings
from studio.ui.experiments.policies.evaluation import EvaluationCard
from studio.ui.experiments.policies.source import SourceCard
from studio.ui.experiments.policies.task_list import TaskList
from studio.ui.services import Services
from studio.ui.widgets.basic import Card, Choice, action, column, label, push_button, row, splitter
from studio.ui.widgets.markdown_view import MarkdownView

_QUICK, _QUICKEST = 30, 6  # episodes


class WritingView(QWidget):
    submit_asked = Signal()

    def __init__(self, services: Services, writing: Writing) -> None:
        super().__init__()
        self._writing = writing
        self._shown: Listing | None = None
        self.tasks, self.source, self.report = TaskList(), SourceCard(services, writing), EvaluationCard(writing)
        self.brief, self.episode = MarkdownView(margin=12), EpisodeView(services, self._subject)
        self.views = Card({"Brief": self.brief, "Episode": self.episode})
        self.name, self.about = label(role="title"), label(role="muted")
        self.obstacle = label(role="banner", wrap=True)
        self.extent = Choice("How many episodes to evaluate on", 160)
        self.evaluate = action(self, "&Evaluate", self._evaluate, "F5")
        self.stop = action(self, "S&top evaluating", writing.stop, "Shift+F5")
        self.watch = action(self, "&Watch an episode", self._watch, "F6")
        self.submit = action(self, "&Submit as an attempt…", self.submit_asked.emit)
        self.buttons = {
            self.submit: push_button("Submit…", self.submit.trigger),
            self.watch: push_button("Watch", self.watch.trigger),
            self.stop: push_button("Stop", self.stop.trigger),
            self.evaluate: push_button("Evaluate", self.evaluate.trigger, "primary"),
        }
        self._lay_out()
        self.tasks.chosen.connect(writing.choose)
        self.report.line_asked.connect(lambda line: self.source.editor.go_to_line(line))
        self.report.episode_asked.connect(self._watch)
        self.episode.faulted.connect(self._mark)
        writing.changed.connect(self.refresh)
        writing.evaluating.finished.connect(self._mark_evaluated)
        self.refresh()

    def refresh(self) -> None:
        listing, busy = self._writing.listing, self._writing.evaluating.busy
        playable = bool(listing and not listing.obstacle)
        for command, button in self.buttons.items():
            command.setEnabled(busy if command is self.stop else playable)
            button.setEnabled(command.isEnabled())
        self.buttons[self.stop].setVisible(busy)
        self.buttons[self.evaluate].setVisible(not busy)
        self.extent.setVisible(playable)
        self.obstacle.setVisible(bool(listing and listing.obstacle))
        self._work.setVisible(self._writing.draft is not None)
        self.source.refresh()
        if listing:
            self.report.refresh(listing.task)
            if listing is not self._shown:
                self._show_task(listing)

    def _lay_out(self) -> None:
        self.about.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.about.setIndent(6)
        self.obstacle.setMargin(12)
        self.obstacle.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        for command, button in self.buttons.items():
            button.setToolTip(command.toolTip())
        heading = row(self.name, self.about, self.extent, *self.buttons.values(), margins=(4, 0, 0, 0))
        heading.setStretch(1, 1)
        right = splitter("policies-views", Qt.Orientation.Vertical, {self.views: 420, self.report: 220})
        self._work = splitter("policies-work", Qt.Orientation.Horizontal, {self.source: 520, right: 480})
        side, main = QWidget(), QWidget()
        side.setProperty("role", "card")
        (whole := splitter("policies-tasks", Qt.Orientation.Horizontal, {side: 305, main: 955})).setStretchFactor(1, 1)
        self.setLayout(row(whole))
        # From the outside in, since Qt restyles all that is in a widget when its parent changes.
        side.setLayout(column(self.tasks, margins=(0, 0, 0, 6)))
        main.setLayout(body := column(heading, self.obstacle, self._work, spacing=6))
        body.setStretch(2, 1)
        body.addStretch(0)

    def _show_task(self, listing: Listing) -> None:
        self._shown, task = listing, listing.task
        self.tasks.fill(list(self._writing.listings.values()), task.name)
        self.name.setText(task.title)
        variant = "Our variant, so its scores do not compare with published ones"
        self.about.setText(variant if task.variant else f"{task.name} · {task.library}")
        self.obstacle.setText(f"This task cannot be played here. {listing.obstacle}")
        self.brief.show_markdown(listing.brief.removeprefix(f"# {task.title}\n"))
        self.views.show_page(self.brief)
        self.episode.offer(None if listing.obstacle else task)
        self.extent.clear()
        every = len(task.episodes("authoring"))
        # Whole seeds, so that every opponent and side weighs the same.
        quickest, quick = (min(count + -count % pairings(task), every) for count in (_QUICKEST, _QUICK))
        for count in sorted({quickest, quick, every}):
            self.extent.addItem(f"{'All' if count == every else 'First'} {count:,} episodes", count)
        self.extent.setCurrentIndex(self.extent.findData(quick))

    def _subject(self) -> Subject | None:
        sandboxed, draft = self.source.admit(), self._writing.draft
        return None if sandboxed is None or not draft else Subject(draft.text, sandboxed)

    def _evaluate(self) -> None:
        if subject := self._subject():
            self._writing.evaluate(self.extent.currentData(), sandboxed=subject.sandboxed)

    def _watch(self, episode: Episode | None = None) -> None:
        self.views.show_page(self.episode)
        self.episode.watch(episode)

    def _mark_evaluated(self, evaluation: Evaluation) -> None:
        if self._shown and self._shown.task.name == evaluation.measurement.task:
            self._mark(evaluation.source, evaluation.measurement.fault)
            if evaluation.measurement.fault:
                self.report.show_page(self.report.result)

    def _mark(self, source: str, fault: Fault | None) -> None:
        """Only while the text is as it ran, so the cursor never jumps away from someone who is typing."""
        if self._writing.draft and self._writing.draft.text == source:
            self.source.mark(fault)
