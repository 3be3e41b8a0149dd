"""Adds the part tree, the inspector, the budget, the handles and the Body menu to the Design page."""

import math
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QActionGroup, QPainter
from PySide6.QtWidgets import QWidget

from engine.bot import CONTROLLER_FILE
from engine.rules import BUILD
from studio.bots.body.ballast import fill_ballast
from studio.bots.body.frames import transformed
from studio.bots.body.handles import Mode, Snap
from studio.bots.body.view_model import BodyViewModel
from studio.bots.editing.document import Document
from studio.ui import dialogs
from studio.ui.design.body.bars import ControllerBanner, button_row, float_over
from studio.ui.design.body.budget import Budget
from studio.ui.design.body.commands import BodyCommands, with_plain_key
from studio.ui.design.body.cursor_link import CursorLink
from studio.ui.design.body.edge_picker import EdgePicker
from studio.ui.design.body.inspector import Inspector
from studio.ui.design.body.manipulator import Manipulator
from studio.ui.design.body.overlays import paint_balance, paint_size_box, size_boxes
from studio.ui.design.body.tree import PartTree
from studio.ui.design.editing.editors import Editors
from studio.ui.design.tool import Tool
from studio.ui.services import Services
from studio.ui.viewer.robot_view import RobotView
from studio.ui.viewer.viewport import Project
from studio.ui.widgets.basic import STRETCH, Card, action, checkable, column, row, splitter, submenu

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
        self.edge_picker = EdgePicker(self._viewport, model)  # Made later, so it sees the mouse first.
        self.tree, self.parts = PartTree(model), QWidget()
        self.commands = commands = BodyCommands(parent, model, self.edge_picker, (self._viewport, self.tree))
        self._make_options()
        self._make_switches()
        self.inspector, self.budget = Inspector(model, self.whole_class), Budget(model, commands.fill)
        self.banner = ControllerBanner(model, partial(editors.show_file, CONTROLLER_FILE))
        self._lay_out(side, reports)
        handles = submenu(parent, "&Handles", "cursor-move", [*self.modes.values(), None, self.snapping])
        options = [commands.fill, self.refill, None, handles, self.symmetry, self.whole_class]
        self.menus = {"&Body": [*commands.on_parts, None, *options], "&View": [self.balance, self.size_box]}
        self._workspace.switched.connect(self._switch)
        self._workspace.edited.connect(lambda _document, _file: model.refresh_update())
        model.wrote.connect(self._show_edit)
        model.announced.connect(self._announce)
        model.refused.connect(partial(dialogs.tell, parent))
        self.edge_picker.toggled.connect(self.manipulator.suspend)
        self.manipulator.menu_asked.connect(commands.context_menu.popup)
        self.tree.customContextMenuRequested.connect(
            lambda place: commands.context_menu.popup(self.tree.viewport().mapToGlobal(place))
        )
        model.revealed.connect(lambda node: side.raise_page(self.parts) if node else None)

    def _make_options(self) -> None:
        """Makes the switches that decide how far an edit reaches."""
        command = partial(action, self._parent)
        self.symmetry = checkable(
            command("S&ymmetry: mirrored pairs change as one", self._set_reach, glyph="butterfly-outline")
        )
        self.whole_class = checkable(command("Change inherited values for the &whole class", self._set_reach))
        self.refill = checkable(command("&Keep the ballast filled", self._set_refill))
        self.model.symmetric = bool(self._services.settings.value("design/symmetry", True, bool))
        self.symmetry.setChecked(self.model.symmetric)

    def _make_switches(self) -> None:
        places = self._viewport, self.tree
        self.modes = {
            mode: with_plain_key(places, mode.capitalize(), partial(self.manipulator.set_mode, mode), key, glyph)
            for mode, (key, glyph) in _MODES.items()
        }
        self.snaps = {title: action(self._parent, title, partial(self._set_snap, title)) for title in _SNAPS}
        self.snapping = submenu(
            self._parent, "&Snapping (hold Ctrl to drag without)", "magnet", list(self.snaps.values())
        )
        self.balance = checkable(action(self._parent, "Show &balance", self._viewport.update, glyph="scale-balance"))
        self.size_box = checkable(action(self._parent, "Show the size bo&x", self._frame_size_box, glyph="cube-scan"))
        for switches in (self.modes.values(), self.snaps.values()):
            group = QActionGroup(self)
            for switch in switches:
                group.addAction(checkable(switch))
        self._switches = [*self.modes.values(), self.snapping, self.symmetry, None, self.balance, self.size_box]
        self.modes["move"].setChecked(True)
        self.snaps.get(str(self._services.settings.value("design/snap")), self.snaps[_FIRST_SNAP]).trigger()

    def _lay_out(self, side: Card, reports: Card) -> None:
        commands = self.commands
        changes = [commands.add, commands.hinge_on_edge, commands.duplicate, commands.mirror, commands.delete]
        halves = splitter(
            self._services.settings, "design-parts", Qt.Orientation.Vertical, {self.tree: 300, self.inspector: 290}
        )
        self.parts.setLayout(column(row(button_row(changes), STRETCH), halves, margins=(6, 1, 6, 0), grow=halves))
        side.add_page("Parts", self.parts)
        reports.add_page("Budget", self.budget)
        reports.tabs.currentChanged.connect(lambda _index: self._viewport.update())
        self._robot.body.insertWidget(0, self.banner)
        float_over(self._viewport, button_row([commands.add, None, *self._switches]))

    def _switch(self, document: Document) -> None:
        self.model.open(document)
        self._link.follow_current()
        self.model.refills_ballast = document.entry.reference in self._refilled_bots()
        self.refill.setChecked(self.model.refills_ballast)

    def _show_edit(self, file: str) -> None:
        """Shows the file that was just changed, because Undo acts on the file on show."""
        if file == CONTROLLER_FILE:
            self._editors.go_to(file, self._editors.editor(file).replaced_line)
        else:
            self._editors.raise_file(file)

    def _set_reach(self) -> None:
        self.model.symmetric, self.model.whole_class = self.symmetry.isChecked(), self.whole_class.isChecked()
        self._services.settings.setValue("design/symmetry", self.model.symmetric)
        self.manipulator.refresh()
        self.inspector.refresh()

    def _refilled_bots(self) -> set[str]:
        return set(str(self._services.settings.value("design/refilled", "")).splitlines())

    def _set_refill(self) -> None:
        """Remembers the choice for this bot alone, since another may be light on purpose."""
        bots = self._refilled_bots() - {self._document.entry.reference}
        self.model.refills_ballast = self.refill.isChecked()
        if self.refill.isChecked():
            bots.add(self._document.entry.reference)
            self.model.run(fill_ballast)
        self._services.settings.setValue("design/refilled", "\n".join(sorted(bots)))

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
