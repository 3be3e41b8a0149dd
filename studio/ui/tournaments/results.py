"""The tabs of a tournament, and the ways from one to another."""

from functools import partial
from pathlib import Path

from studio.background.chores import Chores
from studio.tournaments.game_table import GameFilter
from studio.tournaments.records import Entrant
from studio.tournaments.view_model import Watch
from studio.ui.services import Services
from studio.ui.tournaments.elo import EloView
from studio.ui.tournaments.games import GamesView
from studio.ui.tournaments.judge import Judge
from studio.ui.tournaments.matchups import MatchupsView
from studio.ui.tournaments.rulings import RulingsView
from studio.ui.tournaments.standings import StandingsView
from studio.ui.viewer.replay_video import export_video
from studio.ui.viewer.replay_view import ReplayView
from studio.ui.widgets.basic import Card
from studio.ui.widgets.tabs import Tab, builder


class Results(Card):
    def __init__(self, services: Services, watch: Watch, chores: Chores) -> None:
        super().__init__({})
        self._services, self._watch, self._chores = services, watch, chores
        self._rulings = 0
        self.judge = Judge(self, watch, chores, services.announced.emit)
        self.standings = Tab(self._make_standings, StandingsView.refresh)
        self.elo = Tab(partial(EloView, watch), EloView.refresh)
        self.matchups = Tab(self._make_matchups, MatchupsView.refresh)
        self.games = Tab(self._make_games, GamesView.refresh)
        self.replay = Tab(self._make_replay)
        self.rulings = Tab(self._make_rulings, RulingsView.refresh)
        self.add_page("Standings", self.standings)
        self.add_page("Elo", self.elo)
        self.add_page("Head to head", self.matchups)
        self.add_page("Games", self.games)
        self.add_page("Replay", self.replay)
        self.add_page("Rulings", self.rulings)
        self._builder = builder(self, (self.games, self.replay, self.elo, self.matchups))

    def refresh(self) -> None:
        for tab in (self.standings, self.elo, self.matchups, self.games, self.rulings):
            tab.refresh()
        if self._watch.survey and not self._builder.isActive():
            self._builder.start()
        rulings = len(self._watch.survey.rulings) if self._watch.survey else 0
        if rulings != self._rulings:
            self._rulings = rulings
            self.set_title(self.rulings, f"Rulings ({rulings})" if rulings else "Rulings")
            self.judge.follow_rulings()

    def list_games(self, wanted: GameFilter) -> None:
        self.games.content.show_only(wanted)
        self.show_page(self.games)

    def open_fixture(self, fixture: int) -> None:
        self.judge.open_fixture(self._show_replay(), fixture)

    def open_folder(self, folder: Path) -> None:
        self.judge.open_folder(self._show_replay(), folder)

    def _show_replay(self) -> ReplayView:
        self.show_page(self.replay)
        return self.replay.content

    def _list_games_of(self, entrant: Entrant) -> None:
        if survey := self._watch.survey:
            self.list_games(GameFilter([each.id for each in survey.entrants].index(entrant.id)))

    def _make_standings(self) -> StandingsView:
        view = StandingsView(self._watch, self._chores)
        view.entrant.games_asked.connect(self._list_games_of)
        view.entrant.disqualify_asked.connect(self.judge.disqualify)
        view.entrant.round_asked.connect(lambda *game: self.judge.open_round(self._show_replay(), *game))
        return view

    def _make_matchups(self) -> MatchupsView:
        (view := MatchupsView(self._watch)).games_asked.connect(self.list_games)
        return view

    def _make_games(self) -> GamesView:
        (view := GamesView(self._watch)).chosen.connect(self.open_fixture)
        return view

    def _make_replay(self) -> ReplayView:
        view, judge = ReplayView(self._services), self.judge
        commands = {"confirm": judge.confirm, "overrule": judge.overrule, "void": judge.void, "rematch": judge.rematch}
        commands["video"] = partial(export_video, view, self._services)
        view.asked.connect(lambda name: commands[name]())
        return view

    def _make_rulings(self) -> RulingsView:
        view = RulingsView(self._watch)
        view.game_asked.connect(self.open_fixture)
        view.reverse_asked.connect(self.judge.reverse)
        return view
