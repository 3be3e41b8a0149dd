"""Help › Check and repair: the checks of `arena doctor`, the repair, and the list of backups."""

from collections.abc import Callable
from functools import partial
from pkgutil import resolve_name
from typing import Any, Protocol

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QGridLayout, QLabel, QProgressBar, QScrollArea, QWidget

from studio.background.task import Task
from studio.doctor.checks import Verdict, run_checks
from studio.store.backups.catalogue import Backup, list_backups
from studio.store.errors import REPAIR_ADVICE
from studio.store.files import database_path
from studio.ui import dialogs, theme
from studio.ui.dialogs import Dialog
from studio.ui.services import Services
from studio.ui.widgets.basic import STRETCH, Card, column, label, panel, push_button, row
from studio.ui.widgets.table import Column, Row, Table
from studio.util.formatting import megabytes

_ICONS = {
    "ok": ("check-circle-outline", "good"),
    "absent": ("minus-circle-outline", "muted"),
    "warning": ("alert-outline", "warning"),
    "failed": ("close-circle-outline", "error"),
}
# The checks load MuJoCo and much else, so only their processes import them.
_GROUPS = ("studio.doctor.storage:STORAGE_CHECKS", "studio.doctor.machine:MACHINE_CHECKS")
_REPAIR = "A repair rescues all that can be read, and keeps the original."
_ABOUT_BACKUPS = (
    "A backup is made soon after each change, and before each upgrade. It has every game, ruling and run, without the "
    "recordings that can be made again."
)


class ReplaceDatabase(Protocol):
    """Runs work that needs the database to itself, and reopens the window with the message that it returns."""

    def __call__(self, work: Callable[[], object], failed: Callable[[str], object]) -> bool:
        """Returns whether the work has begun."""


