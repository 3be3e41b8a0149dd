"""Analyses of the runs' champions: their length, and what their authors claimed for them."""

from collections.abc import Sequence

from engine.tasks.statistics.correlation import MIN_PAIRS, correlate
from engine.tasks.statistics.reports import verdict
from studio.experiments.policy.results import Leaderboard
from studio.experiments.policy.wording import format_score
from studio.publishing.figures.analysis import Field, Result, sentences, unavailable
from studio.publishing.figures.axis import Axis
from studio.publishing.figures.marks import Dot
from studio.publishing.figures.scatter import Scatter
from studio.publishing.policy_analyses.common import (
    AUTHOR,
    NO_Z,
    RUN,
    SCORE,
    TASK,
    Z_FIELD,
    Z,
    author_colours,
    describe_run,
)
from studio.util.formatting import counted

_MAX_LARGE_DOTS = 60
_LOGARITHMIC_FROM = 30  # times the shortest policy's length
_FURTHEST_CLAIM = 3  # in z, beyond the measured scores
_LARGEST_Z = 1e300
_REPORT_FIELDS = (
    AUTHOR,
    TASK,
    RUN,
    Field("self_score", "Self-reported", SCORE),
    Field("score", "Measured", SCORE),
    Field("self_z", "Self-reported z", "+z.3g"),
    Field("z", "Measured z", Z),
    Field("verdict", "Report", tip="It agrees if it is within 1% of the measured score"),
)


def policy_length(found: Leaderboard, highlight: str) -> Result:
    lengths, colours = {run.run: run.sloc for run in found.runs}, author_colours(found.board, highlight)
    known = [
        (point, lines, point.z)
        for task in found.board.tasks
        for point in task.points
        if point.z is not None and (lines := lengths[point.run])
    ]
    if not known:
        return unavailable("No run on a shared task has a champion." if found.board.shared_tasks else NO_Z)
    small = len(known) > _MAX_LARGE_DOTS
    dots = [
        Dot(lines, z, colours[point.author], f"{describe_run(point)}\n{counted(lines, 'line')}", point.run, small=small)
        for point, lines, z in known
    ]
    log = max(dot.x for dot in dots) > _LOGARITHMIC_FROM * min(dot.x for dot in dots)
    x = Axis("Lines of code" + (" (logarithmic)" if log else ""), "count", log)
    remark, note = _correlation([dot.x for dot in dots], [dot.y for dot in dots])
    return Result(
        (AUTHOR, TASK, RUN, Field("sloc", "Code lines", ","), Z_FIELD),
        [(point.author, point.task, point.run, lines, z) for point, lines, z in known],
        Scatter(x, Axis("z"), dots, colours.legend([point.author for point, _, _ in known]), remark=remark),
        sentences(note, _left_out(len(found.runs) - len(known), "no champion or no z")),
        [dot.link for dot in dots],
    )


def self_reports(found: Leaderboard, highlight: str) -> Result:
    claims, colours = {run.run: run.self_score for run in found.runs}, author_colours(found.board, highlight)
    rows, dots = [], []
    for task in found.board.tasks:
        scale = task.scale
        for point in task.points:
            if scale and point.z is not None and (claim := claims[point.run]) is not None:
                claimed_z = min(max((claim - scale.mean) / scale.sd, -_LARGEST_Z), _LARGEST_Z)
                scores = claim, point.score, claimed_z, point.z
                rows.append((point.author, task.task, point.run, *scores, verdict(claim, point.score)))
                tip = f"{describe_run(point)}\nSelf-reported: {format_score(claim)}"
                dots.append(Dot(point.z, claimed_z, colours[point.author], tip, point.run))
    if not rows:
        why = "No champion has a self-reported score on a task where the runs' scores differ."
        return unavailable(why if found.board.shared_tasks else NO_Z)
    remark, note = _correlation([dot.x for dot in dots], [dot.y for dot in dots])
    low, high = min(dot.x for dot in dots), max(dot.x for dot in dots)
    bottom, top = low - _FURTHEST_CLAIM, high + _FURTHEST_CLAIM
    beyond = sum(not bottom <= dot.y <= top for dot in dots)
    dots = [dot._replace(y=min(max(dot.y, bottom), top), small=len(dots) > _MAX_LARGE_DOTS) for dot in dots]
    y = Axis("Self-reported z" + (f" ({beyond:,} held at the edge)" if beyond else ""))
    legend, diagonal = colours.legend([row[0] for row in rows]), {"Equal": [(low - 1, low - 1), (high + 1, high + 1)]}
    clipped = f"Drawn at the figure's edge, and counted in full: {counted(beyond, 'far-off report')}." if beyond else ""
    return Result(
        _REPORT_FIELDS,
        rows,
        Scatter(Axis("Measured z"), y, dots, legend, diagonal, remark),
        sentences(note, clipped, _left_out(len(found.runs) - len(rows), "no self-reported score or no scale for it")),
        [dot.link for dot in dots],
    )


def _correlation(x: Sequence[float], y: Sequence[float]) -> tuple[str, str]:
    """The correlation in brief, for the figure, and as a sentence."""
    found = correlate(x, y)
    if not found:
        return f"No r, n = {len(x):,}", f"There is no r: it needs {MIN_PAIRS} runs, and both measures must vary."
    r, rho = (f"{value:z.2f}".replace("-", "−") for value in (found.r, found.rho))
    sentence = f"Over {counted(found.pairs, 'run')}, Pearson's r is {r} and Spearman's ρ is {rho}."
    return f"r = {r}, ρ = {rho}, n = {found.pairs:,}", sentence


def _left_out(runs: int, why: str) -> str:
    return f"It leaves out {counted(runs, 'run')} with {why}." if runs else ""
