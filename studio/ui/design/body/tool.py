"""Adds the part tree, the inspector, the budget, the handles and the Body menu to the Design page."""

import math
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QActionGroup, QPainter
from PySide6.QtWidgets import QMenu, QWidget

from engine.bot import CONTROLLER_FILE
from engine.rules import BUILD
from studio.bots.body import commands
from studio.bots.body.deletion import delete
from studio.bots.body.duplication import duplicate, mirror
from studio.bots.body.frames import carried
from studio.bots.body.handles import Mode, Snap
from studio.bots.body.ready_parts import READY_PARTS
from studio.bots.body.workbench import Command, Workbench
from studio.bots.editing.document import Document
from studio.ui import dialogs
from studio.ui.design.body.bars import OfferBanner, button_row, float_over
from studio.ui.design.body.budget import Budget
from studio.ui.design.body.inspector import Inspector
from studio.ui.design.body.link import TextLink
from studio.ui.design.body.manipulator import Manipulator
from studio.ui.design.body.marks import paint_balance, paint_size_box, size_boxes
from studio.ui.design.body.tree import PartTree
from studio.ui.design.tool import Tool
from studio.ui.viewer.viewport import Project
from studio.ui.widgets.basic import STRETCH, action, column, row, splitter

if TYPE_CHECKING:
    from studio.ui.design.page import DesignPage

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
    def __init__(self, page: "DesignPage") -> None:
        super().__init__(page)
        self.bench = bench = Workbench(page.services.checks, page.services.post)
        self._viewport, self._link = page.robot.viewport, TextLink(page.editors, bench)
        self._viewport.overlays.append(self._paint_budget)
        self.manipulator = Manipulator(self._viewport, bench)
        self.tree, self.inspector, self.parts = PartTree(bench), Inspector(bench), QWidget()
        self._make_commands()
        self._make_switches()
        self.budget = Budget(bench, self.fill)
        self.banner = OfferBanner(bench, partial(page.editors.show_file, CONTROLLER_FILE))
        self._lay_out()
        page.workspace.switched.connect(self._switch)
        page.workspace.edited.connect(lambda _document, _file: bench.review_offer())
        page.previewer.ready.connect(bench.take)
        bench.wrote.connect(self._show_edit)
        bench.announced.connect(page.services.announced.emit)
        bench.refused.connect(partial(dialogs.tell, page))
        bench.selection_changed.connect(self._enable)
        bench.revealed.connect(lambda node: page.side.show_page(self.parts) if node else None)

    def menus(self) -> Mapping[str, Sequence[QAction | None]]:
        changes = [self.add, *self._on_selection, None, self.fill]
        return {"&Body": [*changes, None, *self.modes.values(), self.snapping, None, self.balance, self.size_box]}

    def shut_down(self) -> None:
        self.bench.close()

    def _make_commands(self) -> None:
        def command(text: str, run: Command, keys: str = "", glyph: str = "") -> QAction:
            return action(self.page, text, partial(self.bench.run, run), keys, glyph)

        self.ready = {kind: command(kind.capitalize(), partial(commands.add, kind)) for kind in READY_PARTS}
        self.add = self._submenu("&Add a part", "plus", list(self.ready.values()))
        self.duplicate = command("&Duplicate", partial(commands.on_selection, duplicate), "Ctrl+D", "content-duplicate")
        self.mirror = command(
            "&Mirror left to right", partial(commands.on_selection, mirror), "Ctrl+M", "flip-horizontal"
        )
        remove = partial(self.bench.run, partial(commands.on_selection, delete))
        self.delete = self._with_plain_key("De&lete", remove, "Del", "trash-can-outline")
        self.fill = command(f"&Fill ballast to {BUILD.max_mass:g} kg", commands.fill)
        self._on_selection = [self.duplicate, self.mirror, self.delete]

    def _make_switches(self) -> None:
        self.modes = {
            mode: self._with_plain_key(mode.capitalize(), partial(self.manipulator.set_mode, mode), key, glyph)
            for mode, (key, glyph) in _MODES.items()
        }
        self.snaps = {title: action(self.page, title, partial(self._set_snap, title)) for title in _SNAPS}
        self.snapping = self._submenu("&Snapping (hold Ctrl to drag without)", "magnet", list(self.snaps.values()))
        self.balance = action(self.page, "Show &balance", self._viewport.update, glyph="scale-balance")
        self.size_box = action(self.page, "Show the size bo&x", self._frame_size_box, glyph="cube-scan")
        for switches in (self.modes.values(), self.snaps.values()):
            group = QActionGroup(self)
            for switch in switches:
                group.addAction(switch)
        for switch in (*self.modes.values(), *self.snaps.values(), self.balance, self.size_box):
            switch.setCheckable(True)
        self.modes["move"].setChecked(True)
        self.snaps.get(str(self.page.services.settings.value("design/snap")), self.snaps[_FIRST_SNAP]).trigger()

    def _with_plain_key(self, text: str, run: Callable[[], None], key: str, glyph: str) -> QAction:
        """Its key works only in the picture and the tree, where nothing is typed."""
        made = action(self._viewport, text, run, key, glyph)
        made.setShortcutContext(Qt.ShortcutContext.WidgetShortcut)
        self.tree.addAction(made)
        return made

    def _submenu(self, title: str, glyph: str, entries: list[QAction]) -> QAction:
        menu = QMenu(self.page)
        menu.addActions(entries)
        opener = action(self.page, title, lambda: None, glyph=glyph)
        opener.setMenu(menu)
        return opener

    def _lay_out(self) -> None:
        page, changes = self.page, [self.add, *self._on_selection]
        halves = splitter("design-parts", Qt.Orientation.Vertical, {self.tree: 300, self.inspector: 290})
        self.parts.setLayout(layout := column(row(button_row(changes), STRETCH), halves, margins=(6, 1, 6, 0)))
        layout.setStretch(1, 1)
        page.side.add_page("Parts", self.parts)
        page.reports.add_page("Budget", self.budget)
        page.reports.tabs.currentChanged.connect(lambda _index: self._viewport.update())
        page.robot.body.insertWidget(0, self.banner)
        switches = [self.add, None, *self.modes.values(), self.snapping, None, self.balance, self.size_box]
        float_over(self._viewport, button_row(switches))

    def _switch(self, document: Document) -> None:
        self.bench.open(document)
        self._link.follow_current()

    def _show_edit(self, file: str) -> None:
        """Undo acts on the file on show."""
        editors = self.page.editors
        if file == CONTROLLER_FILE:
            editors.go_to(file, editors.editor(file).replaced_line)
        else:
            editors.raise_file(file)

    def _enable(self) -> None:
        for command in self._on_selection:
            command.setEnabled(self.bench.selected is not None)

    def _set_snap(self, title: str) -> None:
        self.manipulator.snap = _SNAPS[title]
        self.page.services.settings.setValue("design/snap", title)

    def _frame_size_box(self) -> None:
        preview = self.bench.preview
        if self.size_box.isChecked() and preview and preview.stance and preview.pose:
            centre = carried(preview.pose.frames[0], size_boxes(preview.stance)[0].mean(axis=0))
            radius = 0.56 * math.hypot(*BUILD.max_spans)
            self._viewport.look(self._viewport.camera.framing(centre, radius, self._viewport.aspect))
        else:
            self.page.robot.frame()

    def _paint_budget(self, painter: QPainter, project: Project) -> None:
        """The balance shows whenever the budget does."""
        preview = self.bench.preview
        if preview and preview.stance and preview.pose:
            if self.size_box.isChecked():
                paint_size_box(painter, project, preview.stance, preview.pose.frames[0])
            if self.balance.isChecked() or self.budget.isVisible():
                paint_balance(painter, project, preview.stance, preview.pose.frames[0])
