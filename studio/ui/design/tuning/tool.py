"""Adds the Tune tab, and the commands that start a tuning and accept its result, to the Design page."""

from dataclasses import dataclass, replace
from functools import partial

from PySide6.QtWidgets import QWidget

from engine.bot import Bot
from studio.background.streaming_job import JobState
from studio.background.task import Task
from studio.bots.editing.document import Document, texts_of
from studio.bots.editing.preview import Preview
from studio.bots.tuning.editor_checks import marked_numbers
from studio.bots.tuning.job import TuningJob
from studio.bots.tuning.merge import Proposal, propose
from studio.bots.tuning.plan import MAX_MINUTES, Effect, Progress, TuneResult, Tuning
from studio.ui import dialogs
from studio.ui.design.editing.editors import Editors
from studio.ui.design.tool import Tool
from studio.ui.design.tuning.mark_actions import MarkActions
from studio.ui.design.tuning.review_dialog import ReviewDialog
from studio.ui.design.tuning.setup_dialog import Choices, SetupDialog
from studio.ui.design.tuning.tab import TuningTab
from studio.ui.pages.run_panel import RunPanel, RunStatus
from studio.ui.pages.sandbox_consent import SandboxConsent
from studio.ui.services import Services
from studio.ui.widgets.basic import Card, action

_MAX_CLOSING_SECONDS = 1
_STILL_RUNNING = "{} is still being tuned. Finished games are kept, and the same tuning carries on from them."
_STOPPED = "Stopped. Finished games are kept, so Resume carries on from here."


@dataclass
class _Run:
    """One bot's latest tuning."""

    document: Document
    plan: Tuning
    cluster: str
    job: TuningJob
    progress: Progress | None = None
    accepted: Bot | None = None  # the text just after its values were accepted


