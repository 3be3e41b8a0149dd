"""`arena policy board`: the leaderboard."""

from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from engine.errors import InputError
from studio import api
from studio.api.arguments import those_given
from studio.cli.options import ExportFolder, Force, Json
from studio.cli.output import format_number, print_json, print_table, report_exported, show
from studio.util.formatting import marked

if TYPE_CHECKING:
    from engine.tasks.statistics.board import Board, Standing
    from studio.experiments.policy.results import Leaderboard


Unshielded = Annotated[bool, typer.Option("--unshielded", help="Rank unshielded runs and people's.")]
Old = Annotated[bool, typer.Option("--old", help="Rank runs whose task's protocol has since changed.")]
Drawn = Annotated[bool, typer.Option("--drawn", help="Rank runs on seeds that their launch drew.")]
Launch = Annotated[int | None, typer.Option(help="Count only this launch's runs.")]
Imported = Annotated[bool, typer.Option("--imported", help="Rank imported launches with your own.")]


def board(
    unshielded: Unshielded = False,
    old: Old = False,
    drawn: Drawn = False,
    launch: Launch = None,
    imported: Imported = False,
    versus: Annotated[
        tuple[str, str] | None, typer.Option(metavar="FIRST SECOND", help="Set two authors side by side on each task.")
    ] = None,
    against: Annotated[
        Path | None, typer.Option(metavar="FILE.csv", help="Compare with a table of model and score.")
    ] = None,
    export: ExportFolder = None,
    task: Annotated[str | None, typer.Option(help="With --export: draw runs and curves for this task alone.")] = None,
    highlight: Annotated[
        str | None, typer.Option(metavar="AUTHOR", help="With --export: give only this author a colour.")
    ] = None,
    force: Force = False,
    as_json: Json = False,
) -> None:
    """Rank the authors of policies, and export the tables and figures."""
    from studio.experiments.policy.outside_board import compare_with_file, describe_comparison

    if (task or highlight) and not export:
        raise InputError("--task and --highlight choose what figures show. Add --export FOLDER.")
    found = api.read_policy_board(unshielded=unshielded, old=old, drawn=drawn, launch=launch, imported=imported)
    duels = found.board.head_to_head(*versus) if versus else []
    comparison = compare_with_file(found.board, against) if against else None
    choices = dict(zip(("first", "second"), versus or (), strict=False)) | those_given(task=task, highlight=highlight)
    exported = None
    if export:
        from studio.publishing.policy import export_board_analyses  # Slow to import.

        exported = export_board_analyses(found, export, choices, overwrite=force)
    if not as_json:
        print_board(found)
        if versus:
            show("\nTask by task")
            print_table(("Task", *versus), ((each.task, *map(format_number, each[1:3])) for each in duels), {"Task"})
        if comparison:
            show(f"\n{describe_comparison(comparison, str(against))}")
    asked = {"versus": [duel._asdict() for duel in duels], "against": asdict(comparison) if comparison else None}
    if exported:
        report_exported(exported, as_json, found.to_json() | asked)
    elif as_json:
        print_json(found.to_json() | asked)


def print_board(found: "Leaderboard") -> None:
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
    show("\n".join([*remarks, *found.remarks, *apart]))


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
        "$ a run": marked(format_number(standing.cost_usd, ",.2f"), standing.estimated),
        "SLOC": format_number(standing.sloc),
    }


def _print_tasks(board: "Board") -> None:
    show("")
    rows = []
    for task in board.tasks:
        best = (format_number(task.best.score), task.best.author, task.best.run) if task.best else ()
        rows.append((task.task, len(task.points), format_number(task.floor), *best))
    print_table(("Task", "Runs", "Floor", "Best", "By", "In run"), rows, {"Task", "By"})
