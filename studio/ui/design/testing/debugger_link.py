"""Keeps the debugger on the game that is on show."""

from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

from engine.arena.sides import SIDES
from engine.match.explain import explain
from engine.match.game import Game
from engine.match.result import Result
from studio.bots.debugger.view_model import Debugger
from studio.bots.testing.plans import Bout
from studio.bots.versions.archive import Archive
from studio.games.live_game import LiveGame
from studio.ui.design.testing.debug_tab import DebugTab

if TYPE_CHECKING:
    from studio.bots.versions.history import KeptGame
    from studio.ui.design.page import DesignPage

_ONLY_A_RECORDING = "A recording holds no controllers to debug. Press Run (F5), or click a game in Tests."
_REFUSED = "Debugging plays the game again, which runs its controllers. Click the game again to allow that."


class Watching:
    """A Run is traced as it is played. Any other game is played again, out of sight, for its trace."""

    def __init__(self, page: "DesignPage", archive: Archive) -> None:
        self._page, self._archive = page, archive
        self.debugger = Debugger(page.services.post)
        self.tab = DebugTab(self.debugger, page.game.player, page.services.post)
        self._unseen: LiveGame | None = None
        self._first_result: Result | None = None
        self.tab.side_chosen.connect(self._change_side)
        page.run_bar.started.connect(self._follow)
        page.run_bar.stop.triggered.connect(self._stop_unseen)
        page.game.replayed.connect(partial(self._forget, _ONLY_A_RECORDING))

    def watch(self, bout: Bout) -> None:
        self._archive.replay(bout, partial(self._show, SIDES.index(bout.side)))

    def shut_down(self) -> None:
        self._stop_unseen()
        self.debugger.close()

    def _follow(self, live: LiveGame) -> None:
        self._stop_unseen()
        self._page.console.linked, self._first_result = self._page.run_bar.players.keys(), None
        self.debugger.follow(live)

    def _forget(self, reason: str) -> None:
        self._stop_unseen()
        self.debugger.forget(reason)

    def _stop_unseen(self) -> None:
        if self._unseen:
            self._unseen.abandon()

    def _show(self, side: int, kept: "KeptGame") -> None:
        page, (game, result, recording) = self._page, kept
        documents = {document.bot.controller: document for document in page.workspace.documents}
        players = zip(SIDES, (game.red.controller, game.blue.controller), strict=True)
        open_players = {str(colour): documents[source] for colour, source in players if source in documents}
        if recording:
            page.show_recording(recording, explain(result, game.red.name, game.blue.name))
            page.game.offer_jump(result, recording)
            page.run_bar.players = open_players
            page.console.linked = open_players.keys()
            for fault in result.controller_errors:
                page.console.add_fault(fault)
            self._trace(game, side, result)
        elif admitted := self._admit(game):
            page.run_bar.players = open_players
            self.debugger.follow(page.run_bar.start(admitted, side), result)

    def _change_side(self, side: int) -> None:
        live = self.debugger.live
        if live and side != live.trace.side:
            self._trace(live.game, side, self._first_result or live.result)

    def _trace(self, game: Game, side: int, result: Result | None) -> None:
        self._forget(_REFUSED)
        if admitted := self._admit(game):
            self._unseen, self._first_result = LiveGame(admitted, self._page.services.post, side), result
            self.debugger.follow(self._unseen, result)
            self._unseen.play(self._page.services.games)

    def _admit(self, game: Game) -> Game | None:
        settings = self._page.run_bar.gate.admit([], [game.red, game.blue])
        return replace(game, settings=replace(game.settings, sandboxed=settings.sandboxed)) if settings else None
