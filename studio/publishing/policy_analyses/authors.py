"""Analyses of the authors' standings: the leaderboard, the cost frontier, two authors, and their habits."""

from engine.tasks.statistics.board import Standing
from studio.experiments.policy.results import Leaderboard, ranking_caveats
from studio.experiments.policy.wording import format_score
from studio.publishing.figures.analysis import Field, Result, sentences, unavailable
from studio.publishing.figures.axis import Axis
from studio.publishing.figures.dot_rows import DotRows, Span
from studio.publishing.figures.marks import GREY, Dot
from studio.publishing.figures.scatter import Scatter
from studio.publishing.policy_analyses.common import (
    AUTHOR,
    NO_Z,
    RUNS,
    SCORE,
    SHARE,
    TASK,
    Z_FIELD,
    Z,
    describe_run,
    signed,
    without_z,
)
from studio.util.formatting import counted, dollars, listed, marked

_RANK_TIP = "An end of the rank's 95% interval. It is no test between two authors"
_STANDING_FIELDS = (
    Field("rank", "#", "d"),
    AUTHOR,
    Z_FIELD,
    Field("low", "95% from", Z),
    Field("high", "to", Z),
    Field("best_rank", "Rank from", "d", _RANK_TIP),
    Field("worst_rank", "to", "d", _RANK_TIP),
    Field("percentile", "Percentile", ".1f"),
    RUNS,
    Field("tasks", "Tasks", ","),
    Field("best_z", "Best z", Z, "Its run with the highest z, floors apart"),
    Field("best_task", "On"),
    Field("best_run", "In run", "d"),
)
_HABIT_FIELDS = (
    AUTHOR,
    RUNS,
    Field("floored", "Floored", ",", "Runs that left nothing to score"),
    Field("first_attempt_rate", "First attempt", SHARE, "Champions that are attempt 1"),
    Field("all_attempts_rate", "Scored", SHARE, "Attempts with a measured score"),
    Field("sloc", "Code lines", ",g", "The median of its champions"),
    Field("reports_agree", "Reports agree", ",", "Within 1% of the measured score"),
    Field("reports_over", "Over", ",", "Self-reports above the measured score"),
    Field("reports_under", "Under", ",", "Self-reports below the measured score"),
)
_ESTIMATED = Field("estimated", "Estimated", "", "The server reported no usage for some requests")
_DUEL_FIELDS = (
    TASK,
    Field("first", "First"),
    Field("second", "Second"),
    Field("first_score", "First's score", SCORE),
    Field("second_score", "Second's score", SCORE),
    Field("first_z", "First's z", Z),
    Field("second_z", "Second's z", Z),
    Field("lead_z", "Lead in z", Z, "The first's, over the second"),
)


def leaderboard(found: Leaderboard) -> Result:
    standings, rows = found.board.standings, []
    for each in standings:
        z, best = each.z, (each.best.z, each.best.task, each.best.run) if each.best else (None, None, None)
        estimate = z.value, z.low, z.high, z.best_rank, z.worst_rank
        rows.append((z.rank, each.author, *estimate, each.percentile.value, each.runs, each.tasks, *best))
    note = sentences(*ranking_caveats(found.board))
    if not found.board.z_by_author:
        return Result(_STANDING_FIELDS, rows, note=f"{note} The atlas has the scores.")
    return Result(_STANDING_FIELDS, rows, _leaderboard_chart(found), note, _best_runs(found))


