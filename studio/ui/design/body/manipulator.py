"""The mouse in the robot's picture: a click selects a part, and a drag on a handle changes it."""

import numpy as np
from PySide6.QtCore import QEvent, QObject, QPointF, Qt
from PySide6.QtGui import QColor, QKeyEvent, QMouseEvent, QPainter
from PySide6.QtWidgets import QApplication

from studio.bots.body.frames import transformed
from studio.bots.body.handles import LEVEL, Drag, Gizmo, Handle, Mode, Snap, handled_part
from studio.bots.body.view_model import BodyViewModel
from studio.games.scene import Emphasis
from studio.ui import theme
from studio.ui.design.body.overlays import SelectionMarks
from studio.ui.design.body.shapes import distance_to_line, draw_arrowhead, draw_dot, pen, polygon
from studio.ui.viewer.viewport import Project, Viewport, draw_tag

_ARROW_PIXELS, _GRAB_PIXELS = 72, 8
_COLOURS = ("#f0555f", "#55cc6a", "#4f9dff", "#ffffff")  # X, Y, Z and the level handle
_HOVERED = "#ffd75e"


class Manipulator(QObject):
    """Watches the viewport's events, and lets through those that steer the camera."""

    def __init__(self, viewport: Viewport, model: BodyViewModel) -> None:
        super().__init__(viewport)
        self._viewport, self._model, self._marks = viewport, model, SelectionMarks(model)
        self.mode: Mode = "move"
        self.snap = Snap()
        self.drag: Drag | None = None
        self._gizmo: Gizmo | None = None
        self._hovered: int | None = None
        self._pressed: QPointF | None = None  # Forgotten once the pointer has moved too far for a click.
        self._grabbed = False
        viewport.setMouseTracking(True)
        viewport.installEventFilter(self)
        viewport.overlays += [self._marks.paint, self._paint]
        model.rebuilt.connect(self.refresh)
        model.selection_changed.connect(self.refresh)

    def set_mode(self, mode: Mode) -> None:
        self.mode = mode
        self.refresh()

    def handles(self) -> list[Handle]:
        if not self._gizmo:
            return []
        height = self._viewport.camera.picture_height(self._gizmo.origin)
        return self._gizmo.handles(height * _ARROW_PIXELS / self._viewport.height()) if height > 0 else []

    def refresh(self) -> None:
        """Rebuilds the handles and the highlight for the selected part, and abandons any drag."""
        model, assembly, node = self._model, self._model.assembly, self._model.selected
        self._gizmo = self.drag = self._hovered = None
        self._marks.refresh()
        if assembly and node and model.is_drawn and (part := handled_part(assembly, node, self.mode)):
            self._gizmo = Gizmo(assembly, part, self.mode, model.world_frame(assembly.parents[part]))
        self._viewport.emphasise(Emphasis(self._selected_geoms() if model.is_drawn else ()))
        self._viewport.update()

    def eventFilter(self, _watched: QObject, event: QEvent) -> bool:
        kinds = QEvent.Type
        if isinstance(event, QKeyEvent):
            return event.type() == kinds.KeyPress and event.key() == Qt.Key.Key_Escape and self._escape()
        if not isinstance(event, QMouseEvent):
            return False
        if event.type() == kinds.MouseMove:
            return self._move(event)
        return self._release(event) if event.type() == kinds.MouseButtonRelease else self._press(event)

    def _selected_geoms(self) -> tuple[int, ...]:
        assembly, node = self._model.assembly, self._model.selected
        chosen = set(assembly.geoms_of(node)) if assembly and node else set()
        return tuple(index for index, geom in enumerate(assembly.geoms) if geom in chosen) if assembly else ()

    def _handle_at(self, place: QPointF) -> int | None:
        distances = [distance_to_line(self._viewport.project(handle.points), place) for handle in self.handles()]
        return int(np.argmin(distances)) if distances and min(distances) <= _GRAB_PIXELS else None

    def _press(self, event: QMouseEvent) -> bool:
        if self._grabbed or event.button() != Qt.MouseButton.LeftButton:
            return self._grabbed
        self._pressed, self._hovered = event.position(), self._handle_at(event.position())
        if self._gizmo and self._hovered is not None and self._model.is_current:
            self.drag = Drag(self._gizmo, self.handles()[self._hovered], self._viewport.ray(event.position()))
            self._grabbed = True
        return self._grabbed

    def _move(self, event: QMouseEvent) -> bool:
        place, viewport = event.position(), self._viewport
        if self._pressed is not None:
            if (place - self._pressed).manhattanLength() < QApplication.startDragDistance() / 2:
                return True
            self._pressed = None
        if drag := self.drag:
            unsnapped = event.modifiers() & Qt.KeyboardModifier.ControlModifier
            drag.pull(viewport.ray(place), Snap() if unsnapped else self.snap)
            self._marks.motion = drag.motion
            carries = drag.gizmo.node.tag in ("body", "geom")
            viewport.emphasise(Emphasis(viewport.emphasis.geoms, drag.motion if carries else None))
            viewport.update()
        elif not event.buttons() and (hovered := self._handle_at(place)) != self._hovered:
            self._hovered = hovered
            viewport.update()
        return self._grabbed

    def _release(self, event: QMouseEvent) -> bool:
        if event.button() != Qt.MouseButton.LeftButton:
            return self._grabbed
        drag, clicked = self.drag, self._pressed is not None and not self._grabbed
        self.drag, self._pressed, self._grabbed = None, None, False
        if drag and drag.changed and self._model.is_current:
            self._gizmo = None  # Until the check has placed the part anew.
            self._model.replace_text(drag.text())
        elif drag:
            self.refresh()
        elif clicked and self._model.is_drawn:
            self._viewport.pick(event.position(), self._picked)
        return False

    def _picked(self, geom: int | None) -> None:
        if assembly := self._model.assembly:
            self._model.choose(assembly.geoms[geom] if geom is not None and geom < len(assembly.geoms) else None)

    def _escape(self) -> bool:
        if self.drag:
            self.refresh()
        else:
            self._model.choose(None)
        return True

    def _paint(self, painter: QPainter, project: Project) -> None:
        drag = self.drag
        for index, handle in enumerate(self.handles()):
            if drag and index != self._hovered:
                continue
            pixels = project(transformed(drag.motion, handle.points) if drag else handle.points)
            colour = _HOVERED if index == self._hovered else _COLOURS[handle.axis]
            for stroke in (pen(QColor(0, 0, 0, 110), 4.5), pen(colour, 2.5)):
                painter.setPen(stroke)
                painter.drawPolyline(polygon(pixels))
            painter.setPen(pen(theme.DARK.window, 1))
            painter.setBrush(QColor(colour))
            if self.mode == "resize" or handle.axis == LEVEL:
                draw_dot(painter, pixels[-1], 5)
            elif self.mode == "move":
                draw_arrowhead(painter, *pixels)
        if drag and drag.reading:
            width = self._viewport.width()
            draw_tag(painter, QPointF(width / 2, 24), drag.reading, width - 40, theme.DARK.raised, theme.DARK.text)
