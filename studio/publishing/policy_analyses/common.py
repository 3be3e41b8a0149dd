"""The fields, colours and sentences that several of the policy analyses share."""

from engine.tasks.statistics.board import Board, Point
from studio.experiments.policy.wording import format_score
from studio.publishing.figures.analysis import Field
from studio.publishing.figures.marks import Colours
from studio.util.formatting import listed

Z, SCORE, SHARE = "+z.2f", "z,.6g", ".0%"
AUTHOR, TASK, RUN = Field("author", "Author"), Field("task", "Task"), Field("run", "Run", "d")
RUNS = Field("runs", "Runs", ",")
Z_FIELD = Field("z", "z", Z, "Standard deviations above the mean of all runs on the same task")

NO_Z = "No task has runs by two authors yet, so there is no z."


def author_colours(board: Board, highlighted: str) -> Colours:
    """Colours for the leading authors, the same in every figure, or only for the one that is `highlighted`."""
    return Colours([highlighted] if highlighted else (each.author for each in board.standings))


def signed(z: float) -> str:
    return format(z, Z).replace("-", "−")


def describe_run(point: Point) -> str:
    source = f"attempt {point.champion}" if point.champion else "floored"
    z = "" if point.z is None else f", z {signed(point.z)}"
    return f"{point.author} on {point.task}: {format_score(point.score)}{z} (run {point.run}, {source})"


def without_z(board: Board) -> str:
    apart = [each.author for each in board.standings if each.z.value is None]
    return f"Left out, since they share no task with another author: {listed(apart, 10)}." if apart else ""
