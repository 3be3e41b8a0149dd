"""Who beat whom, and how games ended. A click on either lists the games."""

import math

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QWidget

from engine.tournament.outcomes import Floats, Ints
from studio.scenery import TEAM_COLOURS
from studio.tournament.game_table import ENDINGS, GameFilter
from studio.tournament.watch import Watch
from studio.ui.charts import colour_of
from studio.ui.tournament.row_plot import RowPlot
from studio.ui.widgets import STRETCH, column, label, row

_LOST, _EVEN, _WON = "#bf6a30", "#6c7389", "#1d8a68"
_BARS = {"Red won": TEAM_COLOURS["red"], "Draw": _EVEN, "Blue won": TEAM_COLOURS["blue"]}
_MOST_NUMBERED = 400
_CLOSEST_NUMBERS = 16


class _Cells(pg.ImageItem):  # type: ignore[misc]
    """Coloured cells, with their scores once few enough are in view."""

    def __init__(self) -> None:
        super().__init__(axisOrder="row-major")
        self.points: Floats = np.empty((0, 0))
        self.games: Ints = np.empty((0, 0), np.int64)

    def paint(self, painter: QPainter, *details: object) -> None:
        super().paint(painter, *details)
        view, to_pixels = self.mapRectFromParent(self.getViewBox().viewRect()), painter.transform()
        if round(view.width() * view.height()) > _MOST_NUMBERED:
            return
        painter.resetTransform()
        (font := painter.font()).setPixelSize(min(max(round(to_pixels.m11() / 4.2), 8), 13))
        painter.setFont(font)
        gap, ink, metrics = pg.mkPen(colour_of("panel"), width=2), pg.mkPen("w"), painter.fontMetrics()
        for down in range(int(view.top()), min(math.ceil(view.bottom()), len(self.games))):
            for across in range(int(view.left()), min(math.ceil(view.right()), len(self.games))):
                box = to_pixels.mapRect(QRectF(across, down, 1, 1))
                painter.setPen(gap)
                painter.drawRect(box)
                text = score(self.points[down, across], self.games[down, across])
                if self.games[down, across] and metrics.horizontalAdvance(text) < box.width():
                    painter.setPen(ink)
                    painter.drawText(box, Qt.AlignmentFlag.AlignCenter, text)


class HeatMap(RowPlot):
    def __init__(self) -> None:
        super().__init__("The row's score against the column")
        self.cells = _Cells()
        self.cells.setPos(QPointF(0.5, -0.5))  # Columns are numbered from 1, as places are.
        self.item.addItem(self.cells)
        self.item.setMouseEnabled(x=True, y=True)
        self.item.getAxis("bottom").setStyle(tickLength=0)
        self.item.vb.sigXRangeChanged.connect(self._number_columns)
        self.set_legend([("Ahead", _WON), ("Even", _EVEN), ("Behind", _LOST)])

    def show_scores(self, names: list[str], points: Floats, games: Ints) -> None:
        self.cells.points, self.cells.games = points, games
        self.set_rows([f"{name}  {number}" for number, name in enumerate(names, 1)])
        self.names = names
        self.cells.setVisible(bool(names))
        if names:
            shades = pg.ColorMap([0, 0.5, 1], [_LOST, _EVEN, _WON]).getLookupTable(nPts=256, alpha=True)
            picture = shades[np.rint(255 * points / np.maximum(games, 1)).astype(np.uint8)]
            picture[games == 0] = 125, 132, 153, 30
            self.cells.setImage(picture, autoLevels=False)

    def fit(self, rows: int) -> None:
        super().fit(rows)
        self.item.setLimits(xMin=0.5, xMax=rows + 0.5, minXRange=min(rows, 2))
        self.item.setXRange(0.5, rows + 0.5, padding=0)

    def column_at(self, x: float) -> int:
        return min(max(round(x), 1), len(self.names)) - 1

    def describe(self, x: float, row: int) -> str:
        other = self.column_at(x)
        points, games = self.cells.points[row, other], self.cells.games[row, other]
        return f"{self.names[row]} against {self.names[other]}: {score(points, games) if games else 'no rated games'}"

    def _number_columns(self) -> None:
        left, right = self.item.vb.viewRange()[0]
        numbers = range(math.ceil(left), math.floor(right) + 1, max(1, math.ceil((right - left) / _CLOSEST_NUMBERS)))
        self.item.getAxis("bottom").setTicks([[(number, str(number)) for number in numbers]])


class EndingsPlot(RowPlot):
    def __init__(self) -> None:
        super().__init__("Endings")
        self.endings: dict[str, list[int]] = {}
        self._bars = [pg.BarGraphItem(x0=[], y=[], width=[], height=0.6, brush=c, pen=(0,) * 4) for c in _BARS.values()]
        for bars in self._bars:
            self.item.addItem(bars)
        self.item.setMouseEnabled(x=False, y=False)
        self.item.hideAxis("bottom")
        self.set_legend(list(_BARS.items()))

    def show_endings(self, endings: dict[str, list[int]]) -> None:
        self.endings = endings
        self.set_rows([f"{ENDINGS[key]}  {sum(games):,}" for key, games in endings.items()])
        counts = np.array(list(endings.values()), float).reshape(-1, len(_BARS))
        for bars, start, width in zip(self._bars, (counts.cumsum(axis=1) - counts).T, counts.T, strict=True):
            bars.setOpts(x0=start, y=np.arange(len(counts)), width=width)
        self.item.setXRange(0, 1.05 * counts.sum(axis=1).max(initial=5), padding=0)
        self.item.setYRange(-0.5, len(ENDINGS) - 0.5, padding=0)

    def fit(self, rows: int) -> None:
        super().fit(len(ENDINGS))

    def describe(self, x: float, row: int) -> str:
        return "\n".join(f"{who}: {games:,}" for who, games in zip(_BARS, [*self.endings.values()][row], strict=True))


class MatchupsView(QWidget):
    games_asked = Signal(object)  # a GameFilter

    def __init__(self, watch: Watch) -> None:
        super().__init__()
        self._watch = watch
        self._rated: list[int] = []
        self.heat_map, self.endings = HeatMap(), EndingsPlot()
        self.endings.setFixedSize(370, 250)
        hint = label("Click a cell or a bar to list its games.\nScroll on the map to zoom, and drag to pan.", "muted")
        hint.setIndent(12)
        side = column(self.endings, hint, STRETCH, spacing=16)
        self.setLayout(row(self.heat_map, side, margins=(4, 8, 8, 6), spacing=8))
        self.heat_map.clicked.connect(self._ask_pair)
        self.endings.clicked.connect(self._ask_ending)

    def refresh(self) -> None:
        survey = self._watch.survey
        self._rated = survey.rated if survey else []
        self.endings.show_endings(survey.games.endings() if survey else {})
        if survey:
            names = [survey.entrants[position].name for position in survey.rated]
            self.heat_map.show_scores(names, survey.points, survey.meetings)
        else:
            self.heat_map.show_scores([], np.empty((0, 0)), np.empty((0, 0), np.int64))

    def _ask_pair(self, x: float, index: int) -> None:
        entrant, opponent = self._rated[index], self._rated[self.heat_map.column_at(x)]
        self.games_asked.emit(GameFilter(entrant, None if opponent == entrant else opponent))

    def _ask_ending(self, _x: float, index: int) -> None:
        self.games_asked.emit(GameFilter(outcome=list(self.endings.endings)[index]))


def score(points: float, games: int) -> str:
    return "–".join("½" if each == 0.5 else f"{each:g}".replace(".5", "½") for each in (points, games - points))
