"""The Design page, which lays out its tools and gives each the objects that it needs."""

from collections.abc import Mapping, Sequence
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QWidget

from engine.bot import CONTROLLER_FILE, ROBOT_FILE
from engine.match.recording import Recording
from studio.bots.editing.document import Document
from studio.bots.editing.library import Entry
from studio.bots.versions.version_store import VersionStore
from studio.ui import dialogs
from studio.ui.design.assist.tool import AssistTool
from studio.ui.design.body.tool import BodyTool
from studio.ui.design.debugger.tool import DebuggerTool
from studio.ui.design.editing.editors import Editors
from studio.ui.design.editing.live_check import LiveCheck
from studio.ui.design.editing.problems import Problems
from studio.ui.design.files.bot_list import BotList
from studio.ui.design.files.export_actions import ExportActions
from studio.ui.design.files.file_actions import FileActions
from studio.ui.design.files.import_actions import ImportActions
from studio.ui.design.game.tool import GameTool
from studio.ui.design.layouts import LAYOUTS
from studio.ui.design.meshes.tool import MeshTool
from studio.ui.design.rig.tool import RigTool
from studio.ui.design.testing.tool import BotTestsTool
from studio.ui.design.testing.version_opponents import VersionOpponents
from studio.ui.design.tuning.tool import TuningTool
from studio.ui.design.versions.conflict_tool import ConflictTool
from studio.ui.design.versions.tool import VersionsTool
from studio.ui.design.viewing.tool import ViewingTool
from studio.ui.pages.page import Page
from studio.ui.services import Services
from studio.ui.viewer.robot_view import RobotView
from studio.ui.widgets.basic import Card, action, column, label, panel, row, submenu, tool_button
from studio.ui.widgets.docks import Dock, DockArea
from studio.ui.widgets.elided_label import ElidedLabel


