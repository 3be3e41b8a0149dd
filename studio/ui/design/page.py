"""The Design page: puts its parts side by side and connects them."""

from collections.abc import Mapping, Sequence
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QSizePolicy, QWidget

from engine.bot import CONTROLLER_FILE, ROBOT_FILE
from engine.match.recording import Printed, Recording
from studio.background.latest import Latest
from studio.bots.editing.document import Document
from studio.bots.editing.library import Entry
from studio.bots.editing.preview import Preview
from studio.bots.editing.preview import preview as check_bot
from studio.games.live_game import LiveGame
from studio.games.playback import read_recording
from studio.ui import dialogs
from studio.ui.design.assist.tool import AssistTool
from studio.ui.design.body.tool import BodyTool
from studio.ui.design.bot_list import BotList
from studio.ui.design.console import Console
from studio.ui.design.editors import Editors
from studio.ui.design.export_actions import Sending
from studio.ui.design.files import FileCommands
from studio.ui.design.game_view import GameView
from studio.ui.design.live_check import Checking
from studio.ui.design.meshes.tool import MeshTool
from studio.ui.design.problems import Problems
from studio.ui.design.rig.tool import RigTool
from studio.ui.design.run_bar import RunBar
from studio.ui.design.testing.tool import TrialsTool
from studio.ui.pages.page import Page
from studio.ui.services import Services
from studio.ui.viewer.robot_view import RobotView
from studio.ui.widgets.basic import Card, action, column, label, row, splitter, timer, tool_button

_TYPING_PAUSE_MILLISECONDS = 25
_ACROSS, _DOWN = Qt.Orientation.Horizontal, Qt.Orientation.Vertical


