"""The part of the set-up dialog that shows the roster: the bots to enter, and what has changed."""

from collections.abc import Sequence
from concurrent.futures import Executor
from functools import partial
from typing import Any

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from studio.background.task import Task
from studio.bots.editing.library import Entry
from studio.store.database import with_store
from studio.tournaments.intake import Submission
from studio.tournaments.intake.sources import Download, read_sources
from studio.tournaments.roster.class_list import Person, check_attendance, read_class_list
from studio.tournaments.roster.copies import Likeness
from studio.tournaments.roster.review import Review, bots_of, compare_bots
from studio.tournaments.roster.roster import GROUPINGS, Roster
from studio.tournaments.roster.roster_file import Line, apply_roster, read_roster, roster_csv
from studio.tournaments.roster.row import Row
from studio.ui import dialogs
from studio.ui.tournaments.roster_row_panel import RosterRowPanel
from studio.ui.widgets.basic import (
    STRETCH,
    Choice,
    column,
    label,
    menu_button,
    offer_choices,
    panel,
    push_button,
    row,
    tooltip,
)
from studio.ui.widgets.table import Cell, Column, Table
from studio.util.export_files import write_texts
from studio.util.formatting import listed

_COLUMNS = (Column("Entrant", 210), Column("Group", 110), Column("State", 160), Column("Remarks"))
_GROUP_COLUMN = 1
_LIBRARY_SECTIONS = {
    "own": "All my bots",
    "opened": "All opened bots",
    "sample": "All samples",
    "league": "All league bots",
}
_ARCHIVES = "Archives (*.zip *.tar *.tar.gz *.tgz *.tar.bz2 *.tar.xz)"
_PICKED_BY = {"model": "Models", "harness": "Harnesses"}
_MOST_LISTED = 12
_MOST_IN_TOOLTIP = 300


