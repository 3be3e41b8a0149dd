"""The base of plots that have one named row for each item."""

import math
from collections.abc import Sequence

from pyqtgraph.GraphicsScene.mouseEvents import MouseClickEvent
from PySide6.QtCore import QEvent, QPointF, Qt, Signal
from PySide6.QtGui import QHelpEvent
from PySide6.QtWidgets import QToolTip

from studio.ui.charts.plots import Plot
from studio.ui.widgets.basic import tooltip

_WIDEST_NAME = 150
_FEWEST_ROWS = 2


class RowPlot(Plot):
    """A plot whose row i, from the top, is centred on y = i. The wheel zooms in on rows, and a drag then pans."""

    clicked = Signal(float, int)  # x, and a row

    def __init__(self, title: str) -> None:
        super().__init__(title)
        self.names: Sequence[str] = ()
        self._labels: list[str] = []
        self.item.invertY()
        self.item.setMouseEnabled(x=False, y=True)
        self.item.getAxis("left").setStyle(tickLength=0, hideOverlappingLabels=False)
        self.item.vb.sigYRangeChanged.connect(self._name_rows)
        self.item.vb.sigResized.connect(self._name_rows)
        self.canvas.scene().sigMouseClicked.connect(self._click)

    def set_rows(self, names: Sequence[str]) -> None:
        metrics, resized = self.fontMetrics(), len(names) != len(self.names)
        self.names = names
        self._labels = [metrics.elidedText(name, Qt.TextElideMode.ElideMiddle, _WIDEST_NAME) for name in names]
        self.item.getAxis("left").setWidth(max(map(metrics.horizontalAdvance, self._labels), default=0) + 16)
        if resized:
            self.fit(max(len(names), 1))
        self._name_rows()

    def fit(self, rows: int) -> None:
        self.item.setLimits(yMin=-0.5, yMax=rows - 0.5, minYRange=min(rows, _FEWEST_ROWS))
        self.item.setYRange(-0.5, rows - 0.5, padding=0)

    def describe(self, x: float, row: int) -> str:
        """A tooltip for this place."""
        return self.names[row]

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent):
            place = self._place(self.canvas.mapToScene(self.canvas.mapFrom(self, event.pos())))
            QToolTip.showText(event.globalPos(), tooltip(self.describe(*place)) if place else "", self)
            return True
        return super().event(event)

    def _place(self, in_scene: QPointF) -> tuple[float, int] | None:
        point = self.item.vb.mapSceneToView(in_scene)
        inside = self.item.vb.sceneBoundingRect().contains(in_scene) and 0 <= round(point.y()) < len(self.names)
        return (point.x(), round(point.y())) if inside else None

    def _click(self, event: MouseClickEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton and (place := self._place(event.scenePos())):
            self.clicked.emit(*place)

    def _name_rows(self) -> None:
        top, bottom = self.item.vb.viewRange()[1]
        step = max(1, math.ceil((bottom - top) * (self.fontMetrics().height() + 1) / max(self.item.vb.height(), 1)))
        rows = range(max(0, math.ceil(top)), min(len(self._labels), math.floor(bottom) + 1), step)
        self.item.getAxis("left").setTicks([[(row, self._labels[row]) for row in rows]])
