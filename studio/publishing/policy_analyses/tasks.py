"""Analyses by task: the atlas, every run, agreement between tasks, and difficulty."""

import math
from collections.abc import Sequence
from statistics import fmean

from engine.tasks.statistics.board import Point, TaskScores
from engine.tasks.statistics.scores import grouped
from studio.experiments.policy.known_tasks import task_named
from studio.experiments.policy.results import Leaderboard
from studio.experiments.policy.wording import format_score
from studio.publishing.figures.analysis import Field, Result, sentences, unavailable
from studio.publishing.figures.axis import Axis
from studio.publishing.figures.dot_rows import DotRows
from studio.publishing.figures.marks import Colours, Dot
from studio.publishing.figures.matrix import Cell, Matrix
from studio.publishing.figures.scatter import Scatter
from studio.publishing.policy_analyses.common import (
    AUTHOR,
    RUN,
    RUNS,
    SCORE,
    SHARE,
    TASK,
    Z_FIELD,
    author_colours,
    describe_run,
    signed,
)
from studio.util.formatting import counted, listed

_KINDS = {"solo": "Solo", "versus": "1v1", "team": "Team"}
_UNKNOWN = "Unknown"  # for a task that this version no longer has
_MAX_LARGE_DOTS = 200
_CATEGORY = Field("category", "Category")
_LATER = Field("later_champions", "First try failed", SHARE, "Champions that came after attempt 1")
_RAN_OUT = Field("out_of_budget", "Ran out", SHARE, "Runs ended by time or tokens")
_RUN_FIELDS = (
    TASK,
    AUTHOR,
    RUN,
    Field("champion", "Champion", "d", "The number of its best attempt. A run with none gets the floor"),
    Field("score", "Score", SCORE),
    Z_FIELD,
    Field("percentile", "Percentile", ".1f"),
)
_TASK_FIELDS = (
    TASK,
    _CATEGORY,
    RUNS,
    Field("floor", "Floor", SCORE, "The score of random play"),
    Field("best", "Best", SCORE),
    Field("best_author", "By"),
    _LATER,
    _RAN_OUT,
)


def atlas(found: Leaderboard) -> Result:
    board, rows, links, cells = found.board, [], [], {}
    authors = [each.author for each in board.standings]
    for row, task in enumerate(board.tasks):
        by_author = grouped(task.points, lambda point: point.author)
        for column, author in enumerate(authors):
            if own := by_author.get(author):
                score, z, best = task.means[author], task.mean_z.get(author), max(own, key=lambda point: point.score)
                tip = f"{author} on {task.task}: {format_score(score)}" + ("" if z is None else f", z {signed(z)}")
                text = format_score(score) if z is None else f"{z:z.1f}"
                cells[row, column] = Cell(z, text.replace("-", "−"), f"{tip} ({counted(len(own), 'run')})", best.run)
                rows.append((task.task, author, len(own), score, z))
                links.append(best.run)
    reach = min(3, max(1, math.ceil(max(abs(cell.value or 0) for cell in cells.values()) - 1e-9)))
    title = "Mean z" if board.shared_tasks else "Mean score"
    alone = len(board.tasks) - len(board.shared_tasks)
    return Result(
        (TASK, AUTHOR, RUNS, Field("score", "Mean score", SCORE), Z_FIELD),
        rows,
        Matrix([task.task for task in board.tasks], authors, cells, title, -reach, reach),
        "A task that has one author has no colour, and gives the raw score." if alone else "",
        links,
    )


def every_run(found: Leaderboard, task: str, highlight: str) -> Result:
    board, colours = found.board, author_colours(found.board, highlight)
    chosen = [each for each in board.tasks if task in ("", each.task)]
    points, note = [point for each in chosen for point in each.points], ""
    if len(chosen) == 1:
        chart: DotRows | None = _scores_chart(chosen[0], colours)
    else:
        chart = _z_chart(board.shared_tasks, colours) if board.shared_tasks else None
        if alone := [each.task for each in chosen if not each.mean_z]:
            names = listed(alone, 10)
            note = f"Only in the table, since one author gives no z: {names}. Choose a task to draw its scores."
    rows = [(each.task, each.author, each.run, each.champion, each.score, each.z, each.percentile) for each in points]
    return Result(_RUN_FIELDS, rows, chart, note, [each.run for each in points])


