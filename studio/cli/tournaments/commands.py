"""`arena tournament`: running tournaments and looking into them."""

from pathlib import Path
from typing import Annotated, Literal

import typer

from studio import api
from studio.cli.options import (
    Aliases,
    Cluster,
    Force,
    Include,
    Json,
    NoSandbox,
    OptionalSeconds,
    StockPhysics,
    WorkerCount,
)
from studio.cli.output import print_json, print_result, print_rows, report_files, show, tell
from studio.cli.progress import progress_bar
from studio.cli.tournaments import management
from studio.cli.tournaments import roster as rosters
from studio.cli.tournaments.options import STAGE_NAMES, Name, StageName, opened
from studio.cli.tournaments.ratings import print_results
from studio.tournaments.formats import DEFAULT_FORMAT, FORMATS

app = typer.Typer(help="Run, look into, judge and export tournaments.", no_args_is_help=True, rich_markup_mode=None)

FormatName = Literal[*FORMATS]  # type: ignore[valid-type]
_FORMAT_HELP = " ".join(f"{name}: {each.description}" for name, each in FORMATS.items())


app.command()(rosters.intake)
app.add_typer(management.app)


@app.command()
def run(
    context: typer.Context,
    name: Name,
    bots: Annotated[list[str] | None, typer.Argument(help="Bots, or folders and archives of bots, to enter.")] = None,
    kind: Annotated[
        FormatName | None, typer.Option("--format", help=f"{_FORMAT_HELP} By default {DEFAULT_FORMAT}.")
    ] = None,
    seeds: Annotated[int | None, typer.Option(min=1, help="Seeds a pair, each in both colours. By default 3.")] = None,
    first_seed: Annotated[
        str | None,
        typer.Option(metavar="N|draw", help="The seed to count from, or draw for a random one. By default 7101."),
    ] = None,
    seconds: OptionalSeconds = None,
    after: Annotated[
        str | None, typer.Option(help="Make it the round after this tournament, with its entrants and settings.")
    ] = None,
    challenger: Annotated[
        list[str] | None, typer.Option(help="In a gauntlet, an entrant that plays the rest. By default the first.")
    ] = None,
    roster: rosters.RosterFile = None,
    choose: rosters.Choose = None,
    accept: rosters.Accept = None,
    refuse: rosters.Refuse = None,
    exclude: rosters.Exclude = None,
    accept_changes: rosters.AcceptChanges = False,
    group_by: rosters.GroupBy = None,
    models: rosters.Models = None,
    harnesses: rosters.Harnesses = None,
    recordings: Annotated[bool | None, typer.Option(help="Whether to keep recordings. By default they are.")] = None,
    call_limit: Annotated[float | None, typer.Option(min=0.01, help="A controller's CPU seconds a call.")] = None,
    game_limit: Annotated[float | None, typer.Option(min=0.01, help="A controller's CPU seconds a game.")] = None,
    memory_limit: Annotated[int | None, typer.Option(min=16, max=2**30, help="A controller's memory in MiB.")] = None,
    workers: WorkerCount = None,
    cluster: Cluster = None,
    stock_physics: StockPhysics = False,
    go_on: Annotated[bool, typer.Option("--go-on", help="Go on with one that began on another platform.")] = False,
    as_json: Json = False,
    no_sandbox: NoSandbox = False,
) -> None:
    """Start a tournament, add bots or seeds to it, or resume it. Options left out keep their stored values.

    Exits with 2 if games or checks are left that could not be done.
    """
    with progress_bar() as progress:
        results = api.run_tournament(
            name,
            bots or [],
            format=kind,
            seeds=seeds,
            first_seed=_first_seed(first_seed),
            seconds=seconds,
            after=after,
            go_on=go_on,
            challengers=challenger or [],
            decisions=rosters.decisions_of(context),
            recordings=recordings,
            call_limit=call_limit,
            game_limit=game_limit,
            memory_limit=memory_limit,
            workers=workers,
            cluster=cluster or "",
            sandboxed=not no_sandbox,
            stock_physics=stock_physics,
            progress=progress,
            notify=tell,
        )
    counts = results.counts
    if as_json:
        print_json(counts | {"finished": results.finished, "ratings": results.ratings, "notes": results.notes})
    else:
        print_results(results)
        show(f"{counts['games']:,} games scheduled, {counts['simulated']:,} simulated now.")
    if not results.finished:
        tell(f"'{name}' is not finished, for the reasons above. arena tournament games says what is wrong with a game.")
        raise typer.Exit(2)


def _first_seed(text: str | None) -> int | Literal["draw"] | None:
    if text is None or text.isdecimal():
        return int(text) if text else None
    if text.lower() != "draw":
        raise typer.BadParameter("Give a whole number, or draw.", param_hint="--first-seed")
    return "draw"


@app.command("list")
def list_all(as_json: Json = False) -> None:
    """List the stored tournaments."""
    rows = [tuple(row.values()) for row in api.list_tournaments()]
    print_rows("tournaments", ("name", "format", "entrants", "seeds", "created"), rows, as_json)


@app.command()
def games(
    name: Name,
    entrant: Annotated[str | None, typer.Option(help="Only this entrant's games.")] = None,
    flagged: Annotated[
        bool, typer.Option("--flagged", help="Only games lost to a limit of ours, or undecided.")
    ] = False,
    stage_name: StageName = None,
    as_json: Json = False,
) -> None:
    """List a tournament's games, with the numbers that other commands take."""
    from studio.tournaments.game_table import is_undecided
    from studio.tournaments.schedule_records import scheduled_stages
    from studio.tournaments.stage import GAME_COLUMNS, read_stage

    with opened(name) as (store, tournament):
        stage = read_stage(store, tournament, stage_name)
        others = [each for each in scheduled_stages(store, tournament) if each != stage.name]
    position = stage.position_of(entrant) if entrant else None
    chosen = [
        game
        for game in stage.games
        if position in (None, game.red, game.blue) and (game.hit_limit or is_undecided(game) or not flagged)
    ]
    print_rows("games", GAME_COLUMNS, [stage.cells(game) for game in chosen], as_json)
    if others and not stage_name:
        tell(f"That is the stage '{stage.name}' only. For the others, add --stage with one of: {', '.join(others)}.")


@app.command("drop-recordings")
def drop(name: Name, as_json: Json = False) -> None:
    """Free the disk space that a tournament's recordings take. A dropped game is simulated again when it is opened.

    Some games are played again first, so that no recording is dropped that could not be made again.
    """
    from studio.tournaments.recordings import drop_recordings_by_name

    dropped = drop_recordings_by_name(name)
    print_result(as_json, dropped._asdict(), str(dropped))


@app.command()
def export(
    name: Name,
    destination: Annotated[Path, typer.Argument(help="A .html, .json or .csv file, or a folder for all three.")],
    stage: Annotated[
        str | None,
        typer.Option(help=f"Only this stage ({STAGE_NAMES}). By default all, or for a .csv file the latest."),
    ] = None,
    include: Include = None,
    aliases: Aliases = None,
    force: Force = False,
    as_json: Json = False,
) -> None:
    """Write a report to publish (.html), or the standings and games as data (.json, .csv).

    Beside NAME.csv go the rated games as NAME-games.csv, and forfeited, void and unplayed ones as NAME-unrated.csv.
    """
    from studio.publishing.privacy import Privacy
    from studio.publishing.tournament import export_tournament

    privacy = Privacy.of(include or (), aliases)
    with opened(name) as (store, tournament):
        paths = export_tournament(store, tournament, destination, stage, overwrite=force, privacy=privacy)
    report_files(paths, as_json)
