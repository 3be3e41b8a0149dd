"""The bar for choosing an opponent and a seed, and for starting and stopping the game."""

from collections import Counter
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from engine.arena.sides import RED
from engine.match.game import BLOCK, Game
from engine.match.result import PREVIEW
from studio.bots.editing.document import Document
from studio.bots.editing.library import Entry
from studio.games.live_game import LiveGame
from studio.ui import dialogs, theme
from studio.ui.pages.sandbox_consent import SandboxConsent
from studio.ui.services import Services
from studio.ui.widgets.basic import Choice, action, label, push_button, row, tool_button
from studio.ui.widgets.number_boxes import whole_box


class RunBar(QWidget):
    started = Signal(LiveGame)  # any game that is shown as it is played
    ran = Signal(Document, LiveGame)  # by Run or Preview, with the red bot

    def __init__(self, services: Services) -> None:
        super().__init__()
        self._services = services
        self.consent = SandboxConsent(self, services.workspace)
        self.live: LiveGame | None = None
        self.players: dict[str, Document] = {}  # of the last game, by side
        self._watching = False
        self._opponents: list[Entry | None] = []
        self.opponent = Choice("Opponent", 160)
        self.seed = whole_box(0, 0, 2**31 - 1, "")
        self.seed.setFixedWidth(68)
        self.seed.setToolTip("Sets where the robots start. The same seed gives the same game.")
        self.run = action(self, "&Run", self._run, "F5", "play")
        self.preview = action(self, "Quick &preview", partial(self._run, preview=True), "Ctrl+F5", "fast-forward")
        self.preview.setToolTip(f"{self.preview.toolTip()}\n{PREVIEW}: faster, and only roughly the same game.")
        self.stop = action(self, "&Stop", self._stop, "Shift+F5", "stop")
        self.run_button = push_button("Run", self.run.trigger, "primary", self.run.toolTip())
        self.stop_button = push_button("Stop", self.stop.trigger, tip=self.stop.toolTip())
        theme.set_icon(self.run_button, "play", "on_accent")
        theme.set_icon(self.stop_button, "stop", "text")
        choices = label("Against", "muted"), self.opponent, label("Seed", "muted"), self.seed
        self.setLayout(row(*choices, self.stop_button, tool_button(self.preview), self.run_button, spacing=8))
        services.workspace.changed.connect(self._list_opponents)
        self._list_opponents()
        self._show_state()

    def start(self, game: Game, traced: int = RED) -> LiveGame:
        """Plays a game in place of the last. Its settings must have come from `consent`."""
        self._stop()
        self.live = live = LiveGame(game, self._services.post, traced)
        live.ended.connect(self._show_state)
        self.started.emit(live)
        live.play(self._services.games)
        self._show_state()
        return live

    def set_watching(self, watching: bool) -> None:
        """Keeps Stop enabled during playback, since a game is mostly simulated long before it has been watched."""
        self._watching = watching
        self._show_state()

    def _list_opponents(self) -> None:
        chosen = self._opponents[self.opponent.currentIndex()] if self._opponents else None
        self._opponents = [None, *self._services.workspace.entries()]
        names = Counter(entry.name for entry in self._opponents if entry)
        self.opponent.clear()
        self.opponent.addItems([_title(entry, names) if entry else "the block" for entry in self._opponents])
        self.opponent.setCurrentIndex(self._opponents.index(chosen) if chosen in self._opponents else 0)

    def _run(self, *, preview: bool = False) -> None:
        workspace = self._services.workspace
        assert workspace.current
        with dialogs.reporting(self):
            players = {"red": workspace.current}
            if opponent := self._opponents[self.opponent.currentIndex()]:
                players["blue"] = workspace.document(opponent)
            if settings := self.consent.admit(list(players.values())):
                self.seed.interpretText()
                blue = players["blue"].opponent if opponent else BLOCK
                self.players = players
                live = self.start(Game(players["red"].bot, blue, self.seed.value(), settings=settings, preview=preview))
                self.ran.emit(players["red"], live)

    def _stop(self) -> None:
        if self.live:
            self.live.abandon()

    def _show_state(self) -> None:
        running = self._watching or bool(self.live and self.live.running)
        self.stop.setEnabled(running)
        self.stop_button.setEnabled(running)


def _title(entry: Entry, names: Counter[str]) -> str:
    """An opponent's name, with where it lives if another bot has the same name."""
    place = entry.path.parent.name if entry.origin == "opened" else entry.origin
    return f"{entry.name} ({place})" if names[entry.name] > 1 else entry.name
