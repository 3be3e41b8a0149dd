"""The dialog that creates a tournament, a copy or a next round, or adds bots and seeds to one."""

from dataclasses import replace
from functools import partial
from typing import Literal, NamedTuple

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QCheckBox, QLineEdit, QPushButton, QWidget

from engine.bot import Bot
from engine.match.inputs import Settings
from engine.rules import GAME
from engine.sandbox.forked import kernel_sandbox_available
from studio.background.task import Task
from studio.background.workers import usable_cores
from studio.bots.trust import needs_sandbox
from studio.store.database import Store, with_store
from studio.tournaments.entry import MAX_ENTRANTS, enter_roster, roster_of
from studio.tournaments.estimate import Estimate, Field, estimate_work, field_of
from studio.tournaments.formats import FORMATS
from studio.tournaments.pace import Pace, measure_pace
from studio.tournaments.records import MAX_FIRST_SEED, Terms, Tournament, draw_seed, require_unused_name
from studio.tournaments.roster.review import bots_of, doubt_about_groups, groups_in_words, has_groups
from studio.tournaments.run_job import PoolChoice
from studio.ui import dialogs
from studio.ui.pages.sandbox_consent import may_run_entrants
from studio.ui.services import Services
from studio.ui.tournaments.entrant_picker import EntrantPicker
from studio.ui.widgets.basic import (
    STRETCH,
    Choice,
    column,
    form,
    label,
    offer_choices,
    panel,
    push_button,
    row,
    scrolling,
)
from studio.ui.widgets.number_boxes import decimal_box, whole_box
from studio.util.formatting import listed

_WIDTH = 230
_MOST_GROUPS_SHOWN = 25
_TITLES = {"new": "New tournament", "extend": "Add bots or seeds", "duplicate": "Duplicate", "next round": "Next round"}


class Basis(NamedTuple):
    """The tournament that the dialog starts from, and what it takes of it."""

    purpose: Literal["new", "extend", "duplicate", "next round"]  # "new" takes only its settings, if there is one
    tournament: Tournament | None = None
    name: str = ""  # to suggest


