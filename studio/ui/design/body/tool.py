"""Adds the part tree, the inspector, the budget, the handles and the Body menu to the Design page."""

import math
from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QActionGroup, QPainter
from PySide6.QtWidgets import QMenu, QWidget

from engine.bot import CONTROLLER_FILE
from engine.rules import BUILD
from studio.bots.body.ballast import fill_ballast
from studio.bots.body.deletion import delete
from studio.bots.body.duplication import duplicate, mirror
from studio.bots.body.frames import transformed
from studio.bots.body.handles import Mode, Snap
from studio.bots.body.ready_parts import READY_PARTS, add_part
from studio.bots.body.view_model import BodyViewModel
from studio.bots.editing.document import Document
from studio.ui import dialogs
from studio.ui.design.body.bars import ControllerBanner, button_row, float_over
from studio.ui.design.body.budget import Budget
from studio.ui.design.body.cursor_link import CursorLink
from studio.ui.design.body.inspector import Inspector
from studio.ui.design.body.manipulator import Manipulator
from studio.ui.design.body.overlays import paint_balance, paint_size_box, size_boxes
from studio.ui.design.body.tree import PartTree
from studio.ui.design.editing.editors import Editors
from studio.ui.design.tool import Tool
from studio.ui.services import Services
from studio.ui.viewer.robot_view import RobotView
from studio.ui.viewer.viewport import Project
from studio.ui.widgets.basic import STRETCH, Card, action, checkable, column, row, splitter

_MODES: dict[Mode, tuple[str, str]] = {
    "move": ("W", "cursor-move"),
    "turn": ("E", "rotate-3d-variant"),
    "resize": ("R", "arrow-expand"),
}
_SNAPS = {
    "No snapping": Snap(),
    "1 mm and 1°": Snap(0.001, 1),
    "5 mm and 5°": Snap(0.005, 5),
    "10 mm and 15°": Snap(0.01, 15),
    "50 mm and 45°": Snap(0.05, 45),
}
_FIRST_SNAP = "5 mm and 5°"


