"""A policy board's site: its figures, and each task's champions beside their analyses."""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import Any, NamedTuple

from engine.errors import InputError
from engine.tasks.statistics.board import Point, TaskScores
from studio.background.pool import Control, Pool
from studio.experiments.common.privacy import Scrubber
from studio.experiments.policy.known_tasks import task_named
from studio.experiments.policy.launches import launch_plans
from studio.experiments.policy.results import Leaderboard
from studio.experiments.policy.runs import list_attempts, list_policy_runs
from studio.publishing.policy_analyses.registry import ANALYSES
from studio.publishing.privacy import SOURCE, TRANSCRIPTS, Privacy
from studio.publishing.public_experiments import public_board
from studio.publishing.site.contents import Site, slug
from studio.publishing.site.games import SiteGame
from studio.publishing.site.replays import Masthead
from studio.store.database import Store

_FIGURES, _CHAMPIONS = "figures.html", "champions.html"
_HEADLINES = ("leaderboard", "atlas")
_FIGURES_BYTES, _TASK_BYTES, _RUN_BYTES = 2_000_000, 100_000, 5000


class Champion(NamedTuple):
    """A run's best attempt. A run that has none was given the task's floor."""

    point: Point
    analysis: str
    policy: str  # empty unless the source is included
    transcript: str  # its path, if it is included


class BoardSubject:
    """A policy board as the `Subject` of a site. It has no games."""

    games: Sequence[SiteGame] = ()

    def __init__(self, store: Store, found: Leaderboard, privacy: Privacy) -> None:
        if not found.board.standings:
            raise InputError(f"There is nothing to publish: no run has a score here ({found.division.title.lower()}).")
        self._store, self._privacy, self._found = store, privacy, public_board(store, found, privacy)
        self.other_bytes = _FIGURES_BYTES + _TASK_BYTES * len(found.board.tasks) + _RUN_BYTES * len(found.runs)

    def site(self, pool: Pool, control: Control) -> Site:
        found = self._found
        pages = ("Ranking", "index.html"), ("Figures", _FIGURES), ("Champions", _CHAMPIONS)
        site = Site(Masthead(f"Policy bench: {found.division.title.lower()}", pages), self._privacy)
        shown = [site.add_analysis(each, found) for each in ANALYSES]
        headlines = [each for each in shown if each.name in _HEADLINES and each.result.rows]
        site.add_page("index.html", "board", found=found, headlines=headlines)
        site.add_page(_FIGURES, "figures", analyses=shown)
        scrubber = Scrubber(model for plan in launch_plans(self._store).values() for model in plan.models)
        by_models = {run.id for run in list_policy_runs(self._store) if run.launch}
        transcripts = {
            run: site.add_transcript(self._store, run, stored_id)
            for run, stored_id in ((each.run, found.stored_ids[each.run]) for each in found.runs)
            if stored_id in by_models and self._privacy.includes(TRANSCRIPTS)
        }
        every_run, rows = next(each for each in ANALYSES if each.name == "runs"), []
        for scores in found.board.tasks:
            name, task = slug(scores.task), task_named(scores.task)
            page, title = f"tasks/{name}.html", task.title if task else scores.task
            figure = site.add_analysis(every_run, found, f"task-{name}", task=scores.task)
            champions = partial(self._champions, scores, scrubber, transcripts)
            site.add_page(page, "task", champions, title=title, task=task, scores=scores, figure=figure)
            rows.append((title, page, scores))
        site.add_page(_CHAMPIONS, "champions", tasks=rows)
        return site

    def _champions(self, scores: TaskScores, scrubber: Scrubber, transcripts: dict[int, str]) -> dict[str, Any]:
        def read() -> Iterator[Champion]:
            for point in sorted(scores.points, key=lambda point: -point.score):
                attempts = {each.number: each for each in list_attempts(self._store, self._found.stored_ids[point.run])}
                best = attempts.get(point.champion or 0)
                # An analysis could name its author.
                analysis = best.analysis if best and not self._privacy.aliases else ""
                policy = best.policy if best and self._privacy.includes(SOURCE) else ""
                yield Champion(point, scrubber.text(analysis), scrubber.text(policy), transcripts.get(point.run, ""))

        return {"champions": list(read())}