class TuningTool(Tool):
    """Runs one tuning at a time, and keeps each open bot's latest result."""

    def __init__(self, parent: QWidget, services: Services, editors: Editors, reports: Card) -> None:
        super().__init__(parent, services)
        self._reports, self._consent = reports, SandboxConsent(parent, self._workspace)
        self._runs: dict[Document, _Run] = {}
        self._marked: tuple[Effect, ...] = ()
        self._listing = Task(services.checks, services.post, self._announce, latest_wins=True)
        self._dialog_work = Task(services.checks, services.post, partial(dialogs.tell, parent), latest_wins=True)
        self.marks = marks = MarkActions(parent, services, editors)
        self.tune = action(parent, "T&une…", self._set_up, "F9", "tune-variant")
        self.review = action(parent, "Review the tuned &values…", self._review)
        self.longer = action(parent, "Search twice as lon&g", self._search_longer)
        self._pause = action(parent, "Pause or resume the tuning", self._toggle_pause)
        self._cancel = action(parent, "Cancel the tuning", self._stop)
        buttons = {"Mark": marks.mark, "Suggest": marks.suggest, "Tune…": self.tune}
        buttons |= {"Search longer": self.longer, "Review changes…": self.review}
        self.tab = TuningTab(services, buttons, RunPanel(self._toggle_pause, self._toggle_pause, self._cancel.trigger))
        self.tab.buttons["Review changes…"].setProperty("role", "primary")
        reports.add_page("Tune", self.tab)
        self.menus = {
            "&Edit": [marks.mark, marks.suggest],
            "&Test": [self.tune, self._pause, self._cancel, self.longer, self.review],
        }
        self.tab.shown.connect(self._list_marks)
        self.tab.number_chosen.connect(lambda file, line: editors.open_at(self._shown_document, file, line))
        self._workspace.switched.connect(self._switch)
        self._show()

    @property
    def run(self) -> _Run | None:
        """The tuning that is running, whichever bot's it is, or else the open bot's latest."""
        running = next((run for run in self._runs.values() if run.job.running), None)
        return running or (self._runs.get(self._document) if self._workspace.current else None)

    def set_preview(self, _preview: Preview) -> None:
        if self.tab.isVisible():
            self._list_marks()

    def start(self, document: Document, plan: Tuning, cluster: str = "") -> None:
        self._runs[document] = run = _Run(document, plan, cluster, TuningJob(self._services.post))
        run.job.received.connect(partial(self._take_progress, run))
        run.job.state_changed.connect(self._show)
        run.job.ended.connect(partial(self._announce_result, run))
        run.job.tune(plan, cluster)
        self._reports.show_page(self.tab)

    def running_work(self) -> list[str]:
        return [_STILL_RUNNING.format(run.document.entry.name) for run in self._runs.values() if run.job.running]

    def shut_down(self) -> None:
        for run in self._runs.values():
            run.job.close(_MAX_CLOSING_SECONDS)

    @property
    def _shown_document(self) -> Document:
        return self.run.document if self.run else self._document

    def _switch(self, _document: Document) -> None:
        self._listing.cancel()
        self._take_marks(())

    def _list_marks(self) -> None:
        if self._workspace.current:
            self._listing.run(partial(marked_numbers, self._document.bot), self._take_marks)

    def _take_marks(self, marked: tuple[Effect, ...]) -> None:
        self._marked = marked
        self._show()

    def _take_progress(self, run: _Run, progress: Progress) -> None:
        run.progress = progress
        self._show()

    def _announce_result(self, run: _Run) -> None:
        if run.job.result:
            self._announce(f"{run.document.entry.name}  ·  {run.job.result.summary}")

    def _show(self) -> None:
        run = self.run
        running, result = bool(run and run.job.running), run.job.result if run else None
        stopped = bool(run and run.job.state is JobState.STOPPED)
        self.tune.setEnabled(not running)
        self._pause.setEnabled(running or stopped)
        self._cancel.setEnabled(running)
        self.longer.setEnabled(bool(result and not result.improved))
        self.review.setEnabled(
            bool(run and result and result.candidate != result.original and run.accepted != run.document.bot)
        )
        status = RunStatus(can_resume=stopped, problem=run.job.failure if run else "")
        if run and running:
            progress = run.progress or Progress("searching", "Checking against the rules…", 0, self._marked)
            paused = "Paused. " if run.job.state is JobState.PAUSED else ""
            self.tab.show_summary(f"{run.document.entry.name}  ·  {paused}{progress.summary}")
            self.tab.show_numbers(progress.effects)
            status = RunStatus(job=run.job.state, progress=(round(1000 * progress.share), 1000))
        elif run and result:
            self._show_result(run, result)
        else:
            self.tab.show_summary(_STOPPED if stopped else "")
            self.tab.show_numbers(self._marked)
        self.tab.panel.show_status(status)

    def _show_result(self, run: _Run, result: TuneResult) -> None:
        """Shows the chart for as long as the bot has the marks that it is about."""
        accepted = "Accepted. " if run.accepted == run.document.bot else ""
        self.tab.show_summary(accepted + result.summary, "good" if result.improved else "neutral")
        if self._marked and _ranges(self._marked) != _ranges(result.effects):
            self.tab.show_numbers(self._marked)
        else:
            self.tab.show_chart(result.effects)

    def _set_up(self) -> None:
        document = self._document

        def ask(marked: tuple[Effect, ...]) -> None:
            entries = [entry for entry in self._workspace.entries() if entry != document.entry]
            dialog = SetupDialog(self._parent, self._services.settings, entries, len(marked))
            dialog.chosen.connect(partial(self._start_chosen, document))
            dialog.open()

        self._dialog_work.run(partial(marked_numbers, document.bot), ask)

    def _start_chosen(self, document: Document, choices: Choices) -> None:
        with dialogs.reporting(self._parent):
            others = [self._workspace.document(entry) for entry in choices.opponents]
            if settings := self._consent.admit([document, *others]):
                opponents = tuple(other.opponent for other in others)
                plan = Tuning(document.bot, opponents, choices.minutes, max_t=choices.max_t, settings=settings)
                self.start(document, plan, choices.cluster)

    def _toggle_pause(self) -> None:
        if not (run := self.run):
            return
        if run.job.state is JobState.RUNNING:
            run.job.pause()
        elif run.job.running:
            run.job.resume()
        else:
            self.start(run.document, run.plan, run.cluster)

    def _stop(self) -> None:
        if run := self.run:
            run.job.stop()

    def _search_longer(self) -> None:
        if run := self.run:
            self.start(run.document, replace(run.plan, minutes=min(2 * run.plan.minutes, MAX_MINUTES)), run.cluster)

    def _review(self) -> None:
        run = self.run
        if not (run and (result := run.job.result)):
            return

        def ask(proposal: Proposal) -> None:
            if proposal.after == proposal.before:
                return dialogs.tell(self._parent, "The text already has the tuned values.")
            dialog = ReviewDialog(self._parent, result, proposal)
            dialog.accepted.connect(partial(self._accept, run, proposal))
            dialog.open()

        self._dialog_work.run(partial(propose, result.original, result.candidate, run.document.bot), ask)

    def _accept(self, run: _Run, proposal: Proposal) -> None:
        if run.document.bot != proposal.before:  # Another program has changed a file since the diff was made.
            return self._review()
        run.document.edit_together(texts_of(proposal.after))
        run.accepted = proposal.after
        self._show()
        self._announce("The tuned values are in the text. One Undo takes them back.")


def _ranges(effects: tuple[Effect, ...]) -> list[tuple[float, float]]:
    return sorted((effect.low, effect.high) for effect in effects)
