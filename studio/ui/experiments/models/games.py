"""A revision's qualification and sparring games."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from studio.background.task import Task
from studio.experiments.design.revisions import RevisionGame
from studio.games.replay import Replay, stored_replay
from studio.store.database import Store, with_store
from studio.store.games import stored_result
from studio.ui import dialogs
from studio.ui.services import Services
from studio.ui.viewer.replay_video import export_video
from studio.ui.viewer.replay_view import ReplayView

_OUTCOMES = {"red": "won", "blue": "lost", "tie": "drew"}


class GamesView(ReplayView):
    def __init__(self, services: Services) -> None:
        super().__init__(services)
        self._task = Task(services.executors.threads, services.post, partial(dialogs.tell, self), latest_wins=True)
        self._stored: Sequence[RevisionGame] | None = None
        self.asked.connect(lambda _: export_video(self, services))

    def show_stored(self, games: Sequence[RevisionGame]) -> None:
        if games != self._stored:
            self._stored = games
            self._task.cancel()
            self.clear("Reading the games…" if games else "This revision played no game. Only a valid bot does.")
            if games:
                self._task.run(partial(with_store, _replays, games), self._show_replays)

    def _show_replays(self, replays: list[Replay]) -> None:
        self.show_games(replays)
        if not self.isVisible():
            self.player.step(0)


def _replays(store: Store, games: Sequence[RevisionGame]) -> list[Replay]:
    """Reads the games. The replays name no stored game, so that the view offers no ruling or second simulation."""
    replays = []
    for each in games:
        result = stored_result(store, each.game)
        title = f"Against {each.blue}, seed {result.seed}: {_OUTCOMES[result.winner]}"
        replays.append(replace(stored_replay(store, each.game, title, (each.red, each.blue)), game=None))
    return replays
