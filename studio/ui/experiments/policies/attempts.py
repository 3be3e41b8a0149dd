"""A run's attempts, and all that is known of the chosen one."""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtWidgets import QWidget

from engine.sandbox.child import POLICY_FILE
from studio.experiments.policy.run_details import AttemptDetails
from studio.experiments.policy.wording import format_score
from studio.experiments.view_models.policies import PoliciesViewModel
from studio.ui.editor.diff_view import DiffView
from studio.ui.experiments.policies.episode import EpisodeView, PolicySource
from studio.ui.experiments.policies.labels import run_title
from studio.ui.experiments.policies.reader import PolicyReader
from studio.ui.experiments.transcript import transcript_tabs
from studio.ui.pages.sandbox_consent import may_run_unconfined
from studio.ui.services import Services
from studio.ui.widgets.basic import Card, Choice, column, offer_choices, push_button, row
from studio.ui.widgets.number_boxes import whole_box
from studio.ui.widgets.plain_text import PlainText
from studio.ui.widgets.table import Cell, Column, Row, Table
from studio.ui.widgets.tabs import Tab, offer_tab

_WIDTH = 250
_COLUMNS = (
    Column("#", 50, numeric=True),
    Column("Measured", 84, numeric=True, tip="The studio's own score, on seeds that the author never saw"),
    Column("Self-reported", numeric=True, tip="The author's own claim, which never counts"),
)


class AttemptsView(QWidget):
    """Lists a run's attempts. Until the user picks one, it shows the run's champion, or else its latest."""

    def __init__(self, services: Services, view_model: PoliciesViewModel, edit: Callable[[str, str], None]) -> None:
        super().__init__()
        self._view_model, self._picked = view_model, (0, 0)  # run and attempt
        self._open_in_editor = edit  # takes a task, and a policy for it
        self._shown: tuple[int, int] | None = None
        self.run, self.table = Choice("Run", _WIDTH), Table("Attempts", _COLUMNS, "No attempt has been finished.")
        self.reader = Tab(partial(PolicyReader, services.settings), lambda view: view.show_attempt(self._attempt))
        self.changes = Tab(partial(DiffView, services), self._show_changes)
        self.trials = Tab(partial(PlainText, "Trials"), self._show_trials)
        self.episode = EpisodeView(services, self._policy_to_play)
        self.call = whole_box(1, 1, 1, "")
        self.texts = transcript_tabs(view_model, self.call.value)
        tabs: dict[str, QWidget] = {"Policy": self.reader, "Changes": self.changes, "Episode": self.episode}
        self.detail = Card({**tabs, "Trials": self.trials, **self.texts})
        self.watch, self.edit = push_button("Watch it play", self._watch), push_button("Open in the editor", self._edit)
        self._lay_out()
        self.run.activated.connect(lambda index: view_model.choose_run(self.run.itemData(index)))
        self.table.picked.connect(self._pick)
        self.call.valueChanged.connect(lambda _: self._refresh_tabs())
        self.detail.stack.currentChanged.connect(lambda _: self._refresh_tabs())

    def refresh(self) -> None:
        run, attempts, attempt = self._view_model.run, self._attempts, self._attempt
        offer_choices(self.run, {each.id: run_title(each) for each in self._view_model.runs.value or ()})
        self.run.setCurrentIndex(self.run.findData(run.id) if run else -1)
        selected = attempts.index(attempt) if attempt else None
        self.table.fill(len(attempts), lambda index: self._row(attempts[index]), selected)
        listing = self._view_model.editor.listings.get(run.job) if run and attempt else None
        self.edit.setEnabled(bool(listing and not listing.task.unavailable))
        self.watch.setEnabled(bool(listing and not listing.why_unplayable))
        if run:
            key = self._view_model.key
            self.call.setMaximum(max(1, run.calls + (run.state == "running")))
            self.call.setSuffix(f" of {self.call.maximum()}")
            for tab in list[QWidget]((self.trials, *self.texts.values())):
                offer_tab(self.detail, tab, bool(key and key.table == "launches"))
        shown = (run.id, attempt.files.number) if run and attempt and listing else None
        if shown != self._shown:
            self._shown = shown
            self.episode.set_task(listing.task if listing and not listing.why_unplayable else None)
            self.call.setValue(attempt.files.call if attempt else 1)
        self._refresh_tabs()

    def _lay_out(self) -> None:
        self.call.setPrefix("Call ")
        self.call.setAccessibleName("Call")
        self.call.setToolTip("Type a number, or use the arrow keys or the wheel.")
        self.detail.setProperty("role", "")
        self.detail.corner.addWidget(self.call)
        self.detail.allow_short_titles()
        self.table.setMinimumWidth(210)
        side = column(self.run, self.table, self.watch, self.edit, margins=(0, 6, 0, 6), spacing=6)
        self.setLayout(row(side, self.detail, margins=(12, 0, 2, 0), spacing=8, grow=(1, 3)))

    @property
    def _attempts(self) -> Sequence[AttemptDetails]:
        return self._view_model.history.value or ()

    @property
    def _attempt(self) -> AttemptDetails | None:
        run = self._view_model.run
        if not run:
            return None
        wanted = self._picked[1] if self._picked[0] == run.id else run.best
        latest = self._attempts[-1] if self._attempts else None
        return next((each for each in self._attempts if each.files.number == wanted), latest)

    def _refresh_tabs(self) -> None:
        self.call.setVisible(self.detail.stack.currentWidget() in self.texts.values())
        for tab in self.detail.findChildren(Tab):
            tab.refresh()

    def _pick(self) -> None:
        if self._view_model.run and self.table.selected is not None:
            self._picked = self._view_model.run.id, self._attempts[self.table.selected].files.number
        self.refresh()

    def _row(self, attempt: AttemptDetails) -> Row:
        number, measured, run = attempt.files.number, attempt.measured, self._view_model.run
        champion = bool(run and run.best == number)
        colour = "accent" if champion else "text"
        score = Cell(format_score(measured.score), colour) if measured else Cell("Not yet", "muted")
        claim = Cell(format_score(attempt.self_score), "warning" if attempt.self_report == "over" else "muted")
        name = Cell(f"★ {number}", "accent") if champion else Cell(str(number), "muted")
        return name, Cell("Fault", "error") if measured and measured.fault else score, claim

    def _show_changes(self, view: DiffView) -> None:
        attempt = self._attempt
        before = [each.files for each in self._attempts if attempt and each.files.number < attempt.files.number]
        heading = f"Against attempt {before[-1].number}" if before else "The first attempt"
        old, new = before[-1].policy if before else "", {POLICY_FILE: attempt.files.policy} if attempt else None
        view.show_changes(heading, {POLICY_FILE: old}, new, "No attempt has been finished.")

    def _show_trials(self, view: PlainText) -> None:
        view.show_text(self._attempt.files.trials if self._attempt else "", "No trial was recorded.")

    def _policy_to_play(self) -> PolicySource | None:
        run, attempt, sandboxed = self._view_model.run, self._attempt, self._view_model.editor.confined
        if run and attempt and (sandboxed or may_run_unconfined(self, "policies", run.author)):
            return PolicySource(attempt.files.policy, sandboxed)
        return None

    def _watch(self) -> None:
        self.detail.show_page(self.episode)
        self.episode.watch()

    def _edit(self) -> None:
        if self._view_model.run and self._attempt:
            self._open_in_editor(self._view_model.run.job, self._attempt.files.policy)
