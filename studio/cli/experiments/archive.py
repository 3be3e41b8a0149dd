"""`arena archive` and `arena studies rate`: passing experiments between studios, and comparing them."""

import shlex
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated

import typer

from studio import api
from studio.api.arguments import OnProgress
from studio.cli.options import Force, Json, WorkerCount
from studio.cli.output import format_number, print_json, print_result, print_table, show
from studio.cli.progress import GAMES_KEPT, progress_bar
from studio.util.formatting import megabytes

app = typer.Typer(
    help="Export an experiment as one file, import one, and check it.", no_args_is_help=True, rich_markup_mode=None
)

File = Annotated[Path, typer.Argument(metavar="FILE.zip", help="The archive.")]
Study = Annotated[str | None, typer.Option(metavar="NAME", help="A study.")]
Launch = Annotated[int | None, typer.Option(metavar="NUMBER", help="A policy launch.")]
Run = Annotated[int | None, typer.Option(metavar="NUMBER", help="A design run that belongs to no study.")]
_OPTIONS = {"studies": "study", "launches": "launch", "runs": "run"}


@app.command()
def export(
    file: File,
    study: Study = None,
    launch: Launch = None,
    run: Run = None,
    no_recordings: Annotated[
        bool, typer.Option("--no-recordings", help="Leave out the games' recordings. Checking makes them again.")
    ] = False,
    force: Force = False,
    as_json: Json = False,
) -> None:
    """Write an experiment with its bots, transcripts and games, and no key or local path."""
    made = api.export_archive(file, study=study, launch=launch, run=run, recordings=not no_recordings, overwrite=force)
    text = "\n".join([f"Wrote {file} ({megabytes(file.stat().st_size)}).", *made.notes])
    print_result(as_json, {"files": [str(file)], "notes": made.notes}, text)


@app.command("import")
def import_file(
    file: File,
    name: Annotated[str | None, typer.Option(help="The name to give a study here.")] = None,
    as_json: Json = False,
) -> None:
    """Import an experiment. Nothing in it is run, and its results decide nothing else here."""
    imported = api.import_archive(file, name=name)
    option = _OPTIONS[imported.key.table]
    which = imported.name if option == "study" else imported.key.id
    advice = f"To check its results: arena archive check --{option} {shlex.quote(str(which))}"
    print_result(as_json, {"kind": option, option: which, "new": imported.new}, f"{imported}\n{advice}")


@app.command()
def check(
    study: Study = None,
    launch: Launch = None,
    run: Run = None,
    sample: Annotated[int | None, typer.Option(min=1, help="Check only so many, drawn at random.")] = None,
    workers: WorkerCount = None,
    as_json: Json = False,
) -> None:
    """Play an imported experiment's games again, or measure its champions. Exits with 1 unless all are the same."""
    with _progress() as progress:
        report = api.check_archive(
            study=study, launch=launch, run=run, sample=sample, workers=workers, progress=progress
        )
    print_result(as_json, report.to_json(), str(report))
    raise typer.Exit(0 if report.ok else 1)


def rate(
    names: Annotated[list[str], typer.Argument(metavar="NAME NAME...", help="Studies, imported or your own.")],
    workers: WorkerCount = None,
    as_json: Json = False,
) -> None:
    """Rate several studies' artifacts in one round robin, played here. The same command again resumes."""
    with _progress() as progress:
        rated = api.rate_studies(names, workers=workers, progress=progress)
    if as_json:
        return print_json(rated._asdict())
    empty = [name for name in ("agent", "arm", "remark") if not any(row.get(name) for row in rated.ratings)]
    columns = ["place", "study", "model", "harness", "agent", "arm", "repeat", "elo", "low", "high", "games", "remark"]
    columns = [name for name in columns if name not in empty]
    rounded = [
        row | {name: format_number(row[name], ".0f") for name in ("elo", "low", "high")} for row in rated.ratings
    ]
    texts = {"study", "model", "harness", "agent", "arm", "remark"}
    print_table(columns, ([row[name] for name in columns] for row in rounded), texts)
    show("\n".join([*rated.notes, f"The games are in the tournament '{rated.tournament}'."]))


@contextmanager
def _progress() -> Iterator[OnProgress]:
    with progress_bar(GAMES_KEPT) as bar:
        yield lambda task, done, total: bar(f"{task}: {done:,} of {total:,}", done, total)
