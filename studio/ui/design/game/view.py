"""The Game tab: a game as it is played or replayed, and how it ended."""

import textwrap

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QWidget

from engine.match.explain import deciding_tick, explain
from engine.match.recording import Recording
from engine.match.result import PREVIEW, Result
from studio.bots.debugger.driven_game import DRIVEN, DrivenGame
from studio.games.ghost import Ghost
from studio.games.live_game import LiveGame
from studio.ui.design.game.keyboard import Keyboard, key_map
from studio.ui.design.widgets import compact_button
from studio.ui.services import Services
from studio.ui.viewer.player import ReplayPlayer
from studio.ui.widgets.basic import column, label, panel, row, tool_button, tooltip

_MAX_VERDICT_LENGTH = 240


def ending_of(live: LiveGame) -> str:
    """A sentence on how a game that is over ended."""
    if not live.result:
        return live.failure or "Stopped."
    sentence = explain(live.result, live.game.red.name, live.game.blue.name)
    return f"{DRIVEN}. {sentence}" if isinstance(live, DrivenGame) else sentence


class GameView(QWidget):
    replayed = Signal()  # a finished recording has taken the place of the last game

    def __init__(self, services: Services, run_again: QAction) -> None:
        super().__init__()
        self.player = ReplayPlayer(services, "No game yet.\nChoose an opponent and press Run (F5).")
        self.verdict = label(role="strong", wrap=True)
        self.verdict.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self._moment = 0
        self.jump = compact_button("Show me", self._go_to_moment, "Go to the moment that decided the game")
        self.jump.hide()
        self.again = compact_button("Run again", run_again.trigger, run_again.toolTip())
        self.again.hide()
        run_again.enabledChanged.connect(self.again.setVisible)
        self.keyboard, self.keys = Keyboard(self.player), label(role="muted", wrap=True)
        self.keys.setContentsMargins(14, 0, 10, 2)
        self.keys.hide()
        self.before = label(role="muted", shrink=True)
        parts = self.before, tool_button(self.player.show_ghost)
        self._ghost_row = panel(row(*parts, margins=(14, 0, 10, 0), grow=self.before))
        self._ghost_row.hide()
        self._ghost: Ghost | None = None
        ending = row(self.verdict, self.jump, self.again, margins=(14, 2, 10, 4), grow=self.verdict)
        self.setLayout(column(self.player, ending, self.keys, self._ghost_row, grow=self.player))

    def follow(self, live: LiveGame) -> None:
        self.player.clear("Setting up the game…")
        self.player.viewport.set_notice(PREVIEW if live.game.preview else "")
        self.set_ghost(None)
        starts = ", from chosen starts" if live.game.starts else ""
        self._show_verdict(f"{live.game.red.name} against {live.game.blue.name}, seed {live.game.seed}{starts}")
        live.said.connect(lambda text: self._show_verdict(text) if live.recording else self.player.clear(text))
        live.began.connect(lambda recording: self.player.load(recording, growing=True, ghost=self._ghost))
        live.ended.connect(lambda: self._conclude(live))
        if isinstance(live, DrivenGame):
            self.player.viewport.set_notice(DRIVEN)
            live.began.connect(lambda _recording: self._hand_over_keys(live))
            live.grew.connect(self.player.show_newest)

    def set_ghost(self, ghost: Ghost | None) -> None:
        """Sets the earlier run to show with the game that is about to begin."""
        self._ghost = ghost
        self._ghost_row.setVisible(ghost is not None)
        self.before.setText(f"Before: {ghost.ending}" if ghost else "")
        self.before.setToolTip(tooltip(self.before.text()))

    def replay(self, recording: Recording, ending: str = "") -> None:
        self.player.load(recording, ending=ending or "The end")
        self.player.viewport.set_notice("")
        self.set_ghost(None)
        self._show_verdict(ending or " against ".join(recording.names))
        self.replayed.emit()

    def offer_jump(self, result: Result, recording: Recording) -> None:
        self._moment = deciding_tick(result, recording)
        self.jump.setVisible(bool(result.offences))

    def _hand_over_keys(self, live: DrivenGame) -> None:
        self.keyboard.attach(live)
        self.player.set_locked(True)
        self.keys.setText(key_map(live))
        self.keys.show()

    def _go_to_moment(self) -> None:
        self.player.seek(self._moment)
        self.player.setFocus()  # so that the arrow keys step from there

    def _conclude(self, live: LiveGame) -> None:
        ending = ending_of(live)
        self.player.set_locked(False)
        self.keys.hide()
        if live.result and self._ghost and live.result == self._ghost.result:
            self.before.setText("Before: exactly the same. No edit made a difference to this game.")
        if not live.result:
            self.player.step(0)
        if live.recording:
            self.player.finish(ending)
            self._show_verdict(ending)
            if live.result:
                self.offer_jump(live.result, live.recording)
        else:
            self.player.clear(ending)
            self._show_verdict("No game was played.")

    def _show_verdict(self, text: str) -> None:
        self.jump.hide()
        self.verdict.setText(textwrap.shorten(text, _MAX_VERDICT_LENGTH, placeholder=" …"))
        self.verdict.setToolTip(tooltip(text))