class DesignPage(Page):
    def __init__(self, services: Services) -> None:
        super().__init__()
        self.services, self.workspace = services, services.workspace
        self.files = files = FileCommands(self, services)
        self.sending = sending = Sending(self, services)
        self._on_bot = [
            files.duplicate,
            files.rename,
            files.remove,
            files.show_folder,
            None,
            sending.export,
            sending.enter,
        ]
        self.bots = BotList(self.workspace, [files.new, files.open, files.duplicate, sending.export], self._on_bot)
        self.editors, self.problems, self.console = Editors(self.workspace), Problems(), Console()
        self.robot, self.game, self.run_bar = RobotView(services), GameView(services), RunBar(services)
        self.side = Card({"Bots": self.bots})
        self.views = Card({"Robot": self.robot, "Game": self.game})
        self.reports = Card({"Problems": self.problems, "Output": self.console})
        self._name, self._state = label(role="title"), label(role="muted")
        self.previewer = Latest[Preview](services.checks, services.post)
        self._pause = timer(self, _TYPING_PAUSE_MILLISECONDS, self._check)
        self._lay_out()
        self._connect()
        checking = Checking(self)
        self.body, self.meshes, self.assist = BodyTool(self), MeshTool(self), AssistTool(self)
        self.trials, self.rig = TrialsTool(self), RigTool(self)
        self._tools = (checking, self.body, self.meshes, self.assist, self.trials, self.rig)
        self._menus = self._make_menus()
        for tool in self._tools:
            for title, commands in tool.menus().items():
                self._menus.setdefault(title, []).extend([None, *commands])

    def begin(self, sample: str) -> None:
        """Show the bot that was asked for, else unsaved work, else the bot last open, else `sample`."""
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
        self.editors.show_file(ROBOT_FILE)

    def show_recording(self, recording: Recording, ending: str = "") -> None:
        self.run_bar.stop.trigger()
        self._show_game()
        self.game.replay(recording, ending)
        self.console.add_prints(recording.output)

    def go_to(self, document: Document, file: str, line: int) -> None:
        with dialogs.reporting(self):
            if document is not self.workspace.current:
                self.workspace.open(document.entry)
            self.editors.go_to(file, line)

    def menus(self) -> Mapping[str, Sequence[QAction | None]]:
        return self._menus

    def may_close(self) -> bool:
        return self.files.may_close()

    def shut_down(self) -> None:
        self._pause.stop()
        for tool in self._tools:
            tool.shut_down()
        self.run_bar.stop.trigger()
        self.game.player.clear("")
        self.files.shut_down()
        self.services.settings.setValue("design/wrap", self.wrap.isChecked())
        if self.workspace.current:
            self.services.settings.setValue("design/bot", self.workspace.current.entry.reference)

    def _lay_out(self) -> None:
        self.editors.corner.addWidget(tool_button(self.files.save))
        self.views.corner.addWidget(hint := label("Drag to orbit · right-drag to pan · scroll to zoom", "muted"))
        hint.setMinimumWidth(1)
        self._name.setMaximumWidth(320)
        self._state.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        outcome = splitter("design-outcome", _DOWN, {self.views: 640, self.reports: 240})
        work, heading = QWidget(), row(self._name, self._state, self.run_bar, margins=(4, 4, 0, 8), spacing=12)
        heading.setStretch(1, 1)
        work.setLayout(body := column(heading, splitter("design-work", _ACROSS, {self.editors: 580, outcome: 720})))
        body.setStretch(1, 1)
        whole = splitter("design-bots", _ACROSS, {self.side: 230, work: 1100})
        whole.setStretchFactor(1, 1)
        self.setLayout(row(whole))

    def _connect(self) -> None:
        self.workspace.switched.connect(self._switch)
        self.workspace.edited.connect(self._edited)
        self.workspace.changed.connect(self._show_state)
        self.previewer.ready.connect(self.robot.show_preview)
        self.previewer.failed.connect(self.robot.show_trouble)
        self.problems.chosen.connect(self.editors.go_to)
        self.console.line_chosen.connect(self._go_to_fault)
        self.run_bar.started.connect(self._follow)
        self.run_bar.stop.triggered.connect(lambda: self.game.player.step(0))
        self.game.player.playing_changed.connect(self.run_bar.set_watching)

    def _make_menus(self) -> dict[str, list[QAction | None]]:
        files, editors, keys = self.files, self.editors, QKeySequence.StandardKey
        self.wrap = action(self, "&Wrap long lines", lambda: editors.set_wrapping(self.wrap.isChecked()), "Alt+Z")
        self.wrap.setCheckable(True)
        if self.services.settings.value("design/wrap", False, bool):
            self.wrap.trigger()
        replay = action(self, "Open &recording…", self._open_recording)
        return {
            "&File": [files.new, files.open, replay, None, files.save, files.revert, *self._on_bot],
            "&Edit": [
                action(self, "&Undo", lambda: editors.active.undo(), keys.Undo),
                action(self, "&Redo", lambda: editors.active.redo(), keys.Redo),
                None,
                action(self, "Cu&t", lambda: editors.active.cut(), keys.Cut),
                action(self, "&Copy", lambda: editors.active.copy(), keys.Copy),
                action(self, "&Paste", lambda: editors.active.paste(), keys.Paste),
                action(self, "Select &all", lambda: editors.active.selectAll(), keys.SelectAll),
            ],
            "&View": [
                action(self, ROBOT_FILE, partial(editors.show_file, ROBOT_FILE), "Ctrl+1"),
                action(self, CONTROLLER_FILE, partial(editors.show_file, CONTROLLER_FILE), "Ctrl+2"),
                action(self, "&Robot", partial(self.views.show_page, self.robot), "Ctrl+3"),
                action(self, "&Game", partial(self.views.show_page, self.game), "Ctrl+4"),
                None,
                action(self, "&Frame the robot", self.robot.frame, "Ctrl+0"),
                self.wrap,
            ],
            "&Body": [],
            "&Game": [self.run_bar.run, self.run_bar.stop],
        }

    def _switch(self, _document: Document) -> None:
        self.editors.show_current()
        self.robot.reset()
        self.problems.set_findings(None)
        self.reports.set_title(self.problems, "Problems")
        self.views.show_page(self.robot)
        self._check()

    def _edited(self, document: Document, file: str) -> None:
        if document is self.workspace.current:
            self.previewer.forget()
            self._pause.start()
            if file == ROBOT_FILE and self.game.isVisible():
                self.views.show_page(self.robot)

    def _check(self) -> None:
        if self.workspace.current:
            self.previewer.request(partial(check_bot, self.workspace.current.bot))

    def _show_state(self) -> None:
        if document := self.workspace.current:
            self._name.setText(document.entry.name)
            if document.missing:
                self._state.setText("Deleted on disk. Saving writes it again.")
            elif document.saves_in_place:
                self._state.setText("Unsaved changes" if document.modified else "Saved")
            else:
                kind = "Sample" if document.entry.shelf == "sample" else "Read only"
                self._state.setText(f"{kind}. Saving makes your own copy.")

    def _show_game(self) -> None:
        self.console.reset()
        self.views.show_page(self.game)
        self.game.player.setFocus()

    def _follow(self, live: LiveGame) -> None:
        self._show_game()
        self.game.follow(live)
        live.printed.connect(self._show_prints)
        live.ended.connect(partial(self._show_faults, live))

    def _show_prints(self, output: list[Printed]) -> None:
        if output and self.console.document().isEmpty():
            self.reports.show_page(self.console)
        self.console.add_prints(output)

    def _show_faults(self, live: LiveGame) -> None:
        for fault in live.result.controller_errors if live.result else ():
            self.console.add_fault(fault)
            self.reports.show_page(self.console)

    def _go_to_fault(self, side: str, line: int) -> None:
        self.go_to(self.run_bar.players[side], CONTROLLER_FILE, line)

    def _open_recording(self) -> None:
        if path := dialogs.ask_path(self, "Open a recording"):
            with dialogs.reporting(self):
                self.show_recording(read_recording(path))
