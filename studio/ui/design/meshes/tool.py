"""Adds the mesh dialog, and the overlay that shows where meshes really collide, to the Design page."""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QWidget

from engine.bot import ROBOT_FILE
from engine.robot.node import Node
from studio.background.task import Task
from studio.bots.body.view_model import BodyViewModel
from studio.bots.editing.document import Document
from studio.bots.editing.preview import Preview
from studio.bots.meshes.insertion import MeshPart, add_mesh
from studio.bots.meshes.opened_mesh import OpenedMesh, open_mesh
from studio.bots.meshes.overlay import overlay
from studio.bots.meshes.recipe import MeshFile, Target
from studio.bots.meshes.replacement import replace_mesh
from studio.ui import dialogs
from studio.ui.design.tool import Tool
from studio.ui.services import Services
from studio.ui.viewer.robot_view import RobotView
from studio.ui.widgets.basic import Card, action, checkable

if TYPE_CHECKING:
    from studio.ui.design.meshes.dialog import MeshDialog, MeshForm


class MeshTool(Tool):
    def __init__(self, parent: QWidget, services: Services, body: BodyViewModel, robot: RobotView, views: Card) -> None:
        super().__init__(parent, services)
        self._body, self._robot, self._views = body, robot, views
        self.add = action(parent, "Draw or import a &mesh…", self._open_dialog, "Ctrl+Shift+M", "vector-polygon")
        self.edit = action(
            parent, "&Edit the selected mesh…", self._open_selected, "Ctrl+Shift+E", "vector-square-edit"
        )
        self.edit.setEnabled(False)
        robot.add_button(self.edit)
        self.show_surfaces = checkable(action(parent, "Show &collision surfaces", self._toggle_surfaces))
        self.menus = {"&Body": [self.add, self.edit], "&View": [self.show_surfaces]}
        self.dialog: MeshDialog | None = None  # while it is open
        self._last_form: MeshForm | None = None
        self._preview: Preview | None = None
        self._inserted = False  # whether the next preview is the first with a new mesh
        self._task = Task(services.games, services.post, self._announce, latest_wins=True)
        self._opening = Task(services.games, services.post, services.failed.emit, latest_wins=True)
        self._workspace.switched.connect(self._switched)
        body.selection_changed.connect(lambda: self.edit.setEnabled(self._selected_geom is not None))

    @property
    def _selected_geom(self) -> Node | None:
        """The selected mesh geom, or the only one of the selected part."""
        assembly, node = self._body.assembly, self._body.selected
        geoms = [geom for geom in assembly.geoms_of(node) if assembly.mesh(geom)] if assembly and node else []
        return geoms[0] if len(geoms) == 1 else None

    @property
    def _has_meshes(self) -> bool:
        return bool(self._preview and "<mesh" in (self._preview.body.xml or ""))

    def _switched(self, _document: Document) -> None:
        self._preview = None
        self._opening.cancel()
        self._draw_surfaces()

    def set_preview(self, preview: Preview) -> None:
        before, self._preview = self._preview.pose if self._preview else None, preview
        if self._inserted and preview.pose:
            self._inserted = False
            self._robot.frame()  # A part in front often lies outside the picture.
        if preview.pose and not (before and before.looks_like(preview.pose)) and self.show_surfaces.isChecked():
            self._draw_surfaces()

    def _toggle_surfaces(self) -> None:
        self._draw_surfaces()
        if self.show_surfaces.isChecked():
            self._views.show_page(self._robot)
            self._announce(
                "Collision surfaces are green where they follow their mesh, and pink where they have a ghost."
                if self._has_meshes
                else "This robot has no meshes. Boxes, spheres and the like collide exactly as they look."
            )

    def _draw_surfaces(self) -> None:
        if self.show_surfaces.isChecked() and self._has_meshes and self._preview and self._preview.pose:
            self._task.run(partial(overlay, self._preview.pose), self._robot.set_decoration)
        else:
            self._task.cancel()
            self._robot.set_decoration("")

    def _open_selected(self) -> None:
        if geom := self._selected_geom:
            work = partial(open_mesh, self._document.texts[ROBOT_FILE], geom.get("name").strip())
            self._opening.run(work, self._open_dialog)

    def _open_dialog(self, opened: OpenedMesh | None = None) -> None:
        from studio.ui.design.meshes.dialog import MeshDialog, MeshForm

        if self.dialog:
            return
        form = self._last_form if self._last_form and not opened else MeshForm()
        self.dialog = MeshDialog(self._parent, self._services, self._document.texts[ROBOT_FILE], form, opened)
        self.dialog.chosen.connect(self._insert)
        self.dialog.finished.connect(self._dialog_closed)
        self.dialog.open()

    def add_file(self, path: Path) -> None:
        """Opens the dialog on an STL or OBJ file."""
        from studio.ui.design.meshes.dialog import MeshForm

        self._last_form = (self._last_form or MeshForm())._replace(file=MeshFile(path), tab=1, name="")
        self.add.trigger()

    def _dialog_closed(self) -> None:
        assert self.dialog
        if not self.dialog.target:
            self._last_form = self.dialog.form
        self.dialog = None

    def _insert(self, part: MeshPart, target: Target | None) -> None:
        with dialogs.reporting(self._parent):
            command = partial(replace_mesh, part=part, target=target) if target else partial(add_mesh, part=part)
            self._body.run_at_once(command)
            self._inserted = not target
