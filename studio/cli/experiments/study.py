"""`arena study` and `arena studies`: models × harnesses × repeats, and their results."""

from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from engine.errors import ArenaError, InputError
from studio.cli.experiments.run_monitor import AllowHost, agrees, directing, follow
from studio.cli.options import Force, Json, NoSandbox, WorkerCount
from studio.cli.output import print_json, print_table, report_files, show, tell

if TYPE_CHECKING:
    from studio.experiments.design.results import Results
    from studio.experiments.scheduler import ActiveWork
    from studio.store.database import Store

app = typer.Typer(
    help="List, show and export the studies of `arena study`.", no_args_is_help=True, rich_markup_mode=None
)

Name = Annotated[str, typer.Argument(help="The study's name.")]

_TEXT_COLUMNS = {"model", "harness", "artifact", "state", "reason", "qualified"}


def study(
    file: Annotated[Path, typer.Argument(metavar="FILE.yaml", help="Names the models, harnesses, repeats and caps.")],
    yes: Annotated[bool, typer.Option("--yes", help="Agree to the spending cap without being asked.")] = False,
    allow_host: AllowHost = None,
    workers: WorkerCount = None,
    as_json: Json = False,
    no_sandbox: NoSandbox = False,
) -> None:
    """Run each model in each harness, and rate their bots. The same command again resumes."""
    from engine.match.game import Settings
    from studio.experiments.design.estimate import estimate_study
    from studio.experiments.design.results import study_results
    from studio.experiments.design.studies import get_study, save_study
    from studio.experiments.design.study_file import read_study
    from studio.store.database import Store

    plan = replace(read_study(file), settings=Settings(sandboxed=not no_sandbox))
    with Store() as store:
        estimate = estimate_study(store, plan)
        if estimate.runs or estimate.withdrawn:
            tell(str(estimate))
            if not (yes or agrees(f"Spend up to ${plan.caps.usd:,.2f} on '{plan.name}'?", "--yes")):
                raise InputError("Nothing was started.")
        due, labs = [run.model for run in estimate.due], any(run.harness == "dlh" for run in estimate.due)
        with directing(due, allow_host or [], workers, workspaces=labs) as director:
            number = save_study(store, plan)
            _await(store, number, director.start_study(number, plan.models))
        _print(study_results(store, get_study(store, number)), as_json)


@app.command("list")
def list_all(as_json: Json = False) -> None:
    """List the studies."""
    from studio.experiments.design.studies import list_studies
    from studio.store.database import Store

    with Store() as store:
        studies = list_studies(store)
    if as_json:
        heads = [{"study": each.plan.name, "state": each.state} | each.spent.to_json() for each in studies]
        return print_json({"studies": heads})
    rows = ((each.plan.name, each.state, each.plan.size, each.spent) for each in studies)
    print_table(("Study", "State", "Runs", "Spent"), rows, {"Study", "State"})


@app.command("show")
def show_one(name: Name, as_json: Json = False) -> None:
    """Print a study's results, as far as it has come."""
    _print(_results(name), as_json)


@app.command()
def export(
    name: Name,
    destination: Annotated[Path, typer.Argument(help="A .json or .csv file, or a folder for both.")],
    force: Force = False,
    as_json: Json = False,
) -> None:
    """Write a study's results as data. NAME.csv stands for one NAME-TABLE.csv for each table."""
    from studio.publishing.study import export_results

    report_files(export_results(_results(name), destination, overwrite=force), as_json)


def _await(store: "Store", number: int, task: "ActiveWork") -> None:
    from studio.experiments.calls import study_spending
    from studio.experiments.design.studies import finished_runs, get_study

    size = get_study(store, number).plan.size

    def status() -> tuple[str, int, int]:
        done = finished_runs(store, number)
        return f"{task.live.activity} ({done} of {size} runs done; {study_spending(store, number)})", done, size

    follow(task, status)
    try:
        task.done.result()
    except ArenaError as error:
        raise ArenaError(f"{error}\nNothing is lost: the same command resumes the study.") from error


def _results(name: str) -> "Results":
    from studio.experiments.design.results import study_results
    from studio.experiments.design.studies import named_study
    from studio.store.database import Store

    with Store() as store:
        return study_results(store, named_study(store, name))


def _print(results: "Results", as_json: bool) -> None:
    from studio.experiments.design.results import TABLES

    if as_json:
        return print_json(results.to_json())
    for name, (title, columns) in TABLES.items():
        if rows := results.tables[name]:
            show(f"\n{title}")
            cells = {column.replace("_", " "): [_cell(column, row[column]) for row in rows] for column in columns}
            filled = {heading: values for heading, values in cells.items() if set(values) - {None, ""}}
            print_table(list(filled), zip(*filled.values(), strict=True), _TEXT_COLUMNS)
    show("\n".join(filter(None, [results.study.reason, *results.notes, f"Spent: {results.study.spent}."])))


def _cell(column: str, value: object) -> object:
    if column == "cost_usd" and value is None:
        return "unknown"
    if isinstance(value, bool):
        return "yes" if value else "no"
    if not isinstance(value, float):
        return value
    return format(
        value, ".0%" if column.endswith("_rate") else ".2f" if column in ("cost_usd", "mean_score") else ".1f"
    )
