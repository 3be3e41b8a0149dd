"""A square heat map, such as each entrant's score against each other."""

import math
from collections.abc import Callable, Sequence

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QPainter

from engine.util.arrays import Floats
from studio.ui.charts.plots import colour_of
from studio.ui.charts.row_plot import RowPlot

LOW, MIDDLE, HIGH = "#bf6a30", "#6c7389", "#1d8a68"

_MAX_NUMBERED = 400
_CLOSEST_NUMBERS = 16


class _Cells(pg.ImageItem):  # type: ignore[misc]
    """Coloured cells, with their captions once few enough are in view."""

    def __init__(self, caption: Callable[[int, int], str]) -> None:
        super().__init__(axisOrder="row-major")
        self._caption = caption

    def paint(self, painter: QPainter, *details: object) -> None:
        super().paint(painter, *details)
        view, to_pixels = self.mapRectFromParent(self.getViewBox().viewRect()), painter.transform()
        if round(view.width() * view.height()) > _MAX_NUMBERED:
            return
        painter.resetTransform()
        (font := painter.font()).setPixelSize(min(max(round(to_pixels.m11() / 4.2), 8), 13))
        painter.setFont(font)
        gap, ink, metrics = pg.mkPen(colour_of("panel"), width=2), pg.mkPen("w"), painter.fontMetrics()
        for down in range(int(view.top()), min(math.ceil(view.bottom()), self.height())):
            for across in range(int(view.left()), min(math.ceil(view.right()), self.height())):
                box = to_pixels.mapRect(QRectF(across, down, 1, 1))
                painter.setPen(gap)
                painter.drawRect(box)
                text = self._caption(down, across)
                if metrics.horizontalAdvance(text) < box.width():
                    painter.setPen(ink)
                    painter.drawText(box, Qt.AlignmentFlag.AlignCenter, text)


class SquareMap(RowPlot):
    """A heat map with the same names down and across. `meanings` label the high, middle and low colours."""

    def __init__(self, title: str, meanings: tuple[str, str, str]) -> None:
        super().__init__(title)
        self.cells = _Cells(self.caption)
        self.cells.setPos(QPointF(0.5, -0.5))  # Columns are numbered from 1, as places are.
        self.item.addItem(self.cells)
        self.item.setMouseEnabled(x=True, y=True)
        self.item.getAxis("bottom").setStyle(tickLength=0)
        self.item.vb.sigXRangeChanged.connect(self._number_columns)
        self.set_legend(list(zip(meanings, (HIGH, MIDDLE, LOW), strict=True)))

    def caption(self, row: int, column: int) -> str:
        raise NotImplementedError

    def show_shares(self, names: Sequence[str], shares: Floats) -> None:
        """Colours the cells by `shares`: from 0 to 1, and NaN for an empty cell."""
        self.set_rows([f"{name}  {number}" for number, name in enumerate(names, 1)])
        self.names = names
        self.cells.setVisible(bool(names))
        if names:
            shades = pg.ColorMap([0, 0.5, 1], [LOW, MIDDLE, HIGH]).getLookupTable(nPts=256, alpha=True)
            picture = shades[np.rint(255 * np.nan_to_num(shares)).astype(np.uint8)]
            picture[np.isnan(shares)] = 125, 132, 153, 30
            self.cells.setImage(picture, autoLevels=False)

    def fit(self, rows: int) -> None:
        super().fit(rows)
        self.item.setLimits(xMin=0.5, xMax=rows + 0.5, minXRange=min(rows, 2))
        self.item.setXRange(0.5, rows + 0.5, padding=0)

    def column_at(self, x: float) -> int:
        return min(max(round(x), 1), len(self.names)) - 1

    def _number_columns(self) -> None:
        left, right = self.item.vb.viewRange()[0]
        numbers = range(math.ceil(left), math.floor(right) + 1, max(1, math.ceil((right - left) / _CLOSEST_NUMBERS)))
        self.item.getAxis("bottom").setTicks([[(number, str(number)) for number in numbers]])
