"""`arena study` and `arena studies`: models × harnesses × repeats, and their results."""

from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from engine.errors import ArenaError, InputError
from studio import api
from studio.cli.experiments.run_monitor import AllowHost, Yes, check_ready, require_spending_consent, run_experiment
from studio.cli.options import Force, Json, NoSandbox, WorkerCount, open_store
from studio.cli.output import print_json, print_table, report_exported, report_files, show, tell
from studio.util.formatting import marked

if TYPE_CHECKING:
    from studio.experiments.design.results import Results, Row

app = typer.Typer(
    help="List, show and export the studies of `arena study`.", no_args_is_help=True, rich_markup_mode=None
)

Name = Annotated[str, typer.Argument(help="The study's name.")]

_TEXT_COLUMNS = {"model", "harness", "agent", "arm", "artifact", "state", "reason", "qualified"}


def study(
    file: Annotated[
        Path, typer.Argument(metavar="FILE.yaml", help="Names the models, harnesses, arms, repeats and caps.")
    ],
    yes: Yes = False,
    allow_host: AllowHost = None,
    workers: WorkerCount = None,
    as_json: Json = False,
    no_sandbox: NoSandbox = False,
) -> None:
    """Run each model in each harness, and rate their bots. The same command again resumes."""
    from engine.match.inputs import Settings
    from harnesses.design.own_harness import load_harness
    from studio.experiments.common.records import ExperimentKey
    from studio.experiments.design.estimate import estimate_study
    from studio.experiments.design.plans import split_job
    from studio.experiments.design.studies import find_study, save_study
    from studio.experiments.design.study_file import read_study_file

    with open_store() as store:
        plan, sources = read_study_file(file, lambda name: found.plan if (found := find_study(store, name)) else None)
        plan = replace(plan, settings=Settings(sandboxed=not no_sandbox))
        estimate = estimate_study(store, plan)
        if estimate.due or estimate.withdrawn:
            tell(str(estimate))
            if not yes:
                require_spending_consent(f"Spend up to ${plan.caps.usd:,.2f} on '{plan.name}'?")
        needed = {split_job(run.job)[0] for run in estimate.due}
        for source in sources:  # Only now that the user has agreed, since loading runs its code.
            if source.name in needed:
                load_harness(source)
        check_ready(plan, estimate.due, allow_host)
        number = save_study(store, plan)
        if error := run_experiment(store, ExperimentKey("studies", number), plan.models, workers):
            raise ArenaError(f"{error}\nNothing is lost: the same command resumes the study.") from error
        _print(api.read_study(plan.name), as_json)


@app.command("list")
def list_all(as_json: Json = False) -> None:
    """List the studies."""
    from studio.experiments.design.studies import list_studies
    from studio.store.database import with_store

    if as_json:
        return print_json({"studies": api.list_studies()})
    rows = ((each.name, each.state, each.plan.size, each.spent) for each in with_store(list_studies))
    print_table(("Study", "State", "Runs", "Spent"), rows, {"Study", "State"})


@app.command("show")
def show_one(name: Name, as_json: Json = False) -> None:
    """Print a study's results, as far as it has come."""
    _print(api.read_study(name), as_json)


@app.command()
def export(
    name: Name,
    destination: Annotated[Path, typer.Argument(help="A folder for every table and figure, or a .json or .csv file.")],
    run: Annotated[int | None, typer.Option(help="The run for the revision strip. By default the best.")] = None,
    force: Force = False,
    as_json: Json = False,
) -> None:
    """Write a study's tables and figures. NAME.csv stands for one NAME-TABLE.csv for each table."""
    from studio.experiments.design.studies import named_study
    from studio.publishing.study import export_study, is_folder

    if is_folder(destination):
        return report_exported(api.export_study(name, destination, run=run, overwrite=force), as_json)
    if run is not None:
        raise InputError("--run chooses what a figure shows, and only a folder gets figures. Give a folder.")
    with open_store() as store:
        report_files(export_study(store, named_study(store, name).id, destination, overwrite=force), as_json)


def _print(results: "Results", as_json: bool) -> None:
    from studio.experiments.design.results import TABLES, table_columns

    if as_json:
        return print_json(results.to_json())
    for name, (title, _) in TABLES.items():
        if rows := results.tables[name]:
            show(f"\n{title}")
            columns = [column for column in table_columns(results.study, name) if column != "estimated"]
            cells = {column.replace("_", " "): [_cell(column, row) for row in rows] for column in columns}
            filled = {heading: values for heading, values in cells.items() if set(values) - {None, ""}}
            print_table(list(filled), zip(*filled.values(), strict=True), _TEXT_COLUMNS)
    show("\n".join(filter(None, [results.study.reason, *results.notes, f"Spent: {results.study.spent}."])))


def _cell(column: str, row: "Row") -> object:
    value = row[column]
    if column == "cost_usd":
        return "unknown" if value is None else marked(f"{value:.2f}", row["estimated"])
    if isinstance(value, bool):
        return "yes" if value else "no"
    if not isinstance(value, float):
        return value
    if column.endswith("_rate"):
        return f"{value:.0%}"
    return f"{value:.2f}" if column == "mean_score" else f"{value:.1f}"
