"""The tabs of a study, and the ways from one to another."""

from functools import partial
from typing import Any, TypeVar

from studio.experiments.design.view_model import Desk
from studio.tournaments.records import get_tournament
from studio.ui import dialogs
from studio.ui.experiments.models.results import ComparisonView, LeaderboardView, ProgressView, ResultsView, TraitsView
from studio.ui.experiments.models.revisions import RevisionsView
from studio.ui.experiments.models.runs import RunsView
from studio.ui.services import Services
from studio.ui.widgets.basic import Card
from studio.ui.widgets.tabs import Tab, builder, offer_tab

View = TypeVar("View", bound=ResultsView)


class Tabs(Card):
    def __init__(self, services: Services, desk: Desk) -> None:
        super().__init__({})
        self._desk = desk
        self.runs = Tab(self._make_runs, RunsView.refresh)
        self._services = services
        self.revisions = Tab(partial(RevisionsView, services, desk), RevisionsView.refresh)
        self.leaderboard, self.comparison = self._results_tab(LeaderboardView), self._results_tab(ComparisonView)
        self.progress, self.traits = self._results_tab(ProgressView), self._results_tab(TraitsView)
        self._results: list[Tab[Any]] = [self.leaderboard, self.comparison, self.progress, self.traits]
        self.add_page("Runs", self.runs)
        self.add_page("Revisions", self.revisions)
        for title, tab in zip(("Leaderboard", "Models and cost", "Progress", "Traits"), self._results, strict=True):
            self.add_page(title, tab)
        builder(self, self._results).start()
        self.stack.currentChanged.connect(self._spare_the_cores)

    def refresh(self) -> None:
        is_study = bool(self._desk.key and self._desk.key.table == "studies")
        for tab in self._results:
            offer_tab(self, tab, is_study)
            tab.refresh()
        self.runs.refresh()
        self.revisions.refresh()

    def _spare_the_cores(self) -> None:
        """Results that are still changing are worked out only while they are in view."""
        job = self._desk.job
        if self.stack.currentWidget() not in self._results and job and job.state != "finished":
            self._desk.results.rest()

    def _make_runs(self) -> RunsView:
        (view := RunsView(self._desk)).revisions_asked.connect(lambda: self.show_page(self.revisions))
        return view

    def _results_tab(self, kind: type[View]) -> Tab[View]:
        def make() -> View:
            (view := kind()).run_asked.connect(self._open_run)
            view.games_asked.connect(self._open_tournament)
            return view

        return Tab(make, self._show_results)

    def _show_results(self, view: ResultsView) -> None:
        if (key := self._desk.key) and key.table == "studies":
            self._desk.results.follow(study=key.id)
        view.show_results(self._desk.results.value)

    def _open_run(self, run: int) -> None:
        self._desk.choose_run(run)
        self.show_page(self.revisions)
        self.revisions.content.show_final()

    def _open_tournament(self, name: str) -> None:
        find = partial(get_tournament, name=name)
        self._desk.chores.run(find, partial(self._services.page_asked.emit, "Tournaments"), partial(dialogs.tell, self))
