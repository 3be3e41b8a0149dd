"""`arena policy board`: the leaderboard."""

from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from studio import api
from studio.cli.options import Json
from studio.cli.output import print_json, print_table, show

if TYPE_CHECKING:
    from engine.tasks.statistics.board import Board, Standing
    from studio.experiments.policy.results import Leaderboard


def board(
    unshielded: Annotated[bool, typer.Option("--unshielded", help="Rank unshielded runs and people's.")] = False,
    old: Annotated[bool, typer.Option("--old", help="Rank runs whose task's protocol has since changed.")] = False,
    launch: Annotated[int | None, typer.Option(help="Count only this launch's runs.")] = None,
    versus: Annotated[
        tuple[str, str] | None, typer.Option(metavar="FIRST SECOND", help="Set two authors side by side on each task.")
    ] = None,
    against: Annotated[
        Path | None, typer.Option(metavar="FILE.csv", help="Compare with a table of model and score.")
    ] = None,
    as_json: Json = False,
) -> None:
    """Rank the authors of policies."""
    from studio.experiments.policy.outside_board import compare_with_file, describe_comparison

    found = api.read_policy_board(unshielded=unshielded, old=old, launch=launch)
    duels = found.board.head_to_head(*versus) if versus else []
    comparison = compare_with_file(found.board, against) if against else None
    if as_json:
        asked = {"versus": [duel._asdict() for duel in duels], "against": asdict(comparison) if comparison else None}
        return print_json(found.to_json() | asked)
    print_board(found)
    if versus:
        show("\nTask by task")
        print_table(("Task", *versus), ((each.task, *map(format_number, each[1:3])) for each in duels), {"Task"})
    if comparison:
        show(f"\n{describe_comparison(comparison, str(against))}")


def format_number(value: float | None, form: str = ",.6g") -> str:
    return "" if value is None else format(value, form)


def print_board(found: "Leaderboard") -> None:
    from studio.experiments.policy.results import ranking_caveats

    board = found.board
    show(f"\n{found.division.title}")
    if board.standings:
        rows = [_standing(each) for each in board.standings]
        filled = [heading for heading in rows[0] if any(row[heading] not in ("", None) for row in rows)]
        print_table(filled, ([row[heading] for heading in filled] for row in rows), {"Author"})
        _print_tasks(board)
    remarks = [] if board.standings else ["No run here has a score yet. `arena policy run` and `submit` make some."]
    others = {division: runs for division, runs in found.divisions.items() if division != found.division}
    apart = [f"Ranked apart: {division.title.lower()} ({runs})." for division, runs in others.items()]
    show("\n".join([*remarks, *ranking_caveats(board), *found.notes, *apart]))


def _standing(standing: "Standing") -> dict[str, Any]:
    z = standing.z
    return {
        "Rank": z.rank,
        "Author": standing.author,
        "z": format_number(z.value, ".2f"),
        "95%": f"{z.low:.2f} to {z.high:.2f}" if z.rank else None,
        "Ranks": f"{z.best_rank} to {z.worst_rank}" if z.rank else None,
        "Percentile": format_number(standing.percentile.value, ".0f"),
        "Runs": standing.runs,
        "Floored": standing.floored or None,
        "$ a run": format_number(standing.cost_usd, ",.2f"),
        "SLOC": format_number(standing.sloc),
    }


def _print_tasks(board: "Board") -> None:
    show("")
    rows = []
    for task in board.tasks:
        best = (format_number(task.best.score), task.best.author, task.best.run) if task.best else ()
        rows.append((task.task, len(task.points), format_number(task.floor), *best))
    print_table(("Task", "Runs", "Floor", "Best", "By", "In run"), rows, {"Task", "By"})