def task_agreement(found: Leaderboard) -> Result:
    agreement = found.board.agreement
    names, rows, cells = agreement.tasks, [], {}
    skipped = f"Left out, since they have one author or over half tie: {listed(agreement.skipped, 10)}."
    note = skipped if agreement.skipped else ""
    if len(names) < 2:
        return unavailable(sentences("This needs two tasks that each put their authors in an order.", note))
    for row, taus in enumerate(agreement.tau):
        for column, tau in enumerate(taus):
            text = "" if tau is None else f"{tau:z.2f}".replace("-", "−")
            cells[row, column] = Cell(tau, text, f"{names[row]} and {names[column]}: {text or 'not compared'}")
            if row < column:
                rows.append((names[row], names[column], tau))
    fields = TASK, Field("other_task", "Other task"), Field("tau", "τ", "+z.2f")
    return Result(fields, rows, Matrix(names, names, cells, "Kendall's τ", -1, 1), note)


def difficulty(found: Leaderboard) -> Result:
    rows, dots, legend = [], [], {}
    for category, own in grouped(found.board.tasks, lambda each: _category(each.task)).items():
        shares = {
            each.task: (each.later_champions, each.out_of_budget) for each in own if each.later_champions is not None
        }
        later = fmean(first for first, _ in shares.values()) if shares else None
        ran_out = fmean(each.out_of_budget for each in own)
        rows.append((category, len(own), sum(len(each.points) for each in own), later, ran_out))
        if later is not None:
            kind = category.partition(",")[0]
            series = legend[kind] = [*_KINDS.values(), _UNKNOWN].index(kind)
            dots.append(Dot(later, ran_out, series, _describe_shares(category, later, ran_out), label=category))
            dots += [Dot(*at, series, _describe_shares(task, *at), small=True) for task, at in shares.items()]
    x, y = Axis("First try failed: champions after attempt 1", "share"), Axis("Runs ended by time or tokens", "share")
    unplaced = [each.task for each in found.board.tasks if each.later_champions is None]
    return Result(
        (_CATEGORY, Field("tasks", "Tasks", ","), RUNS, _LATER, _RAN_OUT),
        rows,
        Scatter(x, y, dots, legend) if dots else None,
        f"Not drawn, since no run has a champion: {listed(unplaced, 10)}." if unplaced else "",
    )


def task_summary(found: Leaderboard) -> Result:
    rows = []
    for each in found.board.tasks:
        best = (each.best.score, each.best.author) if each.best else (None, None)
        shares = each.later_champions, each.out_of_budget
        rows.append((each.task, _category(each.task), len(each.points), each.floor, *best, *shares))
    return Result(_TASK_FIELDS, rows, links=[each.best.run if each.best else None for each in found.board.tasks])


def _scores_chart(task: TaskScores, colours: Colours) -> DotRows:
    authors = sorted(task.means, key=lambda author: -task.means[author])
    dots = [_dot(point, point.score, authors.index(point.author), colours, small=False) for point in task.points]
    return DotRows(authors, Axis(f"Score on {task.task}"), dots, lines={"Random floor": task.floor, **task.references})


def _z_chart(shared: Sequence[TaskScores], colours: Colours) -> DotRows:
    points = [(row, point) for row, task in enumerate(shared) for point in task.points]
    dots = [_dot(point, point.z or 0, row, colours, small=len(points) > _MAX_LARGE_DOTS) for row, point in points]
    legend = colours.legend([point.author for _, point in points])
    return DotRows([task.task for task in shared], Axis("z"), dots, legend=legend)


def _dot(point: Point, x: float, row: int, colours: Colours, *, small: bool) -> Dot:
    series = colours[point.author]
    return Dot(x, row, series, describe_run(point), point.run, small=small and series < 0)


def _category(name: str) -> str:
    """A task's kind and library. Under an old protocol, its name ends in @ and a tag."""
    task = task_named(name.partition("@")[0])
    return f"{_KINDS[task.kind]}, {task.library}" if task else _UNKNOWN


def _describe_shares(name: str, later: float, ran_out: float) -> str:
    return f"{name}: the first try failed in {later:.0%}, and {ran_out:.0%} ran out"
