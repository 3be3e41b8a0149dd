"""Choosing an opponent and a seed, and starting and stopping the game."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QAbstractSpinBox, QSpinBox, QWidget

from engine.match.game import BLOCK, Game, Settings
from engine.sandbox.controller import kernel_sandbox_available
from studio.document import Document
from studio.library import Entry
from studio.live import LiveGame
from studio.ui import dialogs, theme
from studio.ui.services import Services
from studio.ui.widgets import Choice, action, label, push_button, row

_NO_SANDBOX = (
    "This computer cannot confine controllers, so the code of {names} would run with full access to your files and "
    "network. You did not write it in this studio.\n\nRun it only if you trust its author."
)


class RunBar(QWidget):
    started = Signal(LiveGame)

    def __init__(self, services: Services) -> None:
        super().__init__()
        self._services = services
        self.live: LiveGame | None = None
        self.players: dict[str, Document] = {}  # of the last game, by side
        self._watching = False
        self._opponents: list[Entry | None] = []
        self.opponent = Choice("Opponent", 160)
        self.seed = QSpinBox(maximum=2**31 - 1)
        self.seed.setButtonSymbols(QAbstractSpinBox.ButtonSymbols.NoButtons)
        self.seed.setFixedWidth(68)
        self.seed.setToolTip("Sets where the robots start. The same seed gives the same game.")
        self.run = action(self, "&Run", self._run, "F5", "play")
        self.stop = action(self, "&Stop", self._stop, "Shift+F5", "stop")
        self.run_button = push_button("Run", self.run.trigger, "primary")
        self.stop_button = push_button("Stop", self.stop.trigger)
        theme.set_icon(self.run_button, "play", "on_accent")
        theme.set_icon(self.stop_button, "stop", "text")
        self.run_button.setToolTip(self.run.toolTip())
        self.stop_button.setToolTip(self.stop.toolTip())
        choices = label("Against", "muted"), self.opponent, label("Seed", "muted"), self.seed
        self.setLayout(row(*choices, self.stop_button, self.run_button, spacing=8))
        services.workspace.changed.connect(self._list_opponents)
        self._list_opponents()
        self._show_state()

    def set_watching(self, watching: bool) -> None:
        """A game is mostly simulated long before it has been watched, and Stop must still stop it."""
        self._watching = watching
        self._show_state()

    def _list_opponents(self) -> None:
        chosen = self._opponents[self.opponent.currentIndex()] if self._opponents else None
        self._opponents = [None, *self._services.workspace.entries()]
        self.opponent.clear()
        self.opponent.addItems([entry.name if entry else "the block" for entry in self._opponents])
        self.opponent.setCurrentIndex(self._opponents.index(chosen) if chosen in self._opponents else 0)

    def _run(self) -> None:
        workspace = self._services.workspace
        assert workspace.current
        with dialogs.reporting(self):
            players = {"red": workspace.current}
            if opponent := self._opponents[self.opponent.currentIndex()]:
                players["blue"] = workspace.document(opponent)
            sandboxed = kernel_sandbox_available()
            if sandboxed or self._may_run_unconfined(list(players.values())):
                self.seed.interpretText()
                blue = players["blue"].bot if opponent else BLOCK
                self.players = players
                self._start(Game(players["red"].bot, blue, self.seed.value(), settings=Settings(sandboxed=sandboxed)))

    def _may_run_unconfined(self, documents: list[Document]) -> bool:
        workspace = self._services.workspace
        # By text, since a file can be reloaded while the question is open.
        strangers = {each: each.bot for each in documents if not workspace.trusts(each)}
        names = " and ".join(bot.name for bot in strangers.values())
        if strangers and not dialogs.ask(self, _NO_SANDBOX.format(names=names), "Run without a sandbox"):
            return False
        for document, bot in strangers.items():
            if document.bot == bot:
                workspace.approve(document)
        return all(map(workspace.trusts, documents))

    def _start(self, game: Game) -> None:
        self._stop()
        self.live = LiveGame(game, self._services.post)
        self.live.ended.connect(self._show_state)
        self.started.emit(self.live)
        self.live.start(self._services.games)
        self._show_state()

    def _stop(self) -> None:
        if self.live:
            self.live.stop()

    def _show_state(self) -> None:
        running = self._watching or bool(self.live and self.live.running)
        self.stop.setEnabled(running)
        self.stop_button.setEnabled(running)
