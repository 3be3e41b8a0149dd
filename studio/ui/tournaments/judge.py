"""Opening games, checking them and ruling on them."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QWidget

from engine.match.result import Winner
from studio.background.chores import Chores
from studio.background.pool import Value
from studio.store.database import Store
from studio.tournaments import rulings
from studio.tournaments.records import Entrant, Tournament
from studio.tournaments.replay import Replay, fixture_replay, folder_replays, qualifying_replay
from studio.tournaments.snapshot import LoggedRuling
from studio.tournaments.view_model import Watch
from studio.ui import dialogs
from studio.ui.tournaments.reason import ask_reason
from studio.ui.tournaments.setup import may_run_code
from studio.ui.viewer.replay_view import EMPTY, ReplayView
from studio.ui.widgets.basic import Choice

_Reader = Callable[[Store], Replay]


class Judge:
    def __init__(self, page: QWidget, watch: Watch, chores: Chores, announce: Callable[[str], None]) -> None:
        self._page, self._watch, self._chores, self._announce = page, watch, chores, announce
        self._tell = partial(dialogs.tell, page)
        self.tournament: Tournament | None = None
        self._view: ReplayView | None = None
        self._reader: object = None  # of the game on show; answers about any other are dropped

    def forget(self) -> None:
        self._reader = None
        if self._view:
            self._view.clear(EMPTY)

    def open_fixture(self, view: ReplayView, fixture: int) -> None:
        assert self.tournament
        self._open(view, partial(fixture_replay, tournament=self.tournament, fixture=fixture))

    def open_round(self, view: ReplayView, entrant: Entrant, game: int) -> None:
        self._open(view, partial(qualifying_replay, entrant=entrant, game=game))

    def open_folder(self, view: ReplayView, folder: Path) -> None:
        self._view, self._reader = view, folder
        view.clear("Reading the match…")
        pool = self._chores.pool
        self._ask(lambda _: pool.submit(folder_replays, folder).result(), view.show_games, view.clear)

    def follow_rulings(self) -> None:
        """The rulings have changed, here or elsewhere."""
        if (view := self._view) and callable(self._reader):

            def show(replay: Replay) -> None:
                if view.replay and view.replay.game == replay.game:
                    view.show_verdict(replay)
                else:
                    view.show_games([replay])

            self._ask(self._reader, show, self._tell)

    def confirm(self) -> None:
        view, pool = self._view, self._chores.pool
        assert view and view.replay and self.tournament
        game, dropped = view.replay.game, view.replay.recording is None

        def show(confirmation: rulings.Confirmation) -> None:
            if dropped and confirmation.identical and callable(self._reader):
                self._open(view, self._reader)
            else:
                view.show_finding(confirmation.message, "good" if confirmation.identical else "error")

        if game and may_run_code(self._page, self.tournament.terms.settings):
            view.show_finding("Simulating it again…")
            failed = partial(view.show_finding, colour="error")
            self._ask(lambda store: rulings.confirm(store, pool, game, self._chores.control), show, failed)

    def overrule(self) -> None:
        tournament, fixture, (red, blue) = self._game()
        results: dict[Winner, str] = {"red": f"{red} (red) wins", "blue": f"{blue} (blue) wins", "tie": "A draw"}
        (choice := Choice("The result that is to count", 424)).addItems(list(results.values()))
        if reason := ask_reason(self._page, f"What should game {fixture} count as?", "Overrule", choice):
            winner = list(results)[choice.currentIndex()]
            self._rule(lambda store: rulings.overrule(store, tournament, fixture, winner, reason))

    def void(self) -> None:
        tournament, fixture, _ = self._game()
        if reason := ask_reason(self._page, f"Leave game {fixture} out of the ratings?", "Void"):
            self._rule(lambda store: rulings.void(store, tournament, fixture, reason))

    def rematch(self) -> None:
        (tournament, fixture, _), pool = self._game(), self._chores.pool
        question = f"Play game {fixture} again with limits {rulings.LIMIT_FACTOR} times as high? The new result counts."
        if (reason := ask_reason(self._page, question, "Rematch")) and may_run_code(
            self._page, tournament.terms.settings
        ):
            work = partial(rulings.rematch, pool=pool, tournament=tournament, fixture=fixture, reason=reason)
            self._rule(partial(work, control=self._chores.control), "Playing a rematch")

    def disqualify(self, entrant: Entrant) -> None:
        question = f"Disqualify {entrant.name}? It forfeits all its games, which leave the ratings."
        if (tournament := self.tournament) and (reason := ask_reason(self._page, question, "Disqualify")):
            self._rule(lambda store: rulings.disqualify(store, tournament, entrant.name, reason))

    def reverse(self, ruling: LoggedRuling) -> None:
        number, _, decision, *_ = ruling.cells
        question = f"Reverse ruling {number}: {decision}? Both stay in the log."
        if (tournament := self.tournament) and (reason := ask_reason(self._page, question, "Reverse")):
            self._rule(lambda store: rulings.reverse(store, tournament, number, reason))

    def _game(self) -> tuple[Tournament, int, tuple[str, ...]]:
        assert self.tournament and self._view and self._view.replay and self._view.replay.line
        return self.tournament, self._view.replay.line.fixture, self._view.replay.names

    def _open(self, view: ReplayView, reader: _Reader) -> None:
        def show(replay: Replay) -> None:
            view.show_games([replay])
            if replay.game and not replay.recording:
                view.player.clear("Its recording was dropped, so it is simulated again.")
                self.confirm()

        self._view, self._reader = view, reader
        view.clear("Opening the game…")
        self._ask(reader, show, view.clear)

    def _ask(
        self, work: Callable[[Store], Value], then: Callable[[Value], None], failed: Callable[[str], None]
    ) -> None:
        reader = self._reader
        self._chores.run(
            work,
            lambda value: then(value) if reader is self._reader else None,
            lambda message: failed(message) if reader is self._reader else None,
        )

    def _rule(self, work: Callable[[Store], int], title: str = "") -> None:
        def logged(ruling: int) -> None:
            self._announce(f"Logged as ruling {ruling}.")
            self._watch.refresh()

        self._chores.run(work, logged, self._tell, title)