class DesignPage(Page):
    """Four cards of tabs: `views` has the arena, and `side`, `editors` and `reports` are docks around it."""

    def __init__(self, services: Services) -> None:
        super().__init__()
        self.services, self.workspace = services, services.workspace
        self.files = files = FileActions(self, services, self.visibility)
        self.version_store = VersionStore(services.post, services.failed.emit)
        self.exports = exports = ExportActions(self, services, self.version_store)
        bot_menu = [files.duplicate, files.rename, files.remove, files.show_folder, None, exports.export, exports.enter]
        self.bots = BotList(self.workspace, [files.new, files.open, files.duplicate, exports.export], bot_menu)
        self.editors, self.problems, self.robot = Editors(self.workspace), Problems(), RobotView(services)
        self.side = Card({"Bots": self.bots})
        self.views = Card({"Robot": self.robot})
        self.reports = Card({"Problems": self.problems})
        self.game = GameTool(self, services, self.editors, self.views, self.reports)
        self._name, self._state = label(role="title"), ElidedLabel()
        self._lay_out()
        self._add_tools()
        self._connect()
        self._menus = self._make_menus()

    def begin(self, sample: str) -> None:
        """Opens the bot that was asked for, else unsaved work, else the bot last open, else `sample`."""
        workspace, last = self.workspace, self.services.settings.value("design/bot")
        if workspace.recovered:
            names = ", ".join(document.entry.name for document in workspace.recovered)
            self.services.announced.emit(f"Recovered your unsaved changes to {names}.")
        wanted = [document.entry for document in (workspace.current, *workspace.recovered) if document]
        wanted += [entry for entry in workspace.entries() if entry.reference == last]
        for entry in (*wanted, Entry(sample, "sample")):
            with dialogs.reporting(self):
                workspace.open(entry)
                break
        self.editors.raise_file(ROBOT_FILE)
        (self.editors.active if self.editors.isVisible() else self.robot.viewport).setFocus()

    def show_recording(self, recording: Recording, ending: str = "") -> None:
        self.game.show_recording(recording, ending)

    def take_first_step(self) -> None:
        self.files.new.trigger()

    def menus(self) -> Mapping[str, Sequence[QAction | None]]:
        return self._menus

    def arena(self) -> QWidget:
        return self.views

    def running_work(self) -> list[str]:
        return [sentence for tool in self._tools for sentence in tool.running_work()]

    def may_close(self) -> bool:
        return self.files.may_close()

    def shut_down(self) -> None:
        for tool in self._tools:
            tool.shut_down()
        self.version_store.close()
        self.docks.remember()
        self.services.settings.setValue("design/wrap", self.wrap.isChecked())
        if self.workspace.current:
            self.services.settings.setValue("design/bot", self.workspace.current.entry.reference)

    def _add_tools(self) -> None:
        """Makes the tools, whose tabs and menu commands come in this order."""
        services, editors, views, reports = self.services, self.editors, self.views, self.reports
        store = self.version_store
        self.check = LiveCheck(self, services, editors, self.problems, reports)
        self.body = BodyTool(self, services, editors, self.robot, self.side, reports)
        self.viewing = ViewingTool(self, services, self.robot, views)
        self.meshes = MeshTool(self, services, self.body.model, self.robot, views)
        self.body.commands.offer_mesh(self.meshes.add)
        self.body.commands.context_menu.addAction(self.meshes.edit)
        self.imports = ImportActions(self, services, self.visibility, self.meshes.add_file)
        self.assist = AssistTool(self, services, editors, self.problems)
        self.debugger = DebuggerTool(self, services, store, self.game, reports)
        self.tests = BotTestsTool(self, services, store, editors, reports)
        self.tuning = TuningTool(self, services, editors, reports)
        self.versions = VersionsTool(self, services, store, reports)
        self.conflicts = ConflictTool(self, services, store, editors)
        VersionOpponents(self.game.run_bar.opponent, self.workspace, store, self.game.run_bar.offer_versions)
        self.rig = RigTool(self, services, views)
        editing = (
            self.files,
            self.exports,
            self.imports,
            self.check,
            self.body,
            self.meshes,
            self.viewing,
            self.assist,
        )
        playing = (self.game, self.debugger, self.tests, self.tuning)
        self._tools = (*editing, *playing, self.versions, self.conflicts, self.rig)

    def _connect(self) -> None:
        self.workspace.switched.connect(self._switch)
        self.workspace.edited.connect(self._edited)
        self.workspace.changed.connect(self._show_state)
        for tool in (self.viewing.model, self.assist, self.tuning, self.rig):
            self.check.previewed.connect(tool.set_preview)
        for show in (self.robot.show_preview, self.body.model.set_preview, self.meshes.set_preview):
            self.viewing.model.previewed.connect(show)
        self.check.failed.connect(self.robot.show_problem)
        self.problems.chosen.connect(self.editors.go_to)
        for switch in self.docks.switches.values():
            switch.triggered.connect(self._follow_layout)
        self.game.run_bar.ran.connect(self.versions.store_run)
        self.tests.tab.game_chosen.connect(self.debugger.watch)
        self.versions.tab.test_chosen.connect(self.tests.show_stored)
        self.versions.better_asked.connect(self.tests.compare_versions)

    def _lay_out(self) -> None:
        self.editors.corner.addWidget(tool_button(self.files.save))
        self.editors.allow_short_titles()
        hint = ElidedLabel("Drag to orbit · right-drag to pan · scroll to zoom", Qt.AlignmentFlag.AlignRight)
        self.views.corner.addWidget(hint, stretch=100)
        self._name.setMaximumWidth(320)
        self._name.setMinimumWidth(60)
        docks = (
            Dock("side", "Bots and parts", self.side),
            Dock("editors", "Editors", self.editors),
            Dock("reports", "Reports", self.reports),
        )
        self.docks = DockArea(self.views, docks, LAYOUTS, self.services.settings, "design-layouts")
        self.docks.changing.connect(self.rearranging)
        switches = [tool_button(switch) for switch in self.docks.switches.values()]
        for button in switches:
            button.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextOnly)
        parts = self._name, self._state, row(*switches, spacing=2), self.game.run_bar
        heading = row(*parts, margins=(4, 2, 0, 6), spacing=12, grow=self._state)
        self.setLayout(column(panel(heading), self.docks, grow=self.docks))

    def _make_menus(self) -> dict[str, list[QAction | None]]:
        files, exports, editors, keys = self.files, self.exports, self.editors, QKeySequence.StandardKey
        self.wrap = action(self, "&Wrap long lines", lambda: editors.set_wrapping(self.wrap.isChecked()), "Alt+Z")
        self.wrap.setCheckable(True)
        if self.services.settings.value("design/wrap", False, bool):
            self.wrap.trigger()
        undo = action(self, "&Undo", lambda: editors.active.undo(), keys.Undo)
        redo = action(self, "&Redo", lambda: editors.active.redo(), keys.Redo)
        copy = action(self, "&Copy", lambda: editors.active.copy(), keys.Copy)
        managing = [files.duplicate, files.rename, files.remove, files.show_folder]
        menus: dict[str, list[QAction | None]] = {
            "&File": [
                files.new,
                files.open,
                self.imports.command,
                self.game.open_recording,
                None,
                files.save,
                files.revert,
                submenu(self, "This &bot", "", managing),
                None,
                exports.export,
                exports.enter,
            ],
            "&Edit": [
                undo,
                redo,
                None,
                action(self, "Cu&t", lambda: editors.active.cut(), keys.Cut),
                copy,
                action(self, "&Paste", lambda: editors.active.paste(), keys.Paste),
                action(self, "Select &all", lambda: editors.active.selectAll(), keys.SelectAll),
            ],
            "&View": [
                action(self, ROBOT_FILE, partial(editors.show_file, ROBOT_FILE), "Ctrl+1"),
                action(self, CONTROLLER_FILE, partial(editors.show_file, CONTROLLER_FILE), "Ctrl+2"),
                action(self, "&Robot", partial(self.views.show_page, self.robot), "Ctrl+3"),
                action(self, "&Game", partial(self.views.show_page, self.game.view), "Ctrl+4"),
                self.rig.open,
                None,
                self.wrap,
                action(self, "&Frame the robot", self.robot.frame, "Ctrl+0"),
            ],
            "&Body": [],
            "&Game": [],
            "&Test": [],
            "La&yout": self.docks.commands,
        }
        for tool in self._tools:
            for title, commands in tool.menus.items():
                menus.setdefault(title, []).extend([None, *commands])
        for command in menus["&Edit"]:  # Text must not be changed unseen. Undo shows in the picture too.
            if command and command not in (undo, redo, copy):
                command.triggered.connect(editors.wanted)
        return menus

    def _follow_layout(self) -> None:
        """Shows the tabs that the layout is for, and gives the keyboard to the main one."""
        if self.docks.current == "build":
            self.side.raise_page(self.body.parts)
            self.views.show_page(self.robot)
            self.robot.viewport.setFocus()
        elif self.docks.current == "watch":
            self.views.show_page(self.game.view)
            self.game.player.setFocus()
        elif self.editors.isVisible():
            self.editors.active.setFocus()

    def _switch(self, _document: Document) -> None:
        self.robot.reset()
        self.views.show_page(self.robot)

    def _edited(self, document: Document, file: str) -> None:
        if document is self.workspace.current and file == ROBOT_FILE and self.game.view.isVisible():
            self.views.show_page(self.robot)

    def _show_state(self) -> None:
        if document := self.workspace.current:
            self._name.setText(document.entry.name)
            if document.missing:
                self._state.setText("Deleted on disk. Saving writes it again.")
            elif document.saves_in_place:
                self._state.setText("Unsaved changes" if document.modified else "Saved")
            else:
                kind = {"sample": "Sample", "league": "League bot"}.get(document.entry.origin, "Read only")
                self._state.setText(f"{kind}. Saving makes your own copy.")
