"""A revision's games: those of its qualification and sparring, or of its run's round robin."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from itertools import groupby
from operator import attrgetter
from typing import NamedTuple

from studio.background.task import Task
from studio.experiments.design.revisions import RevisionGame, Step
from studio.experiments.design.selection_records import Record
from studio.games.replay import Replay, stored_replay
from studio.store.database import Store, with_store
from studio.store.games import stored_result
from studio.ui import dialogs
from studio.ui.services import Services
from studio.ui.viewer.replay_video import export_video
from studio.ui.viewer.replay_view import ReplayView


class ShownGame(NamedTuple):
    played: RevisionGame
    as_red: bool = True  # the revision's side


class GameSet(NamedTuple):
    """Games that are offered together, since reading a whole round robin's recordings at once would be slow."""

    title: str
    games: list[ShownGame]


def game_sets(step: Step, steps: Sequence[Step]) -> dict[int, GameSet]:
    """A revision's qualification as 0, and its games against each other revision by that one's number."""
    sets = {0: GameSet("Qualification", [ShownGame(game) for game in step.games])}
    if not (step.revision and step.selection):
        return sets
    names = {each.number: f"{each.number}. {each.bot.name}" for _, each, *_ in steps if each and each.bot}
    own = names[step.revision.number]
    by_opponent = attrgetter("opponent")
    for number, group in groupby(sorted(step.selection.games, key=by_opponent), by_opponent):
        games, other = list(group), names[number]
        shown = [
            ShownGame(RevisionGame(game.game, *((own, other) if game.as_red else (other, own))), game.as_red)
            for game in games
        ]
        sets[number] = GameSet(f"{Record.of(games)} against {other}", shown)
    return sets


class GamesView(ReplayView):
    def __init__(self, services: Services) -> None:
        super().__init__(services)
        self._task = Task(services.executors.threads, services.post, partial(dialogs.tell, self), latest_wins=True)
        self._stored: Sequence[ShownGame] | None = None
        self.asked.connect(lambda _: export_video(self, services))

    def show_stored(self, games: Sequence[ShownGame]) -> None:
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


def _replays(store: Store, games: Sequence[ShownGame]) -> list[Replay]:
    """Reads the games. The replays name no stored game, so that the view offers no ruling or second simulation."""
    replays = []
    for each, as_red in games:
        result = stored_result(store, each.game)
        side, opponent = ("red", each.blue) if as_red else ("blue", each.red)
        outcome = "Drew" if result.winner == "tie" else "Won" if result.winner == side else "Lost"
        title = f"{outcome} as {side}, seed {result.seed}, against {opponent}"
        replays.append(replace(stored_replay(store, each.game, title, (each.red, each.blue)), game=None))
    return replays