def cost_frontier(found: Leaderboard) -> Result:
    board, z = found.board, found.board.z_by_author
    priced = [(each, each.cost_usd) for each in board.standings if each.cost_usd is not None and each.author in z]
    if not priced:
        return unavailable("No author has a known cost. A model's file can give its prices." if z else NO_Z)
    dots = []
    for each, usd in priced:
        tip = f"{_describe(each, z[each.author])}\n{dollars(usd, estimated=each.estimated)} a run"
        label = marked(each.author, each.estimated)
        dots.append(Dot(usd, z[each.author], 0 if each.on_frontier else GREY, tip, label=label))
    edge = sorted((dot.x, dot.y) for dot in dots if dot.series != GREY)
    legend = {"On the frontier": 0} | ({"Beaten by a cheaper one": GREY} if len(edge) < len(dots) else {})
    x, y = Axis("Mean cost of a run (logarithmic)", "dollars", log=True), Axis(_z_title(found))
    unpriced = [each.author for each in board.standings if each.cost_usd is None]
    estimated = [each.author for each, _ in priced if each.estimated]
    return Result(
        (AUTHOR, Z_FIELD, Field("cost_usd", "Dollars a run", ",.4f"), Field("on_frontier", "Frontier"), _ESTIMATED),
        [(each.author, each.z.value, each.cost_usd, each.on_frontier, each.estimated) for each in board.standings],
        Scatter(x, y, dots, legend, {"": edge}),
        sentences(
            f"Left out, since their cost is unknown: {listed(unpriced, 10)}." if unpriced else "",
            f"Costs marked (est.) rest partly on estimated usage: {listed(estimated, 10)}." if estimated else "",
            without_z(board),
        ),
    )


def two_authors(found: Leaderboard, first: str, second: str) -> Result:
    if first == second:
        return unavailable("Choose two different authors." if found.board.z_by_author else NO_Z)
    duels = sorted(found.board.head_to_head(first, second), key=lambda each: each.second_z - each.first_z)
    if not duels:
        return unavailable(f"{first} and {second} have no task in common.")
    dots = []
    for row, each in enumerate(duels):
        tip = f"{each.task}\n{first}: {format_score(each.first)}\n{second}: {format_score(each.second)}"
        dots += [Dot(each.first_z, row, 0, tip), Dot(each.second_z, row, 1, tip)]
    spans = [Span(row, each.first_z, each.second_z) for row, each in enumerate(duels)]
    ahead, behind = sum(each.first > each.second for each in duels), sum(each.first < each.second for each in duels)
    return Result(
        _DUEL_FIELDS,
        [(each.task, first, second, *each[1:], each.first_z - each.second_z) for each in duels],
        DotRows([each.task for each in duels], Axis("Mean z"), dots, spans, {first: 0, second: 1}),
        f"{first} is ahead on {ahead} of {counted(len(duels), 'task')}, and {second} on {behind}.",
    )


def habits(found: Leaderboard) -> Result:
    rows = []
    for each in found.board.standings:
        rates = each.first_attempt_rate, each.all_attempts_rate
        reports = (each.self_reports[verdict] for verdict in ("agrees", "over", "under"))
        rows.append((each.author, each.runs, each.floored, *rates, each.sloc, *reports))
    return Result(_HABIT_FIELDS, rows, links=_best_runs(found))


def _leaderboard_chart(found: Leaderboard) -> DotRows:
    z, dots, spans = found.board.z_by_author, [], []
    standings = [each for each in found.board.standings if each.author in z]
    for row, each in enumerate(standings):
        dots.append(Dot(z[each.author], row, 0, _describe(each, z[each.author])))
        if each.best and each.best.z is not None:
            dots.append(Dot(each.best.z, row, 1, describe_run(each.best), each.best.run))
        if each.z.low is not None and each.z.high is not None:
            spans.append(Span(row, each.z.low, each.z.high))
    columns = {"z": list(map(signed, z.values()))} | ({"Rank": list(map(_ranks, standings))} if spans else {})
    legend = {"Estimate, with its 95% interval" if spans else "Mean": 0, "Best run": 1}
    return DotRows(list(z), Axis(_z_title(found)), dots, spans, legend, columns=columns)


def _best_runs(found: Leaderboard) -> list[int | None]:
    return [each.best.run if each.best else None for each in found.board.standings]


def _z_title(found: Leaderboard) -> str:
    return "Raw mean z, unranked" if found.board.unranked else "z"


def _ranks(standing: Standing) -> str:
    return "–".join(dict.fromkeys(map(str, (standing.z.best_rank, standing.z.worst_rank))))


def _describe(standing: Standing, z: float) -> str:
    low, high = standing.z.low, standing.z.high
    ranked = "" if low is None or high is None else f" ({signed(low)} to {signed(high)}), rank {_ranks(standing)}"
    return f"{standing.author}: z {signed(z)}{ranked}"
