"""A drawn figure in the window, with its tooltips and links."""

import math

from PySide6.QtCore import QEvent, QPointF, QSize, Qt, Signal
from PySide6.QtGui import QHelpEvent, QImage, QMouseEvent, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QFrame, QScrollArea, QToolTip, QWidget

from studio.publishing.figures.marks import Look, Picture, Spot
from studio.publishing.figures.screen import Screen
from studio.ui import theme
from studio.ui.widgets.basic import Themed, tooltip

ZOOM = 1.6  # pixels to a point, which makes a figure's text as large as the window's
_SMALLEST_ZOOM = 1.2  # In a narrow view a figure shrinks this far, and only then scrolls sideways.
_NARROWEST = 330  # points


class _Sheet(QWidget):
    """The picture itself, which may be larger than the view that scrolls it."""

    opened = Signal(object)

    def __init__(self) -> None:
        super().__init__()
        self.setMouseTracking(True)
        self.picture: Picture | None = None
        self.image, self.zoom = QImage(), ZOOM

    def spot_at(self, place: QPointF) -> Spot | None:
        x, y = place.x() / self.zoom, place.y() / self.zoom
        spots = self.picture.spots if self.picture else ()
        near = (spot for spot in spots if abs(spot.x - x) <= spot.half_width and abs(spot.y - y) <= spot.half_height)
        return min(near, key=lambda spot: math.hypot(spot.x - x, spot.y - y), default=None)

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent):
            spot = self.spot_at(QPointF(event.pos()))
            QToolTip.showText(event.globalPos(), tooltip(spot.tip) if spot and spot.tip else "", self)
            return True
        return super().event(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        spot = self.spot_at(event.position())
        linked = spot and spot.link is not None
        self.setCursor(Qt.CursorShape.PointingHandCursor if linked else Qt.CursorShape.ArrowCursor)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        spot = self.spot_at(event.position())
        if event.button() == Qt.MouseButton.LeftButton and spot and spot.link is not None:
            self.opened.emit(spot.link)

    def paintEvent(self, _event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.drawImage(0, 0, self.image)


class FigureView(Themed, QScrollArea):
    """Shows a `Picture`, and says when it needs another because its size or the theme has changed."""

    outdated = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setAccessibleName("Figure")
        self.sheet = _Sheet()
        self._zoom = ZOOM  # of the picture that was last asked for
        self.setWidget(self.sheet)
        self.sheet.setAutoFillBackground(False)
        self.viewport().setAutoFillBackground(False)
        self.restyled.connect(self.outdated)

    def screen_for(self, size: QSize) -> Screen:
        """What a figure is drawn for when the view has this size. It leaves room for a scroll bar."""
        colours, width = theme.colours(), size.width() - self.verticalScrollBar().sizeHint().width() - 2
        look = Look(colours.panel, colours.text, colours.muted, colours.border, theme.is_dark())
        self._zoom = zoom = min(max(width / _NARROWEST, _SMALLEST_ZOOM), ZOOM)
        return Screen(max(width / zoom, _NARROWEST), size.height() / zoom, zoom * self.devicePixelRatioF(), look)

    def show_picture(self, picture: Picture | None) -> None:
        image = QImage()
        if picture:
            image = QImage(picture.rgba, picture.width, picture.height, QImage.Format.Format_RGBA8888)
            image.setDevicePixelRatio(self.devicePixelRatioF())
        self.sheet.picture, self.sheet.image = picture, image  # The image reads the picture's bytes in place.
        self.sheet.zoom = self._zoom
        self.sheet.resize(image.deviceIndependentSize().toSize())
        self.sheet.update()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self.outdated.emit()

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.DevicePixelRatioChange:
            self.outdated.emit()
        return super().event(event)
