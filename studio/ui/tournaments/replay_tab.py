"""The Replay tab: opening games in the background, and simulating them again."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from studio.background.task import Task
from studio.games import audit
from studio.games.replay import Replay, folder_replays
from studio.store.database import Store, with_store
from studio.tournaments.view_model import TournamentViewModel
from studio.ui.pages.sandbox_consent import may_run_entrants
from studio.ui.services import Services
from studio.ui.tournaments.ruling_actions import RulingActions
from studio.ui.viewer.replay_video import export_video
from studio.ui.viewer.replay_view import EMPTY, ReplayView


class TournamentReplayView(ReplayView):
    """A replay view that loads its own games. Once another game is opened, nothing more is heard of the last."""

    def __init__(self, services: Services, model: TournamentViewModel, rulings: RulingActions) -> None:
        super().__init__(services)
        self._services, self._model, self._rulings = services, model, rulings
        self._task = Task(services.executors.threads, services.post, self.clear)
        self._read: Callable[[Store], Replay] | None = None  # reads the stored game that is on show
        self.asked.connect(self._run_command)

    def close_game(self, placeholder: str = EMPTY) -> None:
        self._task.cancel()
        self._read = None
        self.clear(placeholder)

    def open_game(self, read: Callable[[Store], Replay]) -> None:
        self.close_game("Opening the game…")
        self._read = read
        self._task.run(partial(with_store, read), self._show_opened)

    def open_folder(self, folder: Path) -> None:
        self.close_game("Reading the match…")
        processes = self._services.executors.processes
        self._task.run(lambda: processes.submit(folder_replays, folder).result(), self.show_games)

    def reload_rulings(self) -> None:
        if self._read:
            self._task.run(partial(with_store, self._read), self._show_reloaded, self._services.failed.emit)

    def _run_command(self, name: str) -> None:
        if name == "confirm":
            self._confirm()
        elif name == "video":
            export_video(self, self._services)
        elif self.replay:
            rule = {"overrule": self._rulings.overrule, "void": self._rulings.void, "rematch": self._rulings.rematch}
            rule[name](self.replay)

    def _show_opened(self, replay: Replay) -> None:
        self.show_games([replay])
        if replay.game and not replay.recording:
            self.player.clear("Its recording was dropped, so it is simulated again.")
            self._confirm()

    def _show_reloaded(self, replay: Replay) -> None:
        if self.replay and self.replay.game == replay.game:
            self.show_verdict(replay)
        else:
            self.show_games([replay])

    def _confirm(self) -> None:
        replay, tournament, executors = self.replay, self._model.chosen, self._services.executors
        if replay and replay.game and tournament and may_run_entrants(self, tournament.terms.settings):
            self.show_finding("Simulating it again…")
            work = partial(with_store, audit.confirm, executors.processes, replay.game, executors.closing)
            self._task.run(work, partial(self._show_confirmation, replay), partial(self.show_finding, colour="error"))

    def _show_confirmation(self, replay: Replay, confirmation: audit.Confirmation) -> None:
        if confirmation.identical and replay.recording is None and self._read:
            self.open_game(self._read)
        else:
            self.show_finding(confirmation.message, "good" if confirmation.identical else "error")
