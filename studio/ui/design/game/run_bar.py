"""The bar for choosing an opponent, a seed and start positions, and for starting and stopping the game."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QWidget

from engine.arena import spawn
from engine.arena.sides import RED, SIDES
from engine.bot import Bot
from engine.match.game import BLOCK, Game
from engine.match.result import PREVIEW
from studio.bots.debugger.driven_game import DRIVEN, DrivenGame
from studio.bots.editing.document import Document
from studio.bots.editing.library import Entry
from studio.games.live_game import LiveGame
from studio.ui import dialogs, theme
from studio.ui.design.game.starts_dialog import StartsDialog
from studio.ui.pages.sandbox_consent import SandboxConsent
from studio.ui.services import Services
from studio.ui.widgets.basic import Choice, action, checkable, label, push_button, row, tool_button
from studio.ui.widgets.number_boxes import whole_box


class RunBar(QWidget):
    started = Signal(LiveGame)  # any game that is shown as it is played
    ran = Signal(Document, LiveGame)  # by Run, Preview or Run again, with the bot of the traced side

    def __init__(self, services: Services, run_again: QAction) -> None:
        super().__init__()
        self._services = services
        self.consent = SandboxConsent(self, services.workspace)
        self.live: LiveGame | None = None
        self.players: dict[str, Document] = {}  # of the last game, by side
        self._watching = False
        self._opponents: list[Entry | Bot] = []
        self._versions: Sequence[Bot] = ()
        self._places: spawn.Slots | None = None  # where red and blue start, if the seed does not decide
        self.opponent = Choice("Opponent", 160)
        self.opponent.setMinimumWidth(90)
        self.seed = whole_box(0, 0, 2**31 - 1, "")
        self.seed.setMinimumWidth(48)
        self.seed.setMaximumWidth(68)
        self.seed.setAccessibleName("Seed")
        self.seed.setToolTip("Sets where the robots start. The same seed gives the same game.")
        self.run = action(self, "&Run", self._run, "F5", "play")
        self.preview = action(self, "Quick &preview", partial(self._run, preview=True), "Ctrl+F5", "fast-forward")
        self.preview.setToolTip(f"{self.preview.toolTip()}\n{PREVIEW}: faster, and only roughly the same game.")
        self.drive = action(self, "&Drive by keyboard", self._drive, "Alt+F5", "steering")
        self.drive.setToolTip(f"{self.drive.toolTip()}\n{DRIVEN}: you take the place of your controller.")
        self.starts = checkable(
            action(self, "Start p&ositions…", self._ask_starts, glyph="map-marker-multiple-outline")
        )
        self.stop = action(self, "&Stop", self._stop, "Shift+F5", "stop")
        self.run_button = push_button("Run", self.run.trigger, "primary", self.run.toolTip())
        self.stop_button = tool_button(self.stop)
        theme.set_icon(self.run_button, "play", "on_accent")
        theme.set_icon(self.stop, "stop", "text")
        choices = label("Against", "muted"), self.opponent, label("Seed", "muted"), self.seed
        buttons = row(
            *map(tool_button, (self.starts, self.drive, self.preview, run_again)), self.stop_button, spacing=0
        )
        self.setLayout(row(*choices, buttons, self.run_button))
        services.workspace.changed.connect(self._list_opponents)
        self._list_opponents()
        self._show_state()

    def start(self, game: Game, traced: int = RED) -> LiveGame:
        """Plays a game in place of the last. Its settings must have come from `consent`."""
        return self._begin(LiveGame(game, self._services.post, traced))

    def run_edited(self, game: Game, side: int) -> LiveGame | None:
        """Plays a game with the editor's bot on one side, and all else as it was. None if the user declines."""
        document, opponent = self._services.workspace.current, game.blue if side == RED else game.red
        assert document
        settings = self.consent.admit([document], [opponent])
        if not settings:
            return None
        red, blue = (document.bot, opponent) if side == RED else (opponent, document.bot)
        self.players = {SIDES[side]: document}
        settings = replace(game.settings, sandboxed=settings.sandboxed)
        live = self.start(replace(game, red=red, blue=blue, settings=settings), side)
        self.ran.emit(document, live)
        return live

    def set_watching(self, watching: bool) -> None:
        """Keeps Stop enabled during playback, since a game is mostly simulated long before it has been watched."""
        self._watching = watching
        self._show_state()

    def offer_versions(self, versions: Sequence[Bot]) -> None:
        """Lists the open bot's versions after the other opponents."""
        if versions != self._versions:
            self._versions = versions
            self._list_opponents()

    def _list_opponents(self) -> None:
        chosen = self._opponents[self.opponent.currentIndex()] if self._opponents else None
        entries = self._services.workspace.entries()
        self._opponents = [BLOCK, *entries, *self._versions]
        names = Counter(entry.name for entry in entries)
        self.opponent.clear()
        self.opponent.addItems(["the block", *(_title(entry, names) for entry in entries)])
        self.opponent.addItems([f"its own {version.name}" for version in self._versions])
        self.opponent.setCurrentIndex(self._opponents.index(chosen) if chosen in self._opponents else 0)

    def _begin(self, live: LiveGame) -> LiveGame:
        self._stop()
        self.live = live
        live.ended.connect(self._show_state)
        self.started.emit(live)
        live.play(self._services.games)
        self._show_state()
        return live

    def _run(self, *, preview: bool = False) -> None:
        with dialogs.reporting(self):
            if game := self._chosen_game(driven=False):
                self.ran.emit(self.players["red"], self.start(replace(game, preview=preview)))

    def _drive(self) -> None:
        with dialogs.reporting(self):
            if game := self._chosen_game(driven=True):
                self._begin(DrivenGame(game, self._services.post))

    def _chosen_game(self, *, driven: bool) -> Game | None:
        """The game that the bar describes, or None if the user will not have its controllers run."""
        workspace = self._services.workspace
        assert workspace.current
        players = {"red": workspace.current}
        opponent = self._opponents[self.opponent.currentIndex()]
        if isinstance(opponent, Entry):
            players["blue"] = workspace.document(opponent)
        running = [each for side, each in players.items() if side == "blue" or not driven]
        settings = self.consent.admit(running, [opponent] if isinstance(opponent, Bot) else [])
        if not settings:
            return None
        self.seed.interpretText()
        self.players, seed, starts = players, self.seed.value(), self._places
        if starts and seed % 2:  # An odd seed swaps them, and the user has chosen who goes where.
            starts = starts[1], starts[0]
        blue = opponent if isinstance(opponent, Bot) else players["blue"].opponent
        return Game(players["red"].bot, blue, seed, settings=settings, starts=starts)

    def _ask_starts(self) -> None:
        self._set_places(self._places)  # The click has toggled the button, which should only show the state.
        self.seed.interpretText()
        red, blue = spawn.starts(self.seed.value())
        dialog = StartsDialog(self, self._places or ((red.x, red.y), (blue.x, blue.y)))
        dialog.chosen.connect(self._set_places)
        dialog.open()

    def _set_places(self, places: spawn.Slots | None) -> None:
        self._places = places
        self.starts.setChecked(places is not None)

    def _stop(self) -> None:
        if self.live:
            self.live.abandon()

    def _show_state(self) -> None:
        running = self._watching or bool(self.live and self.live.running)
        self.stop.setEnabled(running)


def _title(entry: Entry, names: Counter[str]) -> str:
    """An opponent's name, with where it lives if another bot has the same name."""
    place = entry.path.parent.name if entry.origin == "opened" else entry.origin
    return f"{entry.name} ({place})" if names[entry.name] > 1 else entry.name
