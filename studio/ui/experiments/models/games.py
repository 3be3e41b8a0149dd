"""A revision's qualification and sparring games."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from studio.background.chores import Chores
from studio.experiments.design.revisions import Bout
from studio.store.database import Store
from studio.store.games import stored_result
from studio.tournaments.replay import Replay, stored_replay
from studio.ui import dialogs
from studio.ui.services import Services
from studio.ui.viewer.replay_video import export_video
from studio.ui.viewer.replay_view import ReplayView

_OUTCOMES = {"red": "won", "blue": "lost", "tie": "drew"}


class GamesView(ReplayView):
    def __init__(self, services: Services, chores: Chores) -> None:
        super().__init__(services)
        self._chores = chores
        self._bouts: Sequence[Bout] | None = None
        self.asked.connect(lambda _: export_video(self, services))

    def show_bouts(self, bouts: Sequence[Bout]) -> None:
        if bouts != self._bouts:
            self._bouts = bouts
            self.clear("Reading the games…" if bouts else "It played no game. Only a valid bot does.")
            if bouts:
                self._chores.run(partial(_replays, bouts), partial(self._take, bouts), partial(dialogs.tell, self))

    def _take(self, bouts: Sequence[Bout], replays: list[Replay]) -> None:
        if bouts is self._bouts:
            self.show_games(replays)
            if not self.isVisible():
                self.player.step(0)


def _replays(bouts: Sequence[Bout], store: Store) -> list[Replay]:
    """With no stored game named, the view offers no rulings and no second simulation."""
    replays = []
    for game, names in bouts:
        result = stored_result(store, game)
        title = f"Against {names[1]}, seed {result.seed}: {_OUTCOMES[result.winner]}"
        replays.append(replace(stored_replay(store, game, title, names), game=None))
    return replays
