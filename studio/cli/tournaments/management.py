"""`arena tournament`: what follows the games: a season's ratings, handing results back, and tidying up."""

from pathlib import Path
from typing import Annotated

import typer

from engine.errors import InputError
from studio.cli.options import Aliases, Force, Include, Json
from studio.cli.output import print_json, print_result, print_table, show
from studio.cli.tournaments.options import Name, opened

app = typer.Typer()

NewName = Annotated[str, typer.Argument(help="The new name.")]


@app.command()
def season(name: Annotated[str, typer.Argument(help="Any of its rounds.")], as_json: Json = False) -> None:
    """Show each entrant's Elo in every round of a season. A * marks a changed bot."""
    from studio.tournaments.season import read_season

    with opened(name) as (store, _):
        results = read_season(store, name)
    if as_json:
        return print_json({"rounds": results.rounds, "ratings": results.rows(), "notes": results.notes})
    rows = ([entrant, *(each or "" for each in appearances)] for entrant, appearances in results.entrants.items())
    print_table(["Entrant", *results.rounds], rows, text_columns={"Entrant"})
    if any(each and each.changed for appearances in results.entrants.values() for each in appearances):
        show("A * marks a changed bot.")
    for title, champions in zip(results.rounds, results.champions, strict=True):
        if champions:
            show(f"{title} was won by {' and '.join(champions)}.")
    for note in results.notes:
        show(note)


@app.command("hand-back")
def hand_back(
    name: Name,
    folder: Annotated[Path, typer.Argument(help="Where to write a folder for each entrant.")],
    include: Include = None,
    aliases: Aliases = None,
    force: Force = False,
    as_json: Json = False,
) -> None:
    """Write each entrant's own results, reason for failing and qualification replays, to send to it."""
    from studio.publishing.feedback import export_feedback
    from studio.publishing.privacy import Privacy

    privacy = Privacy.of(include or (), aliases)
    with opened(name) as (store, tournament):
        folders = export_feedback(store, tournament, folder, overwrite=force, privacy=privacy)
    print_result(as_json, {"folders": list(map(str, folders))}, f"Wrote {len(folders):,} folders in {folder}")


@app.command()
def rename(name: Name, new_name: NewName, as_json: Json = False) -> None:
    """Give a tournament another name."""
    from studio.tournaments import management

    with opened(name) as (store, tournament):
        renamed = management.rename(store, tournament, new_name)
    print_result(as_json, {"name": renamed.name}, f"'{name}' is now '{renamed.name}'.")


@app.command()
def duplicate(name: Name, new_name: NewName, as_json: Json = False) -> None:
    """Copy a tournament's settings and entrants. The copy's first run may change any setting."""
    from studio.tournaments import management

    with opened(name) as (store, tournament):
        copy = management.duplicate(store, tournament, new_name)
    print_result(as_json, {"name": copy.name}, f"Made '{copy.name}'. Play it with arena tournament run.")


@app.command()
def delete(
    name: Name,
    yes: Annotated[bool, typer.Option("--yes", help="Confirm that it is to be deleted.")] = False,
    as_json: Json = False,
) -> None:
    """Delete a tournament with its entrants and rulings. Its games stay stored, for others to reuse."""
    from studio.tournaments import management

    with opened(name) as (store, tournament):
        if not yes:
            raise InputError(f"This would delete '{name}' with its standings and rulings. Add --yes to do so.")
        management.delete(store, tournament)
    print_result(as_json, {"deleted": name}, f"Deleted '{name}'.")
