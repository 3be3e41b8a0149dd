"""Every table and curve of one leaderboard."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from statistics import fmean, median
from typing import NamedTuple

import numpy as np

from engine.errors import InputError
from engine.tasks.statistics.agreement import TaskAgreement, between_tasks
from engine.tasks.statistics.ranking import Estimate, fit
from engine.tasks.statistics.reports import verdict
from engine.tasks.statistics.scores import Scale, ScoredRun, grouped, percentiles, rounded_mean


@dataclass(frozen=True)
class Point:
    """One run's score. A run without a champion (a best attempt that has a score) gets the task's floor."""

    run: int
    author: str
    task: str
    champion: int | None
    score: float
    z: float | None  # with `percentile`, None on a task that has one author
    percentile: float | None


@dataclass(frozen=True)
class Standing:
    """One author's results. Only tasks that it shares count towards `z`, `percentile`, `best` and its curve."""

    author: str
    z: Estimate
    percentile: Estimate
    runs: int
    tasks: int
    floored: int
    best: Point | None  # by z, floors excluded
    first_attempt_rate: float | None
    all_attempts_rate: float | None
    best_so_far: list[float]  # z after attempts 1, 2 and so on
    cost_usd: float | None  # the mean of its priced runs: those that z rests on, if it has a z
    on_frontier: bool
    sloc: float | None  # its champions' median
    self_reports: dict[str, int]  # how many of its champions' agree, or are over or under
    estimated: bool = False  # `cost_usd` rests partly on estimates


@dataclass(frozen=True)
class TaskScores:
    task: str
    floor: float
    references: Mapping[str, float]
    points: list[Point]
    means: dict[str, float]  # by author
    mean_z: dict[str, float]  # empty if it has one author, since it then compares nobody
    best: Point | None
    later_champions: float | None  # the share that came after attempt 1
    out_of_budget: float  # the share of runs ended by time or tokens

    @property
    def scale(self) -> Scale | None:
        """What turns its scores into z, unless it compares nobody or all its scores are equal."""
        scale = Scale.of(np.array([point.score for point in self.points]))
        return scale if self.mean_z and scale.sd else None


class Duel(NamedTuple):
    """Two authors' means on one task."""

    task: str
    first: float
    second: float
    first_z: float
    second_z: float


@dataclass(frozen=True)
class Board:
    standings: list[Standing]  # best first, or by name if unranked; those with no z come last
    unranked: str  # why z gives only raw means
    percentile_unranked: str
    tasks: list[TaskScores]
    agreement: TaskAgreement

    @property
    def shared_tasks(self) -> list[TaskScores]:
        """The tasks that have two authors or more. Only they count towards a ranking."""
        return [task for task in self.tasks if task.mean_z]

    @property
    def z_by_author(self) -> dict[str, float]:
        return {each.author: each.z.value for each in self.standings if each.z.value is not None}

    def head_to_head(self, first: str, second: str) -> list[Duel]:
        """Compare two authors on each task that both have run."""
        names = [each.author for each in self.standings]
        if unknown := [name for name in (first, second) if name not in names]:
            raise InputError(f"'{unknown[0]}' is not on this leaderboard. It has: {', '.join(names) or 'nobody yet'}.")
        return [
            Duel(each.task, each.means[first], each.means[second], each.mean_z[first], each.mean_z[second])
            for each in self.tasks
            if first in each.mean_z and second in each.mean_z
        ]


