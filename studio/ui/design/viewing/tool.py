"""Adds the orthographic views, the ruler and the joints' sliders to the robot's picture."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QLineF, QPointF, Qt
from PySide6.QtGui import QAction, QActionGroup, QColor, QPainter, QPen
from PySide6.QtWidgets import QWidget

from studio.bots.body.frames import transformed
from studio.bots.editing.document import Document
from studio.bots.editing.joint_poses import PosingViewModel
from studio.bots.editing.preview import Pose, Preview
from studio.games.camera import PERSPECTIVE, VIEWS, Camera
from studio.ui import theme
from studio.ui.design.tool import Tool
from studio.ui.design.viewing.pose_panel import PosePanel
from studio.ui.design.viewing.ruler import Ruler
from studio.ui.services import Services
from studio.ui.viewer.robot_view import RobotView
from studio.ui.viewer.viewport import Project, draw_tag
from studio.ui.widgets.basic import Card, action, checkable, submenu

_SCALE_PIXELS = 110  # the longest that the scale bar may be
_SCALE_MILLIMETRES = (10_000, 5000, 2000, 1000, 500, 200, 100, 50, 20, 10, 5, 2, 1)


class ViewingTool(Tool):
    """`model.previewed` gives the live check's previews as they are posed, for whatever draws them."""

    def __init__(self, parent: QWidget, services: Services, robot: RobotView, views: Card) -> None:
        super().__init__(parent, services)
        self.model = PosingViewModel(services.checks, services.post, self._announce)
        self._robot, self._viewport, self._tabs = robot, robot.viewport, views
        self._pose: Pose | None = None
        self._view = PERSPECTIVE
        self.views = {
            view: self._switch(f"{view} view", partial(self._look, view), str(key))
            for key, view in enumerate([PERSPECTIVE, *VIEWS])
        }
        group = QActionGroup(self)
        for switch in self.views.values():
            group.addAction(switch)
        self.views[PERSPECTIVE].setChecked(True)
        self.measure = self._switch("Ru&ler", self._show_picture, "L", "ruler")
        self.pose = self._switch("Pose the &joints", self._toggle_panel, "J", "robot-industrial")
        self._directions = submenu(self._viewport, "Front, side or &top view", "axis-arrow", self.views.values())
        self.menus = {"&View": [self._directions, self.measure, self.pose]}
        self.ruler, self.panel = Ruler(self._viewport, self.measure), PosePanel(self.model)
        self._lay_out()
        self._viewport.overlays.append(self._paint_scale)
        self._viewport.drawn.connect(self._follow_camera)
        self.model.previewed.connect(self._follow_pose)
        self._workspace.switched.connect(lambda _document: self.model.clear())
        self._workspace.edited.connect(self._edited)

    def _edited(self, document: Document, _file: str) -> None:
        if document is self._workspace.current:
            self.model.forget_preview()

    def _switch(self, text: str, run: Callable[[], None], key: str, glyph: str = "") -> QAction:
        """Makes a command whose key works only in the picture, where nothing is typed."""
        made = checkable(action(self._viewport, text, run, key, glyph))
        made.setShortcutContext(Qt.ShortcutContext.WidgetShortcut)
        return made

    def _lay_out(self) -> None:
        for command in (self._directions, self.measure, self.pose):
            self._robot.add_button(command)
        self._robot.picture_row.addWidget(self.panel)
        self.panel.hide()

    def _show_picture(self) -> None:
        self._tabs.show_page(self._robot)
        self._viewport.setFocus()

    def _look(self, view: str) -> None:
        self._show_picture()
        self._viewport.camera = VIEWS.get(view, Camera())
        self._robot.frame()
        self._follow_camera()

    def _toggle_panel(self) -> None:
        """Closing the sliders ends the pose, so that the picture never differs from the text without them."""
        self._show_picture()
        self.panel.setVisible(self.pose.isChecked())
        self.model.reset()

    def _follow_camera(self) -> None:
        if (view := self._viewport.camera.view) != self._view:
            self._view = view
            self.views[view].setChecked(True)
            self.ruler.clear()  # Points that were picked in a flat view have no true depth.

    def _follow_pose(self, preview: Preview) -> None:
        pose, before = preview.pose, self._pose
        if pose and not (before and pose.looks_like(before)):
            self._pose = pose
            self.ruler.clear()
            if preview.stance:  # The picture has the robot a little above the platform, as a game starts it.
                self.ruler.ground = float(transformed(pose.frames[0], preview.stance.support[0])[2])

    def _paint_scale(self, painter: QPainter, _project: Project) -> None:
        """Paints an orthographic view's name over a scale bar."""
        camera, dark = self._viewport.camera, theme.DARK
        if not camera.orthographic:
            return
        pixels_a_mm = self._viewport.height() / (1000 * camera.height)
        length = next((each for each in _SCALE_MILLIMETRES if each * pixels_a_mm <= _SCALE_PIXELS), 1)
        middle, half = QPointF(self._viewport.width() - 72, 56), length * pixels_a_mm / 2
        tag = draw_tag(painter, middle, f"{camera.view}  ·  {length:,} mm", 140, dark.raised, dark.text)
        left, right, y = middle.x() - half, middle.x() + half, tag.bottom() + 8
        painter.setPen(QPen(QColor(theme.colours().text), 1.5))
        painter.drawLines(
            [QLineF(left, y, right, y), QLineF(left, y - 4, left, y + 4), QLineF(right, y - 4, right, y + 4)]
        )
