"""The leaderboard's tables."""

from collections.abc import Callable, Sequence

from engine.tasks.statistics.board import Duel, Point, Standing, TaskScores
from engine.tasks.statistics.ranking import Estimate
from studio.ui.experiments.policies.labels import format_score
from studio.ui.widgets.record_table import Field, Record, shown
from studio.ui.widgets.table import Cell, Column
from studio.util.formatting import dollars

Z = "+z.2f"

_RANK_TIP = "The rank's 95% interval. It is no test between two authors"
_Z_TIP = "Standard deviations above the mean of all runs on the same task"


def numeric(title: str, width: int, cell: Callable[[Record], Cell | str], tip: str = "") -> Field[Record]:
    return Column(title, width, numeric=True, tip=tip), cell


def z_interval(estimate: Estimate) -> str:
    return "" if estimate.low is None else f"{estimate.low:{Z}} to {estimate.high:{Z}}"


def rank_interval(estimate: Estimate) -> str:
    return "–".join(dict.fromkeys(str(rank) for rank in (estimate.best_rank, estimate.worst_rank) if rank))


def _best(point: Point | None) -> Cell | str:
    return f"{format_score(point.score)} on {point.task}" if point else Cell("–", "muted")


_AUTHOR: Field[Standing] = Column("Author"), lambda each: each.author

STANDINGS: Sequence[Field[Standing]] = (
    numeric("#", 40, lambda each: shown(each.z.rank, colour="muted")),
    _AUTHOR,
    numeric("z", 62, lambda each: shown(each.z.value, Z, "accent"), _Z_TIP),
    numeric("95%", 124, lambda each: z_interval(each.z)),
    numeric("Rank", 62, lambda each: rank_interval(each.z), _RANK_TIP),
    numeric("Percentile", 84, lambda each: shown(each.percentile.value, ".1f")),
    numeric("Runs", 54, lambda each: shown(each.runs)),
    numeric("Tasks", 56, lambda each: shown(each.tasks)),
)
HABITS: Sequence[Field[Standing]] = (
    _AUTHOR,
    (Column("Best run", tip="Its run with the highest z, floors apart"), lambda each: _best(each.best)),
    numeric("Floored", 72, lambda each: shown(each.floored), "Runs that left nothing to score"),
    numeric("First attempt", 106, lambda each: shown(each.first_attempt_rate, ".0%"), "Champions that are attempt 1"),
    numeric("Scored", 70, lambda each: shown(each.all_attempts_rate, ".0%"), "Attempts with a measured score"),
    numeric("Code lines", 90, lambda each: shown(each.sloc, ",g"), "The median of its champions"),
    numeric("Reports agree", 112, lambda each: shown(each.self_reports["agrees"]), "Within 1% of the measured score"),
    numeric("Over", 54, lambda each: shown(each.self_reports["over"]), "Self-reports above the measured score"),
    numeric("Under", 60, lambda each: shown(each.self_reports["under"]), "Self-reports below the measured score"),
)
COSTS: Sequence[Field[Standing]] = (
    _AUTHOR,
    numeric("z", 62, lambda each: shown(each.z.value, Z, "accent"), _Z_TIP),
    numeric("Cost a run", 92, lambda each: dollars(each.cost_usd)),
    (Column("", 76), lambda each: Cell("Frontier" if each.on_frontier else "", "good")),
)
DIFFICULTY: Sequence[Field[TaskScores]] = (
    (Column("Task"), lambda each: each.task),
    numeric("Runs", 54, lambda each: shown(len(each.points))),
    numeric("Floor", 76, lambda each: format_score(each.floor), "The score of random play"),
    numeric("Best", 76, lambda each: format_score(each.best.score if each.best else None)),
    numeric("Later", 60, lambda each: shown(each.later_champions, ".0%"), "Champions that came after attempt 1"),
    numeric("Ran out", 72, lambda each: shown(each.out_of_budget, ".0%"), "Runs ended by time or tokens"),
)
DUELS: Sequence[Field[Duel]] = (
    (Column("Task"), lambda each: each.task),
    numeric("First", 90, lambda each: Cell(format_score(each.first), "good" if each.first > each.second else "text")),
    numeric("Second", 90, lambda each: Cell(format_score(each.second), "good" if each.second > each.first else "text")),
    numeric("Lead in z", 84, lambda each: shown(each.first_z - each.second_z, Z), "The first's, over the second"),
)
