"""Analyses of how runs went on: the best score after each attempt, and the time that they took."""

import math
from collections.abc import Sequence
from statistics import median

from engine.tasks.statistics.scores import grouped
from studio.experiments.policy.results import Leaderboard
from studio.experiments.policy.run_times import read_run_times
from studio.publishing.figures.analysis import Field, Result, sentences, unavailable
from studio.publishing.figures.axis import Axis
from studio.publishing.figures.curves import Curve, Curves, Panel
from studio.publishing.figures.dot_rows import DotRows, Span
from studio.publishing.figures.marks import Dot
from studio.publishing.policy_analyses.common import (
    AUTHOR,
    NO_Z,
    RUN,
    SCORE,
    TASK,
    Z_FIELD,
    author_colours,
    without_z,
)
from studio.store.database import with_store
from studio.util.formatting import counted

_LOWEST_Z = -4  # A first attempt can lie 20 deviations down, which would flatten all the rest.
_ATTEMPT = Field("attempt", "Attempt", "d")
_TIME_FIELDS = (
    AUTHOR,
    TASK,
    RUN,
    Field("clock_seconds", "By the clock (s)", ",.1f", "From its first request to its last tool's end"),
    Field("counted_seconds", "Counted (s)", ",.1f", "Its tools and evaluations, which its budget limits"),
    Field("provider_seconds", "In requests (s)", ",.1f"),
    Field("stop", "Ended by"),
)


def best_so_far(found: Leaderboard, highlight: str) -> Result:
    standings = [each for each in found.board.standings if each.best_so_far]
    colours = author_colours(found.board, highlight)
    if not standings:
        return unavailable(f"{NO_Z} Best so far by task has the raw scores.")
    panel = _z_panel("", [Curve(each.author, each.best_so_far, colours[each.author]) for each in standings])
    return Result(
        (AUTHOR, _ATTEMPT, Z_FIELD),
        [(each.author, number, z) for each in standings for number, z in enumerate(each.best_so_far, 1)],
        Curves([panel], "Attempt", Axis("Best z so far"), colours.legend([each.author for each in standings])),
        sentences(_cut_off([panel]), without_z(found.board)),
    )


def best_so_far_by_task(found: Leaderboard, task: str, highlight: str) -> Result:
    colours, by_task = author_colours(found.board, highlight), grouped(found.runs, lambda run: run.task)
    chosen = [each for each in found.board.tasks if task in ("", each.task)]
    rows, panels, raw = [], [], 0
    for each in chosen:
        scale, curves = each.scale, []
        for author, (run, *_) in grouped(by_task[each.task], lambda run: run.author).items():
            scores = run.best_so_far()
            values = (scale.z(scores) if scale else scores).tolist()
            curves.append(Curve(author, values, colours[author], run.run))
            for number, (score, value) in enumerate(zip(scores.tolist(), values, strict=True), 1):
                rows.append((each.task, author, run.run, number, score, value if scale else None))
        panels.append(_z_panel(each.task, curves) if scale else Panel(f"{each.task} (score)", curves))
        raw += not scale
    title = "Best score so far" if raw == len(panels) else "Best z so far"
    unscaled = f"Raw scores are drawn for {counted(raw, 'task')} with one author, or on which all runs tie."
    return Result(
        (TASK, AUTHOR, RUN, _ATTEMPT, Field("score", "Score", SCORE), Z_FIELD),
        rows,
        Curves(panels, "Attempt", Axis(title), colours.legend([row[1] for row in rows])),
        sentences(unscaled if raw else "", _cut_off(panels)),
        [row[2] for row in rows],
    )


def run_time(found: Leaderboard) -> Result:
    ids = {found.stored_ids[run.run]: run.run for run in found.runs}
    times = {ids[stored]: each for stored, each in with_store(read_run_times, list(ids)).items()}
    by_author = grouped((run for run in found.runs if run.run in times), lambda run: run.author)
    if not by_author:
        return unavailable("Only models' runs are timed, and there are none here.")
    authors = [each.author for each in found.board.standings if each.author in by_author]
    runs = [run for author in authors for run in by_author[author]]
    clock = [median(times[run.run].clock for run in by_author[author]) for author in authors]
    budgeted = [median(times[run.run].counted for run in by_author[author]) for author in authors]
    unit, size = ("seconds", 1) if max(clock) < 180 else ("minutes", 60) if max(clock) < 18_000 else ("hours", 3600)
    dots, spans = [], []
    for row, author in enumerate(authors):
        low, high = budgeted[row] / size, clock[row] / size
        tip = f"{author}: {high:,.1f} {unit} by the clock, {low:,.1f} as counted"
        dots += [Dot(high, row, 0, tip), Dot(low, row, 1, tip)]
        spans.append(Span(row, low, high))
    axis = Axis(f"Median time of a run ({unit})")
    people = len(found.runs) - len(runs)
    return Result(
        _TIME_FIELDS,
        [(run.author, run.task, run.run, *times[run.run], run.stop) for run in runs],
        DotRows(authors, axis, dots, spans, {"By the clock": 0, "As counted": 1}, {"": 0}),
        f"It leaves out {counted(people, 'run')} that called no model." if people else "",
        [run.run for run in runs],
    )


def _z_panel(title: str, curves: Sequence[Curve]) -> Panel:
    """A panel that shows every curve's end, however far down their starts are."""
    return Panel(title, curves, min(_LOWEST_Z, math.floor(min(curve.values[-1] for curve in curves))))


def _cut_off(panels: Sequence[Panel]) -> str:
    cut = any(min(curve.values) < panel.lowest for panel in panels for curve in panel.curves)
    return "Early attempts that lie far below the rest run off the figure, and are in the table." if cut else ""