class SetupDialog(dialogs.Dialog):
    """If it is cancelled while the bots are being entered, the tournament is stored but not started."""

    entered = Signal(object, object)  # the Tournament, and the PoolChoice to play it on

    def __init__(self, parent: QWidget, services: Services, where: PoolChoice, basis: Basis) -> None:
        super().__init__(parent, _TITLES[basis.purpose])
        self._existing = existing = basis.tournament if basis.purpose == "extend" else None
        self._after = basis.tournament if basis.purpose == "next round" else None
        self._pace: Pace | None = None
        self._timed: list[Bot | str] = []  # the bots that `_pace` is, or will be, of
        threads = services.executors.threads
        self._entering = self.own(Task(threads, services.post, partial(dialogs.tell, self)))
        self._reading = self.own(Task(threads, services.post, partial(dialogs.tell, self)))
        comparing = self.own(Task(threads, services.post, partial(dialogs.tell, self), latest_wins=True))
        self._timing = self.own(
            Task(services.executors.processes, services.post, services.announced.emit, latest_wins=True)
        )
        # Owned last, since cancelling the others asks for another estimate.
        self._estimating = self.own(Task(threads, services.post, self._show_estimate, latest_wins=True))
        terms = basis.tournament.terms if basis.tournament else Terms()
        if not existing:  # Running unconfined is never inherited.
            terms = replace(terms, settings=Settings(terms.settings.limits, kernel_sandbox_available()))
        self._terms = terms
        limits = terms.settings.limits
        library = services.workspace.library.entries()
        self.picker = EntrantPicker(self._reading, comparing, services.executors.processes, library)
        self.name = QLineEdit(existing.name if existing else basis.name, placeholderText="Spring Cup", maxLength=80)
        self.format = Choice("Format", _WIDTH)
        offer_choices(self.format, {name: each.title for name, each in FORMATS.items()})
        self.format.setCurrentIndex(self.format.findData(terms.format))
        self._description = label(role="muted", wrap=True)
        self.seeds = whole_box(terms.seeds, terms.seeds if existing else 1, 10_000, " a pair, in both colours")
        self.first_seed = whole_box(terms.first_seed, 0, MAX_FIRST_SEED, "")
        self.first_seed.setAccessibleName("First seed")
        self.draw = push_button("Draw", lambda: self.first_seed.setValue(draw_seed()))
        self.draw.setToolTip("Take a random first seed, which no entrant can have practised on.")
        self._seed_row = panel(row(self.first_seed, self.draw, grow=self.first_seed))
        self.seconds = decimal_box(terms.max_t * GAME.control_dt, GAME.max_seconds, " s, then a draw")
        self.call_limit = decimal_box(limits.call_cpu_seconds, 86_400, " CPU s a call")
        self.game_limit = decimal_box(limits.game_cpu_seconds, 864_000, " CPU s a game")
        self.memory_limit = whole_box(limits.memory_bytes >> 20, 16, 2**30, " MiB of memory")
        self.workers = whole_box(where.workers or usable_cores(), 1, 4096, " on this computer")
        self.cluster = QLineEdit(where.cluster, placeholderText="A Dask scheduler's address")
        self.recordings = QCheckBox("Keep recordings")
        self.recordings.setChecked(terms.keep_recordings)
        self.recordings.setToolTip("A game without one is simulated again when you watch it.")
        self.estimate = label(role="muted", wrap=True)
        self.start = push_button("Start", self._enter)
        limit_boxes = self.call_limit, self.game_limit, self.memory_limit
        for fixed in (self.name, self.format, self._seed_row, self.seconds, *limit_boxes):
            fixed.setEnabled(not existing)
        self._lay_out()
        self.format.currentIndexChanged.connect(self._choose_format)
        changes = self.picker.changed, self.seeds.valueChanged, self.seconds.valueChanged, self.recordings.toggled
        numbers = (box.valueChanged for box in (self.first_seed, self.workers, *limit_boxes))
        for change in (*changes, *numbers, self.name.textChanged, self.cluster.textChanged):
            change.connect(lambda *_: self._review())
        self._entering.changed.connect(self._review)
        self._choose_format()
        if basis.purpose != "new":
            self._reading.run(partial(with_store, roster_of, basis.tournament), self.picker.compare_with)

    @property
    def terms(self) -> Terms:
        terms = replace(self._terms, seeds=self.seeds.value(), keep_recordings=self.recordings.isChecked())
        if self._existing:
            return terms
        limits = replace(
            terms.settings.limits,
            call_cpu_seconds=self.call_limit.value(),
            game_cpu_seconds=self.game_limit.value(),
            memory_bytes=self.memory_limit.value() << 20,
        )
        terms = replace(terms, format=self.format.currentData(), max_t=round(self.seconds.value() / GAME.control_dt))
        return replace(terms, first_seed=self.first_seed.value(), settings=replace(terms.settings, limits=limits))

    def _lay_out(self) -> None:
        self._description.setFixedSize(_WIDTH, 3 * self.fontMetrics().lineSpacing() + 4)
        self._description.setAlignment(Qt.AlignmentFlag.AlignTop)
        rows = (
            ("Name", self.name),
            ("Format", self.format),
            ("", self._description),
            ("Seeds", self.seeds),
            ("First seed", self._seed_row),
            ("Length", self.seconds),
            ("Controllers", self.call_limit),
            ("", self.game_limit),
            ("", self.memory_limit),
            ("Workers", self.workers),
            ("Or a cluster", self.cluster),
            ("", self.recordings),
        )
        for _, control in rows:
            control.setFixedWidth(_WIDTH)
        body = row(scrolling(form(*rows)), self.picker, spacing=8, grow=self.picker)
        foot = row(self.estimate, STRETCH, push_button("Cancel", self.reject), self.start, grow=(100,))
        self.setLayout(column(body, foot, margins=(18, 18, 18, 14), spacing=14))
        self.resize(1220, 660)
        for button in self.findChildren(QPushButton):  # Or Enter could press Cancel, and lose the roster.
            button.setAutoDefault(False)
        self.start.setDefault(True)
        self.name.setFocus()

    def _choose_format(self) -> None:
        chosen = FORMATS[self.format.currentData()]
        self._description.setText(chosen.description)
        self.picker.offer(challengers=chosen.has_challengers, groups=has_groups(chosen))

    def _review(self) -> None:
        """Enables Start if all is ready, and estimates the games, disk space and time again."""
        picker, obstacle = self.picker, self._obstacle()
        self.workers.setEnabled(not self.cluster.text().strip())
        self.start.setEnabled(bool(self.name.text().strip()) and not (obstacle or self._entering.busy))
        picker.setEnabled(not self._entering.busy)
        if obstacle:
            self._estimating.cancel()
            self.estimate.setText(obstacle)
            return
        field = field_of(picker.roster, picker.challengers)
        self._estimating.run(partial(with_store, estimate_work, self.terms, self._existing, field), self._show_estimate)
        if field.sample != self._timed:
            self._timed = field.sample
            self._timing.run(partial(with_store, _measure_pace, field, self._terms.settings), self._take_pace)

    def _take_pace(self, pace: Pace | None) -> None:
        self._pace = pace
        self._review()

    def _obstacle(self) -> str:
        """Why the roster cannot be entered yet, or ""."""
        playing = sum(each.plays for each in self.picker.review.rows)
        if self._reading.busy:
            return "Reading…"
        if questions := self.picker.questions:
            return f"Before you start, decide on {listed(questions, 3)}."
        if playing > MAX_ENTRANTS:
            return f"A tournament takes up to {MAX_ENTRANTS:,} entrants. Pick some by model or harness."
        return "Add at least two bots." if playing < 2 else ""

    def _show_estimate(self, estimate: Estimate | str) -> None:
        sentences = [str(estimate)]
        if isinstance(estimate, Estimate) and self._pace and not self.cluster.text().strip():
            sentences.append(estimate.time_in_words(self._pace, min(self.workers.value(), usable_cores())))
        if not self.name.text().strip():
            sentences.append("Give it a name to start.")
        self.estimate.setText(" ".join(sentences))

    def _enter(self) -> None:
        name = self.name.text().strip()
        terms = self.terms
        roster, challengers = self.picker.roster, self.picker.challengers

        def work(store: Store) -> Tournament:
            if not self._existing:
                require_unused_name(store, name)
            return enter_roster(store, name, terms, roster, challengers, self._after)

        sent, _ = bots_of(roster)
        is_trusted = not (roster.entrants or needs_sandbox(sent))
        if self._confirm_groups() and (is_trusted or may_run_entrants(self, terms.settings)):
            self._entering.run(partial(with_store, work), self._finish)

    def _confirm_groups(self) -> bool:
        """Shows the groups and their sizes, if the format has groups and they are new or have changed."""
        roster = self.picker.roster
        playing = [each for each in roster.rows if each.plays]
        is_known = self._existing and all(each.entrant and each.entrant.group == each.group for each in playing)
        if is_known or not has_groups(FORMATS[self.terms.format]):
            return True
        groups = groups_in_words(roster)
        if groups[_MOST_GROUPS_SHOWN:]:
            groups[_MOST_GROUPS_SHOWN:] = [f"and {len(groups) - _MOST_GROUPS_SHOWN:,} more"]
        doubt = "" if roster.grouping else doubt_about_groups(roster)
        text = "\n\n".join(filter(None, ("Start with these groups?", "\n".join(groups), doubt)))
        return dialogs.ask(self, text, "Start", default="Cancel" if doubt else "Start") is not None

    def _finish(self, tournament: Tournament) -> None:
        self.accept()
        self.entered.emit(tournament, PoolChoice(self.workers.value(), self.cluster.text().strip()))


def _measure_pace(store: Store, field: Field, settings: Settings) -> Pace | None:
    return measure_pace(field.sample_bots(store), settings)