class BodyTool(Tool):
    def __init__(
        self, parent: QWidget, services: Services, editors: Editors, robot: RobotView, side: Card, reports: Card
    ) -> None:
        super().__init__(parent, services)
        self.model = model = BodyViewModel(services.checks, services.executors)
        self._editors, self._robot, self._viewport = editors, robot, robot.viewport
        self._link = CursorLink(editors, model)
        self._viewport.overlays.append(self._paint_budget)
        self.manipulator = Manipulator(self._viewport, model)
        self.tree, self.inspector, self.parts = PartTree(model), Inspector(model), QWidget()
        self._make_commands()
        self._make_switches()
        self.budget = Budget(model, self.fill)
        self.banner = ControllerBanner(model, partial(editors.show_file, CONTROLLER_FILE))
        self._lay_out(side, reports)
        self.menus = {"&Body": [self.add, *self._on_selection, None, self.fill, None, *self._switches]}
        self._workspace.switched.connect(self._switch)
        self._workspace.edited.connect(lambda _document, _file: model.refresh_update())
        model.wrote.connect(self._show_edit)
        model.announced.connect(self._announce)
        model.refused.connect(partial(dialogs.tell, parent))
        model.selection_changed.connect(self._enable)
        model.revealed.connect(lambda node: side.show_page(self.parts) if node else None)

    def _make_commands(self) -> None:
        command = partial(action, self._parent)
        run, on_selection = self.model.run, partial(self.model.run, on_selection=True)
        adders = {kind: partial(add_part, kind=kind) for kind in READY_PARTS}
        self.ready = {kind: command(kind.capitalize(), partial(run, add)) for kind, add in adders.items()}
        self.add = self._submenu("&Add a part", "plus", list(self.ready.values()))
        self.duplicate = command("&Duplicate", partial(on_selection, duplicate), "Ctrl+D", "content-duplicate")
        self.mirror = command("&Mirror left to right", partial(on_selection, mirror), "Ctrl+M", "flip-horizontal")
        self.delete = self._with_plain_key("De&lete", partial(on_selection, delete), "Del", "trash-can-outline")
        self.fill = command(f"&Fill ballast to {BUILD.max_mass:g} kg", partial(run, fill_ballast))
        self._on_selection = [self.duplicate, self.mirror, self.delete]

    def _make_switches(self) -> None:
        self.modes = {
            mode: self._with_plain_key(mode.capitalize(), partial(self.manipulator.set_mode, mode), key, glyph)
            for mode, (key, glyph) in _MODES.items()
        }
        self.snaps = {title: action(self._parent, title, partial(self._set_snap, title)) for title in _SNAPS}
        self.snapping = self._submenu("&Snapping (hold Ctrl to drag without)", "magnet", list(self.snaps.values()))
        self.balance = checkable(action(self._parent, "Show &balance", self._viewport.update, glyph="scale-balance"))
        self.size_box = checkable(action(self._parent, "Show the size bo&x", self._frame_size_box, glyph="cube-scan"))
        for switches in (self.modes.values(), self.snaps.values()):
            group = QActionGroup(self)
            for switch in switches:
                group.addAction(checkable(switch))
        self._switches = [*self.modes.values(), self.snapping, None, self.balance, self.size_box]
        self.modes["move"].setChecked(True)
        self.snaps.get(str(self._services.settings.value("design/snap")), self.snaps[_FIRST_SNAP]).trigger()

    def _with_plain_key(self, text: str, run: Callable[[], None], key: str, glyph: str) -> QAction:
        """Makes a command whose key works only in the picture and the tree, where nothing is typed."""
        made = action(self._viewport, text, run, key, glyph)
        made.setShortcutContext(Qt.ShortcutContext.WidgetShortcut)
        self.tree.addAction(made)
        return made

    def _submenu(self, title: str, glyph: str, entries: list[QAction]) -> QAction:
        menu = QMenu(self._parent)
        menu.addActions(entries)
        opener = action(self._parent, title, lambda: None, glyph=glyph)
        opener.setMenu(menu)
        return opener

    def _lay_out(self, side: Card, reports: Card) -> None:
        changes = [self.add, *self._on_selection]
        halves = splitter("design-parts", Qt.Orientation.Vertical, {self.tree: 300, self.inspector: 290})
        self.parts.setLayout(column(row(button_row(changes), STRETCH), halves, margins=(6, 1, 6, 0), grow=halves))
        side.add_page("Parts", self.parts)
        reports.add_page("Budget", self.budget)
        reports.tabs.currentChanged.connect(lambda _index: self._viewport.update())
        self._robot.body.insertWidget(0, self.banner)
        float_over(self._viewport, button_row([self.add, None, *self._switches]))

    def _switch(self, document: Document) -> None:
        self.model.open(document)
        self._link.follow_current()

    def _show_edit(self, file: str) -> None:
        """Shows the file that was just changed, because Undo acts on the file on show."""
        if file == CONTROLLER_FILE:
            self._editors.go_to(file, self._editors.editor(file).replaced_line)
        else:
            self._editors.raise_file(file)

    def _enable(self) -> None:
        for command in self._on_selection:
            command.setEnabled(self.model.selected is not None)

    def _set_snap(self, title: str) -> None:
        self.manipulator.snap = _SNAPS[title]
        self._services.settings.setValue("design/snap", title)

    def _frame_size_box(self) -> None:
        preview = self.model.preview
        if self.size_box.isChecked() and preview and preview.stance and preview.pose:
            centre = transformed(preview.pose.frames[0], size_boxes(preview.stance)[0].mean(axis=0))
            radius = 0.56 * math.hypot(*BUILD.max_spans)
            self._viewport.look(self._viewport.camera.framing(centre, radius, self._viewport.aspect))
        else:
            self._robot.frame()

    def _paint_budget(self, painter: QPainter, project: Project) -> None:
        """Paints the size box and the balance if they are switched on, and the balance whenever the budget shows."""
        preview = self.model.preview
        if preview and preview.stance and preview.pose:
            if self.size_box.isChecked():
                paint_size_box(painter, project, preview.stance, preview.pose.frames[0])
            if self.balance.isChecked() or self.budget.isVisible():
                paint_balance(painter, project, preview.stance, preview.pose.frames[0])
