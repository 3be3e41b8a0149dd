"""Creating a tournament, or adding bots and seeds to one."""

from dataclasses import replace
from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QCheckBox, QDialog, QLineEdit, QWidget

from engine.errors import InputError
from engine.match.game import Settings
from engine.rules import GAME
from engine.sandbox.forked import kernel_sandbox_available
from studio.background.chores import Chores
from studio.background.workers import usable_cores
from studio.bots.editing.library import Entry
from studio.store.database import Store
from studio.tournaments.disk_estimate import estimate_entry
from studio.tournaments.entry import enter
from studio.tournaments.formats import DESCRIPTIONS, Format
from studio.tournaments.records import Terms, Tournament, find_tournament
from studio.tournaments.run_job import Venue
from studio.tournaments.snapshot import Snapshot
from studio.ui import dialogs
from studio.ui.tournaments.field import FieldEditor
from studio.ui.widgets.basic import STRETCH, Choice, column, form, label, push_button, row
from studio.ui.widgets.number_boxes import decimal_box, whole_box

_NO_SANDBOX = (
    "This tournament's controllers run without the kernel sandbox, so their code has full access to your files and "
    "network.\n\nGo on only if you trust every entrant's author."
)
_WIDTH = 230


def may_run_code(parent: QWidget, settings: Settings) -> bool:
    return settings.sandboxed or bool(dialogs.ask(parent, _NO_SANDBOX, "Run without a sandbox"))


class SetupDialog(QDialog):
    entered = Signal(object, object)  # the Tournament, and the Venue to start it at

    def __init__(
        self, parent: QWidget, chores: Chores, library: list[Entry], venue: Venue, existing: Snapshot | None = None
    ) -> None:
        super().__init__(parent)
        self._chores, self._existing, self._entering, self._asked = chores, existing, False, 0
        terms = (
            existing.tournament.terms if existing else Terms(settings=Settings(sandboxed=kernel_sandbox_available()))
        )
        self._terms, limits = terms, terms.settings.limits
        self.field = FieldEditor(chores, library, existing.entrants if existing else [])
        self.name = QLineEdit(existing.tournament.name if existing else "", placeholderText="Spring Cup", maxLength=80)
        self.format, self._description = Choice("Format", _WIDTH), label(role="muted", wrap=True)
        self.format.addItems([format_title(kind) for kind in Format])
        self.format.setCurrentIndex(list(Format).index(terms.format))
        self.seeds = whole_box(terms.seeds, terms.seeds if existing else 1, 10_000, " a pair, in both colours")
        self.seconds = decimal_box(terms.max_t * GAME.control_dt, GAME.max_seconds, " s, then a draw")
        self.call_limit = decimal_box(limits.call_cpu_seconds, 86_400, " CPU s a call")
        self.game_limit = decimal_box(limits.game_cpu_seconds, 864_000, " CPU s a game")
        self.memory_limit = whole_box(limits.memory_bytes >> 20, 16, 2**30, " MiB of memory")
        self.workers = whole_box(venue.workers or usable_cores(), 1, 4096, " on this computer")
        self.cluster = QLineEdit(venue.cluster, placeholderText="A Dask scheduler's address")
        self.recordings = QCheckBox("Keep recordings")
        self.recordings.setChecked(terms.keep_recordings)
        self.recordings.setToolTip("A game without one is simulated again when you watch it.")
        self.estimate, self.start = label(role="muted", wrap=True), push_button("Start", self._enter)
        for fixed in (self.name, self.format, self.seconds, self.call_limit, self.game_limit, self.memory_limit):
            fixed.setEnabled(not existing)
        self.setWindowTitle("Add bots or seeds" if existing else "New tournament")
        self._lay_out()
        self.format.currentIndexChanged.connect(self._choose_format)
        changes = self.field.changed, self.seeds.valueChanged, self.seconds.valueChanged, self.recordings.toggled
        for change in (*changes, self.name.textChanged, self.cluster.textChanged):
            change.connect(lambda *_: self._review())
        self._choose_format()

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
        kind, max_t = list(Format)[self.format.currentIndex()], round(self.seconds.value() / GAME.control_dt)
        return replace(terms, format=kind, max_t=max_t, settings=replace(terms.settings, limits=limits))

    def _lay_out(self) -> None:
        self._description.setFixedSize(_WIDTH, 3 * self.fontMetrics().lineSpacing() + 4)
        self._description.setAlignment(Qt.AlignmentFlag.AlignTop)
        rows = (
            ("Name", self.name),
            ("Format", self.format),
            ("", self._description),
            ("Seeds", self.seeds),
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
        (body := row(form(*rows), self.field, spacing=20)).setStretch(1, 1)
        (foot := row(self.estimate, STRETCH, push_button("Cancel", self.reject), self.start)).setStretch(0, 100)
        self.setLayout(column(body, foot, margins=(18, 18, 18, 14), spacing=14))
        self.resize(1000, 520)
        self.start.setDefault(True)
        self.name.setFocus()

    def _choose_format(self) -> None:
        self._description.setText(DESCRIPTIONS[self.terms.format])
        self.field.set_gauntlet(self.terms.format is Format.GAUNTLET)

    def _review(self) -> None:
        field, existing = self.field, self._existing
        enough = len(field.submissions) >= 2 or existing is not None
        self.workers.setEnabled(not self.cluster.text().strip())
        self.start.setEnabled(enough and bool(self.name.text().strip()) and not (field.reading or self._entering))
        self._asked += 1
        if field.reading or not enough:
            self.estimate.setText("Reading the bots…" if field.reading else "Add at least two bots.")
            return
        estimate = partial(
            estimate_entry,
            terms=self.terms,
            submissions=list(field.submissions),
            challengers=len(field.challengers),
            existing=existing.tournament if existing else None,
        )
        show = partial(self._show_estimate, self._asked)
        self._chores.run(estimate, show, show)

    def _show_estimate(self, asked: int, estimate: object) -> None:
        if asked == self._asked:
            self.estimate.setText(str(estimate) + ("" if self.name.text().strip() else " Give it a name to start."))

    def _enter(self) -> None:
        name, terms, is_new = self.name.text().strip(), self.terms, self._existing is None
        submissions, challengers = list(self.field.submissions), self.field.challengers

        def work(store: Store) -> Tournament:
            if is_new and find_tournament(store, name):
                raise InputError(f"There is already a tournament named '{name}'. Choose another name.")
            return enter(store, name, terms, submissions, challengers)

        if may_run_code(self, terms.settings):
            self._set_entering(True)
            self._chores.run(work, self._finish, self._refuse)

    def _set_entering(self, entering: bool) -> None:
        self._entering = entering
        self._review()

    def _refuse(self, message: str) -> None:
        self._set_entering(False)
        dialogs.tell(self, message)

    def _finish(self, tournament: Tournament) -> None:
        """If the user cancelled meanwhile, it is stored but not started."""
        if self.isVisible():
            self.accept()
            self.entered.emit(tournament, Venue(self.workers.value(), self.cluster.text().strip()))


def format_title(kind: Format) -> str:
    return kind.replace("-", " ").capitalize()
