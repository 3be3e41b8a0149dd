"""A test run: the game as it is played, and how it ended."""

import textwrap

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from engine.match.explain import explain
from engine.match.recording import Recording
from studio.live import LiveGame
from studio.ui.player import ReplayPlayer
from studio.ui.services import Services
from studio.ui.widgets import column, label, tooltip

_LONGEST_VERDICT = 240


class GameView(QWidget):
    def __init__(self, services: Services) -> None:
        super().__init__()
        self.player = ReplayPlayer(services, "No game yet.\nChoose an opponent and press Run (F5).")
        self.verdict = label(role="strong", wrap=True)
        self.verdict.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.verdict.setContentsMargins(14, 2, 14, 6)
        self.setLayout(layout := column(self.player, self.verdict))
        layout.setStretch(0, 1)

    def follow(self, live: LiveGame) -> None:
        self.player.clear("Setting up the game…")
        self._say(f"{live.game.red.name} against {live.game.blue.name}, seed {live.game.seed}")
        live.said.connect(lambda text: self._say(text) if live.recording else self.player.clear(text))
        live.began.connect(lambda recording: self.player.load(recording, growing=True))
        live.ended.connect(lambda: self._conclude(live))

    def replay(self, recording: Recording, ending: str = "") -> None:
        self.player.load(recording, ending=ending or "The end")
        self._say(ending or " against ".join(recording.names))

    def _conclude(self, live: LiveGame) -> None:
        if live.result:
            ending = explain(live.result, live.game.red.name, live.game.blue.name)
        else:
            ending = live.failure or "Stopped."
            self.player.step(0)
        if live.recording:
            self.player.finish(ending)
            self._say(ending)
        else:
            self.player.clear(ending)
            self._say("No game was played.")

    def _say(self, text: str) -> None:
        self.verdict.setText(textwrap.shorten(text, _LONGEST_VERDICT, placeholder=" …"))
        self.verdict.setToolTip(tooltip(text))
