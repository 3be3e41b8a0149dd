"""The Standings tab, with the chosen entrant beside them."""

from PySide6.QtWidgets import QWidget

from studio.tournaments.standings import Standing
from studio.tournaments.view_model import TournamentViewModel
from studio.ui.services import Services
from studio.ui.tournaments.entrant_panel import EntrantPanel
from studio.ui.widgets.basic import column, row
from studio.ui.widgets.paragraphs import Paragraphs
from studio.ui.widgets.table import Cell, Column, Row, Table

_COLUMNS = (
    Column("#", 44, numeric=True),
    Column("Entrant"),
    Column("Elo", 68, numeric=True),
    Column("95%", 70, numeric=True, tip="The rating's 95% interval"),
    Column("Places", 82, numeric=True, tip="The best and worst plausible place"),
    Column("Won", 56, numeric=True),
    Column("Drawn", 62, numeric=True),
    Column("Lost", 56, numeric=True),
    Column("Remark"),
)


class StandingsView(QWidget):
    def __init__(self, services: Services, model: TournamentViewModel) -> None:
        super().__init__()
        self._model = model
        self._chosen = ""  # an entrant's name
        self.table = Table("Standings", _COLUMNS)
        self.notes = Paragraphs("Notes on the standings")
        self.entrant = EntrantPanel(services)
        self.notes.setFixedHeight(84)
        self.setLayout(row(column(self.table, self.notes, spacing=8), self.entrant, margins=(12, 0, 12, 6), spacing=16))
        self.table.picked.connect(self._pick)

    def refresh(self) -> None:
        model, snapshot = self._model, self._model.snapshot
        placed = snapshot.placed if snapshot else []
        names = [each.entrant.name for _, each in placed]
        index = names.index(self._chosen) if self._chosen in names else 0
        self.table.placeholder = "Reading the results…" if model.chosen and not snapshot else "No tournament is chosen."
        self.table.fill(len(placed), lambda index: self._row(*placed[index]), index if placed else None)
        self.entrant.show_standing(placed[index][1] if placed else None, self._disqualified())
        notes = list(snapshot.notes) if snapshot else []
        if snapshot and snapshot.rated and not model.up_to_date and snapshot.finished:
            notes.append("Working out the intervals…")
        elif model.details and model.details.agreement:
            notes.append(str(model.details.agreement))
        elif snapshot and snapshot.finished and snapshot.tournament.terms.seeds == 1:
            notes.append("Add a second seed to see whether two halves of the seeds agree on the order.")
        self.notes.show_text([("", "\n".join(notes))])

    def _disqualified(self) -> set[int | None]:
        snapshot = self._model.snapshot
        return {each.entrant for each in snapshot.rulings if each.in_force} if snapshot else set()

    def _pick(self) -> None:
        if self.table.selected is not None:
            self._chosen = self.table.texts(self.table.selected)[1]
        self.refresh()

    def _row(self, place: int | None, standing: Standing) -> Row:
        rating, entrant, details = standing.rating, standing.entrant, self._model.details
        waiting = "Not checked yet" if entrant.status == "pending" else ""
        out = entrant.status == "failed" or entrant.id in self._disqualified()
        failed = "Failed: " if entrant.status == "failed" else ""
        remark = Cell(failed + (standing.remark or waiting), "error" if out else "muted")
        if rating.elo is None:
            return "", Cell(entrant.name, "muted"), *[""] * 6, remark
        interval: Row = Cell("…", "muted"), Cell("…", "muted")
        known = details.ratings.get(entrant.name) if details else None
        if known and known.high is not None and known.elo is not None:
            # Until they are worked out again, the last intervals stay, greyed.
            colour = "text" if self._model.up_to_date else "muted"
            places = "–".join(map(str, dict.fromkeys((known.rank_low, known.rank_high))))
            interval = Cell(f"± {known.high - known.elo:.0f}", colour), Cell(places, colour)
        record = (f"{count:,}" for count in (rating.wins, rating.draws, rating.losses))
        return Cell(str(place), "muted"), entrant.name, Cell(f"{rating.elo:.1f}", "accent"), *interval, *record, remark