class EntrantPicker(QWidget):
    """Adds bots to `roster`, and lets the organizer decide on each.

    `reading` waits while `processes` read files, and `comparing`, whose latest request must win, while they look for
    copies.
    """

    changed = Signal()

    def __init__(self, reading: Task, comparing: Task, processes: Executor, library: Sequence[Entry]) -> None:
        super().__init__()
        self.roster = Roster()
        self._task, self._comparing, self._processes = reading, comparing, processes
        self._likenesses: dict[str, Likeness] = {}
        self._compared: set[str | None] = set()  # the digests that `_likenesses` are, or will be, about
        self._people: list[Person] = []
        self._has_challengers = self._has_groups = False
        self.review = Review(self.roster, {})
        self.table = Table("Entrants", _COLUMNS, "Add a download from Moodle or Canvas, a folder of bots, or samples.")
        self.details = RosterRowPanel()
        self.summary, self.notes = label(role="muted", shrink=True), label(wrap=True, shrink=True)
        self.add_folder = push_button("Add folder…", self._add_folder)
        self.add_archive = push_button("Add zip…", self._add_archive, tip="A zip or tar of one bot or many")
        self._library_button, self._roster_button = menu_button("Samples and mine"), menu_button("Roster…")
        self.library_menu, self.roster_menu = self._library_button.menu(), self._roster_button.menu()
        self.library_menu.aboutToShow.connect(partial(self._fill_library_menu, library))
        self.accept_changes = push_button("Accept all changes", self._accept_changes)
        self.save_csv = self.roster_menu.addAction("Save as CSV…", self._save_csv)
        self.load_csv = self.roster_menu.addAction("Load an edited CSV…", self._load_csv)
        self.class_list = self.roster_menu.addAction("Check against a class list…", self._load_class_list)
        self.pick_buttons = {field: menu_button(title) for field, title in _PICKED_BY.items()}
        self.grouping = Choice("What makes a group", 160)
        offer_choices(self.grouping, {"": "Default groups"} | {each: f"Group by {each}" for each in GROUPINGS})
        self._lay_out()
        for field, button in self.pick_buttons.items():
            button.menu().aboutToShow.connect(partial(self._offer_values, field))
        self.grouping.activated.connect(self._group_by)
        self.details.edited.connect(self._show)
        self.details.decided.connect(self._show_next_question)
        self.table.picked.connect(self._show_details)
        reading.changed.connect(self._enable)
        self._show()

    @property
    def submissions(self) -> list[Submission]:
        """The new and changed bots that are to enter."""
        return self.roster.submissions

    @property
    def challengers(self) -> list[str]:
        """The challengers chosen here. Unless some are chosen or already entered, the first is the only one."""
        playing = [each for each in self.review.rows if each.plays] if self._has_challengers else []
        chosen = [each.name for each in playing if each.challenger]
        return chosen if chosen or self.roster.entrants else [each.name for each in playing[:1]]

    @property
    def questions(self) -> list[str]:
        """The names of the rows that wait for the organizer's decision."""
        return [each.name for each in self.review.rows if each.is_open]

    def compare_with(self, roster: Roster) -> None:
        """Starts again from a roster of known entrants, with which whatever is added is compared."""
        roster.add(self.roster.download)
        self.roster = roster
        self._group_by()
        self._show_next_question()

    def offer(self, *, challengers: bool, groups: bool) -> None:
        """Shows the controls that the tournament's format has a use for."""
        self._has_challengers, self._has_groups = challengers, groups
        self._show()

    def add(self, sources: list[str]) -> None:
        self._task.run(partial(self._in_process, read_sources, sources), self._take)

    def _lay_out(self) -> None:
        adding = self.add_folder, self.add_archive, self._library_button
        self._buttons = panel(row(*adding, STRETCH, self.accept_changes, self._roster_button))
        narrowing = row(self.summary, *self.pick_buttons.values(), self.grouping, grow=self.summary)
        card = panel(column(self.table, margins=(6, 2, 6, 6)), "card")
        self.setLayout(column(self._buttons, narrowing, card, self.details, self.notes, spacing=8, grow=card))

    def _fill_library_menu(self, library: Sequence[Entry]) -> None:
        (menu := self.library_menu).clear()
        for origin, title in _LIBRARY_SECTIONS.items():
            if entries := [entry for entry in library if entry.origin == origin]:
                menu.addAction(title, partial(self.add, [str(entry.path) for entry in entries]))
                for entry in entries:
                    menu.addAction(f"    {entry.name.replace('&', '&&')}", partial(self.add, [str(entry.path)]))
                menu.addSeparator()

    def _in_process(self, *call: Any) -> Any:
        return self._processes.submit(*call).result()

    def _take(self, download: Download) -> None:
        self.roster.add(download)
        self._show()
        self._show_next_question()

    def _add_folder(self) -> None:
        if folder := dialogs.ask_folder(self, "Add a bot, or a folder of bots"):
            self.add([str(folder)])

    def _add_archive(self) -> None:
        if path := dialogs.ask_path(self, "Add an archive of one bot or many", _ARCHIVES):
            self.add([str(path)])

    def _accept_changes(self) -> None:
        self.roster.accept_changes()
        self._show()
        self._show_next_question()

    def _group_by(self) -> None:
        self.roster.group_by(self.grouping.currentData())
        self._show()

    def _offer_values(self, field: str) -> None:
        menu, picked = self.pick_buttons[field].menu(), self.roster.picked[field]
        menu.clear()
        menu.addAction("All", partial(self._pick, field, set()))
        menu.addSeparator()
        for value, count in sorted(self.roster.values_of(field).items()):
            title = f"{' '.join(value.split())[:80].replace('&', '&&')} ({count:,})"
            action = menu.addAction(title, partial(self._pick, field, picked ^ {value}))
            action.setCheckable(True)
            action.setChecked(value in picked)

    def _pick(self, field: str, values: set[str]) -> None:
        self.roster.pick(field, values)
        self._show()

    def _save_csv(self) -> None:
        if path := dialogs.ask_path(self, "Save the roster", dialogs.TABLES, save_as="roster.csv"):
            review = self.review
            self._task.run(lambda: write_texts({path: roster_csv(review)}, overwrite=True))

    def _load_csv(self) -> None:
        if path := dialogs.ask_path(self, "Load an edited roster", dialogs.TABLES):
            self._task.run(partial(self._in_process, read_roster, path), self._apply)

    def _load_class_list(self) -> None:
        if path := dialogs.ask_path(self, "Choose a class list", dialogs.TABLES):
            self._task.run(partial(self._in_process, read_class_list, path), self._take_people)

    def _apply(self, lines: list[Line]) -> None:
        with dialogs.reporting(self):
            if notes := apply_roster(self.roster, lines):
                dialogs.tell(self, "\n\n".join(notes))
        self._show()

    def _take_people(self, people: list[Person]) -> None:
        self._people = people
        self._show()

    def _take_likenesses(self, likenesses: dict[str, Likeness]) -> None:
        self._likenesses = likenesses
        self._show()

    @property
    def _chosen(self) -> Row | None:
        index = self.table.selected
        return None if index is None else self.review.rows[index]

    def _show(self) -> None:
        chosen = self._chosen
        self.review = review = Review(self.roster, self._likenesses)
        rows, challengers = review.rows, set(self.challengers)
        selected = rows.index(chosen) if chosen in rows else None
        self.table.fill(len(rows), lambda index: _cells(review, rows[index], challengers), selected)
        self.table.setColumnHidden(_GROUP_COLUMN, not self._has_groups)
        self.grouping.setVisible(self._has_groups)
        for field, button in self.pick_buttons.items():
            picked = len(self.roster.picked[field])
            button.setText(f"{_PICKED_BY[field]}: {picked or 'all'}")
            button.setVisible(len(self.roster.values_of(field)) > 1 or picked > 0)
        self.accept_changes.setVisible(any(each.is_acceptable_change for each in rows))
        self.summary.setText(review.summary())
        self.summary.setToolTip(review.summary())
        self.notes.setText(" ".join(self._notes(_MOST_LISTED)))
        self.notes.setToolTip(tooltip("\n".join(self._notes(_MOST_IN_TOOLTIP))))
        self.notes.setVisible(bool(self.notes.text()))
        self._show_details()
        self._look_for_copies()
        self._enable()

    def _notes(self, most: int) -> list[str]:
        notes = self.review.notes()
        if self._people:
            missing, unlisted = check_attendance(self._people, self.roster.present)
            names = [name if "," not in name else f'"{name}"' for name in missing]
            notes.append(f"On the class list, with no submission: {listed(names, most) or 'nobody'}.")
            if unlisted:
                notes.append(f"Not on the class list: {listed(unlisted, most)}.")
        return notes

    def _show_details(self) -> None:
        self.details.show_row(self.review, self._chosen, groups=self._has_groups, challengers=self._has_challengers)

    def _show_next_question(self) -> None:
        if (index := next((index for index, each in enumerate(self.review.rows) if each.is_open), None)) is not None:
            self.table.selectRow(index)
            self._show_details()
            self.layout().activate()  # type: ignore[union-attr]
            self.table.scrollTo(self.table.currentIndex())

    def _look_for_copies(self) -> None:
        digests = {each.digest for each in self.review.rows}
        if digests != self._compared and any(each.submission for each in self.review.rows):
            self._compared = digests
            compare = partial(self._in_process, with_store, compare_bots, *bots_of(self.roster))
            self._comparing.run(compare, self._take_likenesses)

    def _enable(self) -> None:
        self._buttons.setEnabled(not self._task.busy)
        self._roster_button.setEnabled(bool(self.roster.all_rows))
        self.changed.emit()


def _cells(review: Review, shown: Row, challengers: set[str]) -> list[Cell]:
    ink = "text" if shown.is_taken or shown.is_open else "muted"
    state = Cell(review.state(shown), ink)
    if shown.is_open:
        state = state._replace(colour="warning")
    elif shown.is_taken and not shown.digest:
        state = state._replace(colour="error")
    elif shown.name in challengers:
        state = Cell("Challenger", "accent")
    remarks = " ".join(filter(None, (shown.problem, *review.remarks(shown))))
    return [Cell(shown.name, ink), Cell(shown.group, ink), state, Cell(remarks, "muted")]
