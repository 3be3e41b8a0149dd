"""The tabs of a study, and the ways from one to another."""

from collections.abc import Sequence
from functools import partial

from studio.experiments.common.records import RunRow
from studio.experiments.view_models.studies import StudiesViewModel
from studio.publishing.figures.marks import Link
from studio.publishing.study_analyses.common import harness_title
from studio.store.database import with_store
from studio.tournaments.records import get_tournament
from studio.ui.experiments.live_runs import LiveRuns
from studio.ui.experiments.models.labels import run_title
from studio.ui.experiments.models.results import ResultsView
from studio.ui.experiments.models.revisions import RevisionsView
from studio.ui.services import Services
from studio.ui.widgets.basic import Card
from studio.ui.widgets.record_table import Field
from studio.ui.widgets.table import Column
from studio.ui.widgets.tabs import Tab, builder, offer_tab

_RUN_FIELDS: Sequence[Field[RunRow]] = (
    (Column("Model", 180), lambda run: run.author),
    (Column("Harness", 170), lambda run: harness_title(run.job, run.agent)),
    (Column("Repeat", 66, numeric=True), lambda run: str(run.repeat)),
    (Column("Calls", 70, numeric=True), lambda run: "{} of {}".format(*run.progress)),
)


class RunsView(LiveRuns):
    def _needs_explaining(self, run: RunRow) -> bool:
        return run.best is None


class Tabs(Card):
    def __init__(self, services: Services, view_model: StudiesViewModel) -> None:
        super().__init__({})
        self._services, self._view_model = services, view_model
        self.revisions = Tab(partial(RevisionsView, services, view_model), RevisionsView.refresh)
        show_revisions = partial(self.show_page, self.revisions)
        make_runs = partial(
            RunsView, services.settings, view_model, _RUN_FIELDS, run_title, "revisions", show_revisions
        )
        self.runs = Tab(make_runs, RunsView.refresh)
        self.results = Tab(partial(ResultsView, services, self._open_link, self._open_tournament), self._show_results)
        self.add_page("Runs", self.runs)
        self.add_page("Revisions", self.revisions)
        self.add_page("Results", self.results)
        builder(self, [self.results]).start()
        self.stack.currentChanged.connect(self._drop_changing_results)

    @property
    def choices(self) -> dict[str, str]:
        """What the user has chosen for the figures to show, which an export follows."""
        return self.results.built.analyses.chosen if self.results.built and self.results.isVisible() else {}

    def refresh(self) -> None:
        offer_tab(self, self.results, self._view_model.study is not None)
        self.results.refresh()
        self.runs.refresh()
        self.revisions.refresh()

    def _drop_changing_results(self) -> None:
        """Results that are still changing are worked out only while they are in view."""
        chosen = self._view_model.experiment
        if self.stack.currentWidget() is not self.results and chosen and chosen.state != "finished":
            self._view_model.results.clear()

    def _show_results(self, view: ResultsView) -> None:
        if self._view_model.study:
            self._view_model.results.follow(number=self._view_model.study)
        view.show_data(self._view_model.results.value)

    def _open_link(self, link: Link) -> None:
        run, revision = link if isinstance(link, tuple) else (link, None)
        self._view_model.choose_run(run)
        self.show_page(self.revisions)
        self.revisions.content.show_revision(run, revision)

    def _open_tournament(self, name: str) -> None:
        show = partial(self._services.page_asked.emit, "Tournaments")
        self._services.in_thread.run(partial(with_store, get_tournament, name), show)
