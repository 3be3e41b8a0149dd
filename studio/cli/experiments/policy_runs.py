"""`arena policy runs`, `show`, `export` and `lessons`: reading stored policy runs and their lessons."""

from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from engine.errors import InputError
from studio.cli.experiments.runs import Number, show_call
from studio.cli.options import Force, Json, open_store
from studio.cli.output import format_number, print_json, print_table, report_files, show

if TYPE_CHECKING:
    from studio.experiments.policy.run_details import AttemptDetails, RunDetails
    from studio.experiments.policy.runs import PolicyRecord


def runs(
    launch: Annotated[int | None, typer.Option(help="List only this launch's.")] = None, as_json: Json = False
) -> None:
    """List the policy runs, models' and people's."""
    from studio.experiments.policy.launches import get_launch, launch_summary, list_launches
    from studio.experiments.policy.runs import list_policy_runs

    with open_store() as store:
        launches = list_launches(store) if launch is None else [get_launch(store, launch)]
        found = list_policy_runs(store, launch)
    if as_json:
        return print_json({"launches": list(map(launch_summary, launches)), "runs": [each.to_json() for each in found]})
    print_runs(found)


def show_run(
    run: Number,
    attempt: Annotated[int | None, typer.Option(help="Print this attempt's four files.")] = None,
    call: Annotated[int | None, typer.Option(help="Print this call's prompt, reply and tool results.")] = None,
    as_json: Json = False,
) -> None:
    """Show a policy run's attempts, one of them, or one of its calls."""
    from studio.experiments.policy.run_details import read_run

    with open_store() as store:
        details = read_run(store, run)
        if call is not None:
            return show_call(store, run, call, as_json)
    if attempt is None:
        return print_run(details, as_json)
    if not 1 <= attempt <= len(details.attempts):
        raise InputError(f"Run {run} has no attempt {attempt}. It has made {len(details.attempts)}.")
    _print_attempt(details.attempts[attempt - 1], as_json)


def export(
    run: Number,
    folder: Annotated[Path, typer.Argument(help="Gets the attempt_NN folders, the champion and the transcript.")],
    force: Force = False,
    as_json: Json = False,
) -> None:
    """Write a policy run to a folder."""
    from studio.publishing.policy import export_policy_run

    with open_store() as store:
        report_files(export_policy_run(store, run, folder, overwrite=force), as_json)


def lessons(
    approve: Annotated[list[int] | None, typer.Option(metavar="LESSON", help="Give it to later launches.")] = None,
    reject: Annotated[list[int] | None, typer.Option(metavar="LESSON", help="Keep it from later launches.")] = None,
    diffs: Annotated[bool, typer.Option("--diffs", help="Print the change that each cites.")] = False,
    as_json: Json = False,
) -> None:
    """List the lessons that runs have proposed, and approve or reject them."""
    from studio.experiments.policy.lessons import judge_lesson, list_lessons

    if both := set(approve or []) & set(reject or []):
        raise InputError(f"Lesson {min(both)} cannot be both approved and rejected.")
    with open_store() as store, store.transaction():
        for number in approve or []:
            judge_lesson(store, number, "approved")
        for number in reject or []:
            judge_lesson(store, number, "rejected")
        found = list_lessons(store)
    if as_json:
        return print_json({"lessons": [each.to_json() for each in found]})
    for each in found:
        scope = each.lesson.task if each.lesson.scoped else "all tasks"
        source = f"{each.author} in {'' if each.shielded else 'unshielded '}run {each.run}"
        show(f"Lesson {each.id} ({each.state}), for {scope}, from {source}\n{each.lesson.text}\n")
        if diffs:
            show(f"{each.lesson.diff}\n")
    if not found:
        show("No run has proposed a lesson yet.")


def print_runs(found: Sequence["PolicyRecord"]) -> None:
    headings = ("Run", "Launch", "Author", "Task", "State", "Attempts", "Champion", "Score", "Spent")
    rows = []
    for run in found:
        champion = run.champion or ("floor" if run.result else None)
        score, spent = format_number(run.score), run.spent if run.launch else None
        state: str = "left out" if run.left_out else run.state
        state += ", imported" if run.imported else ""
        rows.append((run.id, run.launch, run.author, run.task, state, run.attempts, champion, score, spent))
    print_table(headings, rows, {"Author", "Task", "State"})


def print_run(details: "RunDetails", as_json: bool) -> None:
    if as_json:
        return print_json(details.to_json())
    run, rows = details.record, []
    for each in details.attempts:
        scores = map(format_number, (each.measured.score if each.measured else None, each.self_score))
        rows.append((each.files.number, *scores, each.self_report, each.sloc, _remark(each)))
    print_table(("Attempt", "Measured", "Claimed", "Claim", "SLOC", "Remarks"), rows, {"Claim", "Remarks"})
    lines = [f"Run {run.id}, by {run.author} on {run.task}, is {run.state}. {run.reason}".strip()]
    if run.stop:
        lines.append(f"It stopped after {run.stop.calls} calls ({run.stop.why}). {run.stop.reason} Spent: {run.spent}.")
    if run.result:
        source = f"attempt {run.champion}" if run.champion else "the random floor, since no attempt has a score"
        lines.append(f"Its score is {format_number(run.score)}, from {source}.")
    show("\n".join(lines))


def _remark(attempt: "AttemptDetails") -> str:
    from engine.tasks.descriptions import describe_fault

    measured = attempt.measured
    if not measured:
        return "Not measured yet"
    return "\n".join([describe_fault(measured.fault), *measured.flags] if measured.fault else measured.flags)


def _print_attempt(attempt: "AttemptDetails", as_json: bool) -> None:
    from harnesses.policy.state import FILES

    if as_json:
        return print_json(asdict(attempt))
    files = attempt.files
    for name, text in zip(FILES, (files.analysis, files.policy, files.trials, files.self_report), strict=True):
        show(f"--- {name}\n{text}")
