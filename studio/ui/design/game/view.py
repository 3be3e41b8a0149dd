"""The Game tab: a game as it is played or replayed, and how it ended."""

import textwrap

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QWidget

from engine.match.explain import deciding_tick, explain
from engine.match.recording import Recording
from engine.match.result import PREVIEW, Result
from studio.games.live_game import LiveGame
from studio.ui.design.widgets import compact_button
from studio.ui.services import Services
from studio.ui.viewer.player import ReplayPlayer
from studio.ui.widgets.basic import column, label, row, tooltip

_MAX_VERDICT_LENGTH = 240


class GameView(QWidget):
    replayed = Signal()  # a finished recording has taken the place of the last game

    def __init__(self, services: Services) -> None:
        super().__init__()
        self.player = ReplayPlayer(services, "No game yet.\nChoose an opponent and press Run (F5).")
        self.verdict = label(role="strong", wrap=True)
        self.verdict.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self._moment = 0
        self.jump = compact_button("Show me", self._go_to_moment, "Go to the moment that decided the game")
        self.jump.hide()
        ending = row(self.verdict, self.jump, margins=(14, 2, 10, 4), grow=self.verdict)
        self.setLayout(column(self.player, ending, grow=self.player))

    def follow(self, live: LiveGame) -> None:
        self.player.clear("Setting up the game…")
        self.player.viewport.set_notice(PREVIEW if live.game.preview else "")
        self._show_verdict(f"{live.game.red.name} against {live.game.blue.name}, seed {live.game.seed}")
        live.said.connect(lambda text: self._show_verdict(text) if live.recording else self.player.clear(text))
        live.began.connect(lambda recording: self.player.load(recording, growing=True))
        live.ended.connect(lambda: self._conclude(live))

    def replay(self, recording: Recording, ending: str = "") -> None:
        self.player.load(recording, ending=ending or "The end")
        self.player.viewport.set_notice("")
        self._show_verdict(ending or " against ".join(recording.names))
        self.replayed.emit()

    def offer_jump(self, result: Result, recording: Recording) -> None:
        self._moment = deciding_tick(result, recording)
        self.jump.setVisible(bool(result.offences))

    def _go_to_moment(self) -> None:
        self.player.seek(self._moment)
        self.player.setFocus()  # so that the arrow keys step from there

    def _conclude(self, live: LiveGame) -> None:
        if live.result:
            ending = explain(live.result, live.game.red.name, live.game.blue.name)
        else:
            ending = live.failure or "Stopped."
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