def make_board(runs: Iterable[ScoredRun], references: Mapping[str, Mapping[str, float]]) -> Board:
    """Compute the leaderboard of finished runs. `references` holds published scores, by task."""
    ordered = sorted(runs, key=lambda run: run.run)
    by_task, by_author = grouped(ordered, lambda run: run.task), grouped(ordered, lambda run: run.author)
    scales = {task: Scale.of(np.array([run.score for run in own])) for task, own in by_task.items()}
    tasks = [_task(task, own, scales[task], references.get(task, {})) for task, own in by_task.items()]
    shared = {task.task: scales[task.task] for task in tasks if task.mean_z}
    compared = grouped((run for run in ordered if run.task in shared), lambda run: run.author)
    points = grouped((point for task in tasks for point in task.points), lambda point: point.author)
    z = fit({author: _known(point.z for point in points[author]) for author in compared})
    percentile = fit({author: _known(point.percentile for point in points[author]) for author in compared})
    costs = {author: _average(run.cost_usd for run in compared.get(author, own)) for author, own in by_author.items()}
    cheapest = frontier(costs, {author: each.value for author, each in z.estimates.items() if each.value is not None})
    standings = [
        Standing(
            author=author,
            z=z.estimates.get(author, Estimate(None, None)),
            percentile=percentile.estimates.get(author, Estimate(None, None)),
            runs=len(own),
            tasks=len({run.task for run in own}),
            floored=sum(point.champion is None for point in points[author]),
            best=max(
                (point for point in points[author] if point.champion and point.task in shared), key=_z, default=None
            ),
            first_attempt_rate=_average(point.champion == 1 for point in points[author] if point.champion),
            all_attempts_rate=_average(score is not None for run in own for score in run.attempts),
            best_so_far=best_so_far(compared.get(author, []), shared),
            cost_usd=costs[author],
            on_frontier=author in cheapest,
            sloc=_average((run.sloc for run in own), median),
            self_reports=_self_reports(own),
            estimated=any(run.estimated and run.cost_usd is not None for run in compared.get(author, own)),
        )
        for author, own in by_author.items()
    ]
    standings.sort(key=lambda standing: (standing.z.value is None, standing.z.rank or 0))
    agreement = between_tasks({task.task: task.means for task in tasks})
    return Board(standings, z.unranked, percentile.unranked, tasks, agreement)


def best_so_far(runs: Sequence[ScoredRun], scales: Mapping[str, Scale]) -> list[float]:
    """The best z after each attempt, averaged over each task's first run."""
    firsts = [run for run, *_ in grouped(runs, lambda run: run.task).values()]
    length = max((len(run.best_so_far()) for run in firsts), default=0)
    curves = [scales[run.task].z(run.best_so_far(length)) for run in firsts]
    return list(np.mean(curves, axis=0).tolist()) if curves else []


def frontier(costs: Mapping[str, float | None], values: Mapping[str, float]) -> set[str]:
    """The priced authors that no cheaper one beats."""
    priced = {author: cost for author, cost in costs.items() if cost is not None and author in values}
    return {
        author
        for author, cost in priced.items()
        if not any(priced[other] < cost and values[other] > values[author] for other in priced)
    }


def _task(task: str, runs: Sequence[ScoredRun], scale: Scale, references: Mapping[str, float]) -> TaskScores:
    scores = np.array([run.score for run in runs], float)
    shared = len({run.author for run in runs}) > 1
    points = [Point(run.run, run.author, task, run.champion, float(run.score), None, None) for run in runs]
    if shared:
        columns = zip(points, scale.z(scores).tolist(), percentiles(scores).tolist(), strict=True)
        points = [replace(point, z=z, percentile=percentile) for point, z, percentile in columns]
    by_author = grouped(points, lambda point: point.author)
    means = {author: rounded_mean(point.score for point in own) for author, own in by_author.items()}
    return TaskScores(
        task=task,
        floor=runs[0].floor,
        references=references,
        points=points,
        means=means,
        mean_z={author: fmean(map(_z, own)) for author, own in by_author.items()} if shared else {},
        best=max((point for point in points if point.champion), key=lambda point: point.score, default=None),
        later_champions=_average(point.champion > 1 for point in points if point.champion),
        out_of_budget=fmean(run.stop in ("time", "tokens") for run in runs),
    )


def _self_reports(runs: Iterable[ScoredRun]) -> dict[str, int]:
    counts = Counter(verdict(run.self_score, run.score) for run in runs if run.champion)
    return {"agrees": counts["agrees"], "over": counts["over"], "under": counts["under"]}


def _z(point: Point) -> float:
    assert point.z is not None
    return point.z


def _known(values: Iterable[float | None]) -> list[float]:
    return [value for value in values if value is not None]


def _average(values: Iterable[float | None], average: Callable[[list[float]], float] = fmean) -> float | None:
    known = _known(values)
    return average(known) if known else None
