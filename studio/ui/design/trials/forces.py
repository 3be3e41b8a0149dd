"""Contact points and forces, painted over the game."""

import numpy as np
from PySide6.QtCore import QLineF, QPointF, Qt
from PySide6.QtGui import QColor, QPainter, QPen

from studio.trials.inspector import Contacts
from studio.ui import theme
from studio.ui.viewport import Project

# An arrow grows as the root of its force, so that a wheel's load and a blow both show.
_NEWTONS_OF_A_METRE, _LONGEST = 3000.0, 3.0
_LABELLED = 2
_BARB_PIXELS, _BARB_DEGREES = 7.0, 155.0


def paint_forces(painter: QPainter, project: Project, contacts: Contacts) -> None:
    """The opponent's are amber and the rest green. The strongest say their size."""
    sizes = np.linalg.norm(contacts.forces, axis=1)
    lengths = np.minimum(np.sqrt(sizes / _NEWTONS_OF_A_METRE), _LONGEST)
    tips = contacts.points + contacts.forces * (lengths / np.maximum(sizes, 1e-9))[:, None]
    lines = np.hstack([project(contacts.points), project(tips)])
    labelled: list[QPointF] = []
    for line, size, with_opponent in zip(lines, sizes, contacts.with_opponent, strict=True):
        if np.isfinite(line).all():
            arrow, colour = QLineF(*line), QColor(theme.DARK.warning if with_opponent else theme.DARK.good)
            _paint_arrow(painter, arrow, colour)
            if len(labelled) < _LABELLED and all((arrow.p1() - each).manhattanLength() > 70 for each in labelled):
                labelled.append(arrow.p1())
                _paint_size(painter, arrow.p1(), size, colour)


def _paint_arrow(painter: QPainter, arrow: QLineF, colour: QColor) -> None:
    painter.setPen(QPen(colour, 2, c=Qt.PenCapStyle.RoundCap))
    painter.drawLine(arrow)
    for turn in (-_BARB_DEGREES, _BARB_DEGREES) if arrow.length() > _BARB_PIXELS else ():
        painter.drawLine(QLineF.fromPolar(_BARB_PIXELS, arrow.angle() + turn).translated(arrow.p2()))
    painter.setPen(QPen(QColor(theme.DARK.window), 1))
    painter.setBrush(colour)
    painter.drawEllipse(arrow.p1(), 3, 3)


def _paint_size(painter: QPainter, point: QPointF, newtons: float, colour: QColor) -> None:
    text = f"{newtons / 1000:.1f} kN" if newtons >= 1000 else f"{newtons:.0f} N"
    box = painter.fontMetrics().boundingRect(text).adjusted(-4, 0, 4, 0).toRectF()
    box.moveCenter(point + QPointF(0, box.height()))
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(QColor(theme.DARK.window))
    painter.drawRoundedRect(box, 4, 4)
    painter.setPen(colour)
    painter.drawText(box, Qt.AlignmentFlag.AlignCenter, text)
