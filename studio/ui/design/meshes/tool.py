"""New meshes, and the overlay that shows where they really collide."""

from collections.abc import Mapping, Sequence
from functools import cached_property, partial
from typing import TYPE_CHECKING

from PySide6.QtGui import QAction

from engine.bot import ROBOT_FILE
from studio.background.latest import Latest
from studio.bots.body.source import Source
from studio.bots.editing.document import Document
from studio.bots.editing.preview import Preview
from studio.bots.meshes.insertion import MeshPart, inserted
from studio.bots.meshes.overlay import overlay
from studio.ui import dialogs
from studio.ui.design.tool import Tool
from studio.ui.widgets.basic import action

if TYPE_CHECKING:
    from studio.ui.design.meshes.dialog import MeshDialog
    from studio.ui.design.page import DesignPage

_DECORATION = "collision surfaces"


class MeshTool(Tool):
    def __init__(self, page: "DesignPage") -> None:
        super().__init__(page)
        services = page.services
        self.add = action(page, "Draw or import a &mesh…", self._open_dialog, "Ctrl+Shift+M", "vector-polygon")
        self.show_surfaces = action(page, "Show &collision surfaces", self._toggle_surfaces)
        self.show_surfaces.setCheckable(True)
        self._preview: Preview | None = None
        self._painter: Latest[str] = Latest(services.games, services.post)
        self._painter.ready.connect(partial(page.robot.set_decoration, _DECORATION))
        self._painter.failed.connect(services.announced.emit)
        page.previewer.ready.connect(self._previewed)
        page.workspace.switched.connect(self._switched)

    def menus(self) -> Mapping[str, Sequence[QAction | None]]:
        return {"&Body": [self.add, self.show_surfaces]}

    @cached_property
    def dialog(self) -> "MeshDialog":
        from studio.ui.design.meshes.dialog import MeshDialog

        made = MeshDialog(self.page, self.page.services)
        made.chosen.connect(self._insert)
        return made

    @property
    def _has_meshes(self) -> bool:
        return bool(self._preview and "<mesh" in (self._preview.body.xml or ""))

    def _switched(self, _document: Document) -> None:
        self._preview = None
        self._draw_surfaces()

    def _previewed(self, preview: Preview) -> None:
        changed = not self._preview or preview.body.xml != self._preview.body.xml
        self._preview = preview
        if changed and preview.pose and self.show_surfaces.isChecked():
            self._draw_surfaces()

    def _toggle_surfaces(self) -> None:
        self._draw_surfaces()
        if self.show_surfaces.isChecked():
            self.page.views.show_page(self.page.robot)
            self.page.services.announced.emit(
                "Collision surfaces are green where they follow their mesh, and pink where they have a ghost."
                if self._has_meshes
                else "This robot has no meshes. Boxes, spheres and the like collide exactly as they look."
            )

    def _draw_surfaces(self) -> None:
        if self.show_surfaces.isChecked() and self._has_meshes and self._preview and self._preview.pose:
            self._painter.request(partial(overlay, self._preview.pose))
        else:
            self._painter.forget()
            self.page.robot.set_decoration(_DECORATION, "")

    def _open_dialog(self) -> None:
        if document := self.page.workspace.current:
            self.dialog.open_for(document.texts[ROBOT_FILE])

    def _insert(self, part: MeshPart) -> None:
        if document := self.page.workspace.current:
            with dialogs.reporting(self.page):
                text, name = inserted(document.texts[ROBOT_FILE], part)
                document.edit(ROBOT_FILE, text)
                self.page.editors.go_to(
                    ROBOT_FILE, next(node.line for node in Source(text).elements if node.get("name") == name)
                )
                self.page.services.announced.emit(f"Added {name} to the root body.")
