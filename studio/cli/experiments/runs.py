"""`arena runs`: listing, showing and exporting design runs."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from engine.errors import InputError
from studio.cli.options import Force, Json, open_store
from studio.cli.output import print_json, print_table, report_files, show
from studio.util.formatting import counted

if TYPE_CHECKING:
    from studio.experiments.design.runs import RunRecord
    from studio.store.database import Store

app = typer.Typer(
    help="List, show and export the runs of `arena harness`.", no_args_is_help=True, rich_markup_mode=None
)

Number = Annotated[int, typer.Argument(metavar="RUN", help="The run's number.")]


@app.command("list")
def list_all(as_json: Json = False) -> None:
    """List the runs, those of studies too."""
    from studio.experiments.design.outcome import run_summary
    from studio.experiments.design.runs import list_runs

    with open_store() as store:
        runs = [(run, run_summary(store, run)) for run in list_runs(store)]
    if as_json:
        return print_json({"runs": [summary for _, summary in runs]})
    rows = [
        [run.id, _author(run), run.plan.harness, _state(run), run.calls, run.spent, _artifact(summary)]
        for run, summary in runs
    ]
    headings = ["Run", "Model", "Harness", "State", "Calls", "Spent", "Artifact"]
    if any(run.plan.arm for run, _ in runs):
        headings.insert(3, "Arm")
        for row, (run, _) in zip(rows, runs, strict=True):
            row.insert(3, run.plan.arm)
    print_table(headings, rows, {"Model", "Harness", "Arm", "State", "Artifact"})


@app.command("show")
def show_one(
    run: Number,
    call: Annotated[
        int | None, typer.Option(help="Print this call's prompt, requests, reply and tool results.")
    ] = None,
    as_json: Json = False,
) -> None:
    """Show a run's revisions, or one of its calls."""
    from studio.experiments.design.outcome import failure_of, run_document
    from studio.experiments.design.revisions import list_revisions
    from studio.experiments.design.runs import get_run

    with open_store() as store:
        record = get_run(store, run)
        if call is not None:
            return show_call(store, run, call, as_json)
        document, revisions = run_document(store, record), list_revisions(store, run)
    if as_json:
        return print_json(document)
    rows = (
        (each.number, each.call, each.notes.name, each.score, failure_of(each) or "qualified") for each in revisions
    )
    print_table(("Revision", "Call", "Name", "Score", "Outcome"), rows, {"Name", "Outcome"})
    show(describe(record, document))


@app.command()
def export(
    run: Number,
    folder: Annotated[Path, typer.Argument(help="Gets the artifact's files, every revision and the transcript.")],
    force: Force = False,
    as_json: Json = False,
) -> None:
    """Write a run to a folder. If it has an artifact, the folder is that bot."""
    from studio.publishing.design_run import export_run

    with open_store() as store:
        report_files(export_run(store, run, folder, overwrite=force), as_json)


def describe(run: "RunRecord", summary: dict[str, Any]) -> str:
    lines = [f"Run {run.id} ({_author(run)}, {run.plan.job}) is {_state(run)}. Calls: {run.calls}; {run.spent}."]
    if run.spent.unsettled and run.state != "running":
        lines.append(f"A crash cut off {counted(run.spent.unsettled, 'request')}, which may have been billed too.")
    if summary["artifact"]:
        lines.append(f"Artifact: {_artifact(summary)}. `arena runs export {run.id} FOLDER` writes its files.")
    elif run.reason:
        lines.append(f"No artifact. {run.reason}")
    return "\n".join(lines)


def _author(run: "RunRecord") -> str:
    model, agent = run.plan.model, run.plan.options.agent
    return (agent.author(model) if agent else model).name


def _state(run: "RunRecord") -> str:
    return "left out" if run.left_out else run.state


def _artifact(summary: dict[str, Any]) -> str:
    artifact = summary["artifact"]
    return f"{artifact['name']} ({'qualified' if artifact['qualified'] else 'not qualified'})" if artifact else ""


def show_call(store: "Store", run: int, number: int, as_json: bool) -> None:
    from harnesses.llm.conversation import PROMPT_KEY, REPLAYS_KEY
    from studio.experiments.common.calls import endings, find_call
    from studio.experiments.common.exchange import describe_request

    call = find_call(store, run, number)
    if call is None:
        raise InputError(f"Run {run} has no call {number}. It has begun {len(endings(store, run))}.")
    if as_json:
        return print_json(call.to_json())
    show(f"--- Prompt\n{call.prompt}")
    for request in call.requests:
        show(f"--- Request {request.number}: {describe_request(request)}")
    if call.reply:
        show(f"--- Reply\n{call.reply.text}")
    for key, value in call.tool_results.items():
        if value and key not in (PROMPT_KEY, REPLAYS_KEY):  # What the model saw of those is in the prompt above.
            show(f"--- {key}\n{value.get('text', value) if isinstance(value, dict) else value}")
