"""The Elo tab: ratings with their intervals, and ratings as the games came in."""

from collections.abc import Sequence

import numpy as np
import pyqtgraph as pg
from PySide6.QtWidgets import QWidget

from studio.tournaments.rating_details import RatingDetails
from studio.tournaments.snapshot import Snapshot
from studio.tournaments.view_model import TournamentViewModel
from studio.ui.charts.plots import OTHERS, PALETTE, Plot
from studio.ui.charts.row_plot import RowPlot
from studio.ui.widgets.basic import row

_MAX_CURVES, _MAX_NAMED = 40, 4


class IntervalPlot(RowPlot):
    def __init__(self) -> None:
        super().__init__("")
        self._dots = pg.ScatterPlotItem(pen=None)
        self._dots.setZValue(1)
        self._brushes = [pg.mkBrush(colour) for colour in (*PALETTE, OTHERS)]
        self.elo = self.margins = np.empty(0)
        self.item.addItem(self._dots)

    def show_ratings(self, snapshot: Snapshot | None, details: RatingDetails | None) -> None:
        ratings = [each.rating for each in snapshot.standings.rated] if snapshot else []
        known = [details.ratings.get(each.name) if details else None for each in ratings]
        self.elo = elo = np.array([each.elo for each in ratings], float)
        self.margins = margins = np.array(
            [each.high - each.elo if each and each.high and each.elo else 0 for each in known]
        )
        self.set_rows([each.name for each in ratings])
        self.clear()
        rows = np.arange(len(elo))
        few = len(elo) <= _MAX_CURVES
        self.title = "Elo, with 95% intervals" + ("" if few else ". Scroll to zoom, drag to pan")
        ends = np.column_stack([elo - margins, elo + margins]).ravel()
        self.add_curve(ends, np.repeat(rows, 2).astype(float), "muted", 2 if few else 1, connect="pairs")
        self._dots.setData(elo, rows, size=11 if few else 5, brush=[self._brushes[min(i, len(PALETTE))] for i in rows])
        if len(elo):
            self.item.setXRange(ends.min() - 10, ends.max() + 10)

    def describe(self, x: float, row: int) -> str:
        return f"{self.names[row]}: {self.elo[row]:.1f}" + (f" ± {self.margins[row]:.0f}" if self.margins[row] else "")


class EloView(QWidget):
    def __init__(self, model: TournamentViewModel) -> None:
        super().__init__()
        self._model = model
        self._details: RatingDetails | None = None
        self._leaders: object = None  # the positions and names that the curves were drawn for
        self.intervals, self.history = IntervalPlot(), Plot()
        self.setLayout(row(self.intervals, self.history, margins=(4, 8, 8, 6), spacing=12))

    def refresh(self) -> None:
        snapshot, details = self._model.snapshot, self._model.details
        self.intervals.show_ratings(snapshot, details)
        rated = snapshot.rated if snapshot else []
        # Standings come more often than details, and the curves are slow to draw.
        leaders = list(rated[: _MAX_CURVES + 1]), self.intervals.names[:_MAX_NAMED]
        if details is not self._details or leaders != self._leaders:
            self._details, self._leaders = details, leaders
            self._show_history(rated, details)

    def _show_history(self, rated: Sequence[int], details: RatingDetails | None) -> None:
        self.history.clear()
        self.history.title = "Elo by games played, coloured as on the left" if rated else "No rated games yet"
        if len(rated) > _MAX_CURVES:
            self.history.title = f"Top {_MAX_CURVES}, by games played"
            self.history.set_legend(list(zip(self.intervals.names[:_MAX_NAMED], PALETTE, strict=False)))
        if not (details and rated and len(details.played)):
            return
        drawn = [position for position in rated[:_MAX_CURVES] if position < details.history.shape[1]]
        games, curves = details.played.astype(float), details.history[:, drawn].T
        rest = curves[len(PALETTE) :]
        if len(rest):
            # One curve with gaps is far quicker to draw than many.
            gapped = np.pad(rest, ((0, 0), (0, 1)), constant_values=np.nan)
            self.history.add_curve(np.tile(np.append(games, 0), len(rest)), gapped.ravel(), "border", 1)
        for curve, colour in reversed(list(zip(curves, PALETTE, strict=False))):
            if np.isfinite(curve).any():
                self.history.add_curve(games, curve, colour, 2)