class DoctorDialog(Dialog):
    """Shows what the checks find and what backups there are, and offers to repair or restore the database."""

    def __init__(self, parent: QWidget, services: Services, replace_database: ReplaceDatabase) -> None:
        super().__init__(parent, "Check and repair")
        self._replace_database, self._busy = replace_database, False
        self._checking = self.own(Task(services.executors.processes, services.post, self._show_failure))
        self._listing = self.own(Task(services.executors.threads, services.post, self._show_failure))
        self._found: dict[str, dict[str, Verdict]] = {}
        self._backups: list[Backup] = []
        self.status, self._progress = label(wrap=True), QProgressBar(maximum=0, textVisible=False)
        self._progress.setFixedSize(90, 6)
        self._checks = QScrollArea(widgetResizable=True)
        self._checks.setAccessibleName("Checks")
        self._checks.setFrameShape(QScrollArea.Shape.NoFrame)
        columns = [Column("Backup", 80), Column("Made"), Column("Occasion"), Column("Size", 110, numeric=True)]
        self.backups = Table("Backups", columns, "There are no backups yet.")
        self.repair = push_button("Repair the database", self._repair, "primary", _REPAIR)
        self.back_up = push_button("Back up now", self._back_up)
        self.restore = push_button("Restore…", self._restore)
        self._close = push_button("Close", self.accept)
        for button in (self.repair, self.back_up, self.restore, self._close):
            button.setAutoDefault(False)
        about = label(_ABOUT_BACKUPS, "muted", wrap=True)
        actions = row(about, self.back_up, self.restore, grow=about)
        backups = panel(column(self.backups, actions, margins=(10, 4, 10, 6), spacing=8))
        self.tabs = Card({"Checks": self._checks, "Backups": backups})
        foot = row(self._progress, self.status, self.repair, self._close, spacing=10, grow=self.status)
        self.setLayout(column(self.tabs, foot, margins=(14, 14, 14, 12), spacing=10, grow=self.tabs))
        self.resize(860, 560)
        self.backups.picked.connect(self._refresh)
        self.listen(self._checking.changed, self._refresh)
        self._check(*_GROUPS)

    @property
    def verdicts(self) -> dict[str, Verdict]:
        return {name: verdict for group in _GROUPS for name, verdict in self._found.get(group, {}).items()}

    def done(self, result: int) -> None:
        if not self._busy:
            super().done(result)

    def _check(self, *groups: str) -> None:
        self.status.setText("Checking…")
        self._listing.run(partial(list_backups, database_path()), self._show_backups)
        for group in groups:
            self._checking.run(partial(_run_group, group), partial(self._show_verdicts, group))

    def _show_verdicts(self, group: str, verdicts: dict[str, Verdict]) -> None:
        self._found[group] = verdicts
        grid = QGridLayout()
        grid.setHorizontalSpacing(12)
        grid.setVerticalSpacing(10)
        grid.setColumnStretch(2, 1)
        for index, (name, verdict) in enumerate(self.verdicts.items()):
            grid.addWidget(_icon(verdict), index, 0, Qt.AlignmentFlag.AlignTop)
            grid.addWidget(label(name, "strong"), index, 1, Qt.AlignmentFlag.AlignTop)
            cure = _REPAIR if verdict.cure == REPAIR_ADVICE else verdict.cure
            texts = [_selectable(text, role) for text, role in ((verdict.found, ""), (cure, "muted")) if text]
            grid.addLayout(column(*texts, spacing=2), index, 2)
        self._checks.setWidget(listing := panel(column(grid, STRETCH, margins=(14, 10, 14, 10))))
        for widget in (listing, self._checks.viewport()):
            widget.setAutoFillBackground(False)  # so that the card shows through
        if not self._busy:
            self.status.setText("Checking…" if self._checking.busy else _summary(self.verdicts))
        self._refresh()

    def _show_backups(self, backups: list[Backup]) -> None:
        def cells(index: int) -> Row:
            backup = backups[index]
            return [str(backup.number), backup.when, backup.occasion.capitalize(), megabytes(backup.size)]

        self._backups = backups
        self.backups.fill(len(backups), cells)
        self._refresh()

    def _show_failure(self, message: str) -> None:
        self._busy = False
        self.status.setText(message)
        self._refresh()

    def _refresh(self) -> None:
        self._progress.setVisible(self._busy or self._checking.busy)
        self.repair.setVisible(any(verdict.cure == REPAIR_ADVICE for verdict in self.verdicts.values()))
        self.restore.setEnabled(self.backups.selected is not None and not self._busy)
        for button in (self.repair, self.back_up, self._close):
            button.setEnabled(not self._busy)

    def _back_up(self) -> None:
        self.status.setText("Backing up…")
        work = partial(_call, "studio.store.backups.snapshot:back_up", database_path())
        self._checking.run(work, lambda _backup: self._check(_GROUPS[0]))

    def _repair(self) -> None:
        self._replace("Repairing…", partial(_call, "studio.doctor.repair:repair_database"))

    def _restore(self) -> None:
        backup = self._backups[self.backups.selected or 0]
        question = (
            f"Go back to how things were at {backup.when}?\n\n"
            "Later games, rulings and runs will be only in the present database, which is kept beside the restored one."
        )
        if dialogs.ask(self, question, "Restore"):
            work = partial(_call, "studio.store.backups.restore:restore_backup", database_path(), backup.path)
            self._replace("Restoring…", work)

    def _replace(self, doing: str, work: Callable[[], object]) -> None:
        if self._replace_database(work, self._show_failure):
            self._busy = True
            self.status.setText(doing)
            self._refresh()


def _run_group(group: str) -> dict[str, Verdict]:
    return run_checks(resolve_name(group))


def _call(function: str, *arguments: object) -> Any:
    return resolve_name(function)(*arguments)


def _summary(verdicts: dict[str, Verdict]) -> str:
    troubled = [name for name, verdict in verdicts.items() if verdict.status in ("warning", "failed")]
    return f"Needs attention: {', '.join(troubled)}." if troubled else "All is well."


def _icon(verdict: Verdict) -> QLabel:
    made = label()
    made.setPixmap(theme.icon(*_ICONS[verdict.status]).pixmap(16, 16))
    made.setAccessibleName(verdict.status)
    return made


def _selectable(text: str, role: str) -> QLabel:
    made = label(text, role, wrap=True, shrink=True)
    made.setAlignment(Qt.AlignmentFlag.AlignTop)
    made.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
    return made
