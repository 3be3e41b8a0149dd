"""Contact points and forces, painted over the game."""

import numpy as np
from PySide6.QtCore import QLineF, QPointF, Qt
from PySide6.QtGui import QColor, QPainter, QPen

from studio.bots.debugger.inspector import Contacts
from studio.ui import theme
from studio.ui.viewer.viewport import Project

# An arrow grows as the root of its force, so that a wheel's load and a blow both show.
_NEWTONS_OF_A_METRE, _MAX_METRES = 3000.0, 3.0
_BARB_PIXELS, _BARB_DEGREES = 7.0, 155.0


def paint_forces(painter: QPainter, project: Project, contacts: Contacts) -> None:
    sizes = np.linalg.norm(contacts.forces, axis=1)
    lengths = np.minimum(np.sqrt(sizes / _NEWTONS_OF_A_METRE), _MAX_METRES)
    tips = contacts.points + contacts.forces * (lengths / np.maximum(sizes, 1e-9))[:, None]
    lines = np.hstack([project(contacts.points), project(tips)])
    opposed = np.array(contacts.with_opponent, bool)
    sources = (("Ground and self", theme.DARK.good, ~opposed), ("Opponent", theme.DARK.warning, opposed))
    for place, (source, colour, chosen) in enumerate(sources):
        for line in lines[chosen & np.isfinite(lines).all(axis=1)]:
            _paint_arrow(painter, QLineF(*line), QColor(colour))
        if chosen.any():
            _paint_key(painter, place, source, sizes[chosen].max(), QColor(colour))


def _paint_arrow(painter: QPainter, arrow: QLineF, colour: QColor) -> None:
    painter.setPen(QPen(colour, 2, c=Qt.PenCapStyle.RoundCap))
    painter.drawLine(arrow)
    for turn in (-_BARB_DEGREES, _BARB_DEGREES) if arrow.length() > _BARB_PIXELS else ():
        painter.drawLine(QLineF.fromPolar(_BARB_PIXELS, arrow.angle() + turn).translated(arrow.p2()))
    painter.setPen(QPen(QColor(theme.DARK.window), 1))
    painter.setBrush(colour)
    painter.drawEllipse(arrow.p1(), 3, 3)


def _paint_key(painter: QPainter, line: int, source: str, newtons: float, colour: QColor) -> None:
    """Paints a line of the legend in the corner, where it hides no robot."""
    size = f"{newtons / 1000:.1f} kN" if newtons >= 1000 else f"{newtons:.0f} N"
    text = f"{source}: up to {size}"
    box = painter.fontMetrics().boundingRect(text).adjusted(-6, -1, 6, 1).toRectF()
    box.moveBottomLeft(QPointF(6, painter.window().height() - 6 - line * (box.height() + 3)))
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(QColor(theme.DARK.window))
    painter.drawRoundedRect(box, 4, 4)
    painter.setPen(colour)
    painter.drawText(box, Qt.AlignmentFlag.AlignCenter, text)
