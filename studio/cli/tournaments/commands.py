"""`arena tournament`: running tournaments and looking into them."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import TYPE_CHECKING, Annotated

import typer

from studio.cli.options import Json, NoSandbox, StockPhysics, WorkerCount, those_given, ticks
from studio.cli.output import print_json, print_rows, show, tell
from studio.cli.tournaments.ratings import Stage, print_ratings
from studio.tournaments.formats import Format, stages

if TYPE_CHECKING:
    from studio.store.database import Store
    from studio.tournaments.records import Tournament

app = typer.Typer(help="Run, look into, judge and export tournaments.", no_args_is_help=True, rich_markup_mode=None)

Name = Annotated[str, typer.Argument(help="The tournament's name.")]


@contextmanager
def opened(name: str) -> Iterator[tuple["Store", "Tournament"]]:
    from studio.store.database import Store
    from studio.tournaments.records import get_tournament

    with Store() as store:
        yield store, get_tournament(store, name)


@app.command()
def run(
    name: Name,
    bots: Annotated[list[str] | None, typer.Argument(help="Bots, or folders and zips of bots, to enter.")] = None,
    kind: Annotated[Format | None, typer.Option("--format", help="By default round-robin.")] = None,
    seeds: Annotated[int | None, typer.Option(min=1, help="Seeds a pair, each in both colours. By default 3.")] = None,
    seconds: Annotated[float | None, typer.Option(help="Simulated time until a draw. By default 300.")] = None,
    challenger: Annotated[
        list[str] | None, typer.Option(help="In a gauntlet, an entrant that plays the rest. By default the first.")
    ] = None,
    recordings: Annotated[bool | None, typer.Option(help="Whether to keep recordings. By default they are.")] = None,
    call_limit: Annotated[float | None, typer.Option(min=0.01, help="A controller's CPU seconds a call.")] = None,
    game_limit: Annotated[float | None, typer.Option(min=0.01, help="A controller's CPU seconds a game.")] = None,
    memory_limit: Annotated[int | None, typer.Option(min=16, max=2**30, help="A controller's memory in MiB.")] = None,
    workers: WorkerCount = None,
    cluster: Annotated[str | None, typer.Option(help="Play on the Dask scheduler at this address.")] = None,
    stock_physics: StockPhysics = False,
    as_json: Json = False,
    no_sandbox: NoSandbox = False,
) -> None:
    """Start a tournament, add bots or seeds to it, or resume it. Options left out keep their stored values."""
    from studio.background.cluster import Cluster
    from studio.background.workers import Workers
    from studio.cli.progress import tournament_progress
    from studio.store.database import Store
    from studio.tournaments.disk_estimate import estimate_rest
    from studio.tournaments.entry import enter
    from studio.tournaments.intake import find_submissions
    from studio.tournaments.records import Terms, find_tournament
    from studio.tournaments.runner import Runner
    from studio.tournaments.stage import read_stage
    from studio.tournaments.standings import standings

    max_t = None if seconds is None else ticks(seconds)
    submissions = find_submissions(bots or [])
    for submission in submissions:
        if submission.problem:
            tell(f"{submission.name}: {submission.problem}")
    with Store() as store, Cluster(cluster) if cluster else Workers(workers) as pool:
        terms = existing.terms if (existing := find_tournament(store, name)) else Terms()
        limits = those_given(call_cpu_seconds=call_limit, game_cpu_seconds=game_limit)
        limits |= those_given(memory_bytes=memory_limit and memory_limit << 20)
        settings = replace(terms.settings, limits=replace(terms.settings.limits, **limits), sandboxed=not no_sandbox)
        given = those_given(format=kind, seeds=seeds, max_t=max_t, keep_recordings=recordings)
        tournament = enter(store, name, replace(terms, settings=settings, **given), submissions, challenger or [])
        if (estimate := estimate_rest(store, tournament)).games:
            tell(str(estimate))
        with tournament_progress() as report:
            runner = Runner(store, tournament, pool, report, stock_physics=stock_physics)
            runner.run()
        sheets = [read_stage(store, tournament, stage) for stage in stages(tournament.terms.format)]
    played = next((sheet for sheet in reversed(sheets) if sheet.lines), sheets[0])
    counts = {
        "games": sum(len(sheet.lines) for sheet in sheets),
        "simulated": runner.simulated,
        "simulated_to_qualify": runner.simulated_to_qualify,
        "forfeited": sum(sheet.counts["forfeit"] for sheet in sheets),
        "unplayed": sum(sheet.unplayed for sheet in sheets),
    }
    if as_json:
        print_json(counts | standings(played).to_json())
    else:
        print_ratings(standings(played).to_json())
        show(f"{counts['games']:,} games scheduled, {runner.simulated:,} simulated now.")


@app.command("list")
def list_all(as_json: Json = False) -> None:
    """List the stored tournaments."""
    from studio.store.database import Store
    from studio.tournaments.records import list_entrants, list_tournaments

    with Store() as store:
        rows = [
            (each.name, each.terms.format, len(list_entrants(store, each)), each.terms.seeds, each.created)
            for each in list_tournaments(store)
        ]
    print_rows("tournaments", ("name", "format", "entrants", "seeds", "created"), rows, as_json)


@app.command()
def games(
    name: Name,
    entrant: Annotated[str | None, typer.Option(help="Only this entrant's games.")] = None,
    flagged: Annotated[bool, typer.Option("--flagged", help="Only games lost to a controller limit.")] = False,
    stage: Stage = None,
    as_json: Json = False,
) -> None:
    """List a tournament's games, with the numbers that other commands take."""
    from studio.tournaments.stage import GAME_COLUMNS, read_stage

    with opened(name) as (store, tournament):
        sheet = read_stage(store, tournament, stage)
    position = sheet.position_of(entrant) if entrant else None
    lines = [line for line in sheet.lines if position in (None, line.red, line.blue) and line.hit_limit >= flagged]
    print_rows("games", GAME_COLUMNS, [sheet.cells(line) for line in lines], as_json)


@app.command("drop-recordings")
def drop(name: Name, as_json: Json = False) -> None:
    """Free the disk space that a tournament's recordings take. A dropped game is simulated again when it is opened."""
    from studio.tournaments.records import drop_recordings

    with opened(name) as (store, tournament):
        freed = drop_recordings(store, tournament)
    if as_json:
        print_json({"freed_bytes": freed})
    else:
        show(f"Freed {freed / 1e6:,.1f} MB.")
