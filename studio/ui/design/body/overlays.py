"""What is drawn over the robot: the selected part's outline or axis, the balance, and the size box."""

import numpy as np
from PySide6.QtGui import QColor, QPainter

from engine.robot.node import Node
from engine.rules import BUILD
from engine.util.arrays import Floats
from studio.bots.body.assembly import Assembly
from studio.bots.body.frames import transformed
from studio.bots.body.view_model import BodyViewModel
from studio.bots.editing.stance import Stance
from studio.ui import theme
from studio.ui.design.body.shapes import box_corners, draw_arrowhead, draw_box, draw_dot, pen, polygon
from studio.ui.viewer.viewport import Project

_MAX_AXES = 12


class SelectionMarks:
    """Draws the selected part's box and joint axes, which show where it is even when other parts hide it."""

    def __init__(self, model: BodyViewModel) -> None:
        self._model = model
        self._boxes: list[Floats] = []
        self._axes: list[Floats] = []
        self.motion = np.eye(4)

    def refresh(self) -> None:
        model = self._model
        self._boxes, self._axes, self.motion = [], [], np.eye(4)
        if model.assembly and (node := model.selected) and model.is_drawn:
            self._trace(model.assembly, node)

    def paint(self, painter: QPainter, project: Project) -> None:
        painter.setPen(pen(QColor(255, 255, 255, 170), 1))
        for box in self._boxes:
            draw_box(painter, project(transformed(self.motion, box)))
        for axis in self._axes:
            tail, anchor, tip = pixels = project(transformed(self.motion, axis))
            painter.setPen(pen(theme.DARK.warning, 2, dashed=True))
            painter.drawPolyline(polygon(pixels))
            painter.setPen(pen(theme.DARK.window, 1))
            painter.setBrush(QColor(theme.DARK.warning))
            draw_arrowhead(painter, tail, tip)
            draw_dot(painter, anchor, 4)

    def _trace(self, assembly: Assembly, node: Node) -> None:
        def in_world(part: Node, points: Floats) -> Floats:
            return transformed(self._model.world_frame(assembly.parents[part]) @ assembly.local(part), points)

        if node.tag in ("geom", "site"):
            outline = assembly.outline(node) if node.tag == "geom" else np.outer((-1, 1), (0.01,) * 3)
            self._boxes = [in_world(node, box_corners(np.array([outline.min(axis=0), outline.max(axis=0)])))]
        for joint in assembly.joints_of(node)[:_MAX_AXES]:
            if assembly.kind(joint) != "free":
                reach = 0 if assembly.kind(joint) == "ball" else 0.45
                self._axes.append(in_world(joint, np.outer((-reach, 0, reach), (0, 0, 1))))


def paint_balance(painter: QPainter, project: Project, stance: Stance, root: Floats) -> None:
    """Paints the support polygon, and the centre of mass with a plumb line. `root` is the root's world frame."""
    colour = QColor(theme.DARK.good if stance.balanced else theme.DARK.error)
    support = project(transformed(root, stance.support))
    centre, foot = plumb = project(transformed(root, np.array([stance.centre, (*stance.centre[:2], stance.floor)])))
    painter.setPen(pen(colour, 1.5))
    painter.setBrush(QColor(colour.red(), colour.green(), colour.blue(), 45))
    painter.drawPolygon(polygon(support))
    painter.setPen(pen(colour, 1.5, dashed=True))
    painter.drawPolyline(polygon(plumb))
    painter.setPen(pen(theme.DARK.window, 1))
    painter.setBrush(colour)
    draw_dot(painter, foot, 3)
    painter.setBrush(QColor("white"))
    draw_dot(painter, centre, 6)
    if np.isfinite(centre).all():
        painter.setBrush(QColor(theme.DARK.window))
        for quarter in (0, 2):
            painter.drawPie(round(centre[0]) - 6, round(centre[1]) - 6, 12, 12, quarter * 90 * 16, 90 * 16)


def size_boxes(stance: Stance) -> tuple[Floats, Floats]:
    """The size box, centred on the room that the joints can reach, and that room."""
    limit = np.array(BUILD.max_spans)
    swept = stance.swept.clip(stance.rest[0] - limit, stance.rest[1] + limit)  # A free slide has no end.
    low = np.array([*(swept.mean(axis=0) - limit / 2)[:2], swept[0, 2]])
    return np.array([low, low + limit]), swept


def paint_size_box(painter: QPainter, project: Project, stance: Stance, root: Floats) -> None:
    allowed, swept = size_boxes(stance)
    fits = (np.ptp(swept, axis=0) <= np.ptp(allowed, axis=0) + BUILD.span_tolerance).all()
    painter.setPen(pen(theme.colours().accent, 1.5))
    draw_box(painter, project(transformed(root, box_corners(allowed))))
    painter.setPen(pen(theme.DARK.good if fits else theme.DARK.error, 1.2, dashed=True))
    draw_box(painter, project(transformed(root, box_corners(swept))))
