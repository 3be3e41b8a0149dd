"""Adds the Debug tab to the Design page, and keeps it on the game that is on show."""

from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QWidget

from engine.arena.sides import SIDES
from engine.match.inputs import Game
from engine.match.result import Result
from studio.bots.debugger.view_model import Debugger
from studio.bots.testing.plans import GameSummary
from studio.bots.versions.version_store import VersionStore
from studio.games.live_game import LiveGame
from studio.ui.design.debugger.tab import DebugTab
from studio.ui.design.game.tool import GameTool
from studio.ui.design.tool import Tool
from studio.ui.services import Services
from studio.ui.widgets.basic import Card

if TYPE_CHECKING:
    from studio.bots.versions.history import TestedGame

_ONLY_A_RECORDING = "A recording holds no controllers to debug. Press Run (F5), or click a game in Tests."
_REFUSED = "Debugging plays the game again, which runs its controllers. Click the game again to allow that."


class DebuggerTool(Tool):
    """Gets the debugger a trace. A Run is traced as it is played, and any other game is played again, unseen."""

    def __init__(self, parent: QWidget, services: Services, store: VersionStore, game: GameTool, reports: Card) -> None:
        super().__init__(parent, services)
        self._store, self._game = store, game
        self.model = Debugger(services.post)
        self.tab = DebugTab(self.model, game.player, services.settings)
        self._unseen: LiveGame | None = None
        self._first_result: Result | None = None
        reports.add_page("Debug", self.tab)
        self.tab.side_chosen.connect(self._change_side)
        game.run_bar.started.connect(self._follow)
        game.run_bar.stop.triggered.connect(self._stop_unseen)
        game.view.replayed.connect(partial(self._forget, _ONLY_A_RECORDING))

    def watch(self, summary: GameSummary) -> None:
        """Shows and debugs one of a test's games."""
        self._store.replay(summary, partial(self._show, SIDES.index(summary.side)))

    def shut_down(self) -> None:
        self._stop_unseen()
        self.model.close()

    def _follow(self, live: LiveGame) -> None:
        self._stop_unseen()
        self._first_result = None
        self.model.follow(live)

    def _forget(self, reason: str) -> None:
        self._stop_unseen()
        self.model.forget(reason)

    def _stop_unseen(self) -> None:
        if self._unseen:
            self._unseen.abandon()

    def _show(self, side: int, stored: "TestedGame") -> None:
        game, result, recording = stored
        if recording:
            self._game.show_stored(game, side, result, recording)
            self._trace(game, side, result)
        elif allowed := self._with_consent(game):
            self.model.follow(self._game.simulate_again(allowed, side), result)

    def _change_side(self, side: int) -> None:
        live = self.model.live
        if live and side != live.trace.side:
            self._trace(live.game, side, self._first_result or live.result)

    def _trace(self, game: Game, side: int, result: Result | None) -> None:
        self._forget(_REFUSED)
        if allowed := self._with_consent(game):
            self._unseen = LiveGame(allowed, self._services.post, side)
            self._first_result = result
            self.model.follow(self._unseen, result)
            self._unseen.play(self._services.games)

    def _with_consent(self, game: Game) -> Game | None:
        settings = self._game.run_bar.consent.admit([], [game.red, game.blue])
        return replace(game, settings=replace(game.settings, sandboxed=settings.sandboxed)) if settings else None
