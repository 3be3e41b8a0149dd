"""`arena tournament`: evidence and rulings."""

from typing import TYPE_CHECKING, Annotated, Literal

import typer

from engine.errors import UNDECIDED
from studio.cli.options import Json
from studio.cli.output import print_result, print_rows
from studio.cli.tournaments.options import Name, opened

if TYPE_CHECKING:
    from studio.store.database import Store
    from studio.tournaments.records import Tournament

app = typer.Typer()

Number = Annotated[int, typer.Argument(help="The game's number, from arena tournament games.")]
Reason = Annotated[str, typer.Option(help="Why, for the log.")]


@app.command()
def evidence(name: Name, game: Number, as_json: Json = False) -> None:
    """Show what a game's verdict rests on."""
    from studio.games.audit import evidence_for
    from studio.store.games import stored_result
    from studio.tournaments.replays import tournament_replay
    from studio.tournaments.stage import read_game

    with opened(name) as (store, tournament):
        stage, scheduled = read_game(store, tournament, game)
        if scheduled.game_id is None and scheduled.reason.startswith(UNDECIDED):
            replay = tournament_replay(store, tournament, game)
            paragraphs = replay.evidence + replay.rulings
            print_result(as_json, {"winner": None, "evidence": paragraphs}, "\n\n".join(paragraphs))
            return
        result = stored_result(store, scheduled.require_played())
    paragraphs = evidence_for(result, stage.names_in(scheduled)) + stage.rulings_on(scheduled)
    print_result(as_json, result.to_json() | {"evidence": paragraphs}, "\n\n".join(paragraphs))


@app.command()
def confirm(name: Name, game: Number, as_json: Json = False) -> None:
    """Simulate a game again and compare it with the stored result. Exits with 1 if they differ."""
    from studio.background.pool import Control
    from studio.background.workers import Workers
    from studio.games import audit
    from studio.tournaments.stage import read_game

    with opened(name) as (store, tournament), Workers(1) as pool:
        _, scheduled = read_game(store, tournament, game)
        confirmation = audit.confirm(store, pool, scheduled.require_played(), Control())
    print_result(as_json, confirmation._asdict(), confirmation.message)
    raise typer.Exit(0 if confirmation.identical else 1)


@app.command()
def overrule(
    name: Name,
    game: Number,
    winner: Annotated[Literal["red", "blue", "tie"], typer.Argument(help="The result that is to count.")],
    reason: Reason,
    as_json: Json = False,
) -> None:
    """Change a game's result. The original stays on record."""
    from studio.tournaments import rulings

    with opened(name) as (store, tournament):
        _print_logged(store, tournament, rulings.overrule(store, tournament, game, winner, reason), as_json)


@app.command()
def void(name: Name, game: Number, reason: Reason, as_json: Json = False) -> None:
    """Leave a game out of the ratings."""
    from studio.tournaments import rulings

    with opened(name) as (store, tournament):
        _print_logged(store, tournament, rulings.void(store, tournament, game, reason), as_json)


@app.command()
def rematch(name: Name, game: Number, reason: Reason, as_json: Json = False) -> None:
    """Play a flagged or undecided game again, with higher limits. The new result counts."""
    from studio.background.pool import Control
    from studio.background.workers import Workers
    from studio.tournaments import rulings

    with opened(name) as (store, tournament), Workers(1) as pool:
        _print_logged(store, tournament, rulings.rematch(store, pool, tournament, game, reason, Control()), as_json)


@app.command()
def disqualify(
    name: Name, entrant: Annotated[str, typer.Argument(help="Its name.")], reason: Reason, as_json: Json = False
) -> None:
    """Make an entrant forfeit all its games, which leave the ratings."""
    from studio.tournaments import rulings

    with opened(name) as (store, tournament):
        _print_logged(store, tournament, rulings.disqualify(store, tournament, entrant, reason), as_json)


@app.command()
def reverse(
    name: Name,
    ruling: Annotated[int, typer.Argument(help="Its number, from arena tournament rulings.")],
    reason: Reason,
    as_json: Json = False,
) -> None:
    """Take back a ruling. Both stay in the log, and one that it superseded is in force again."""
    from studio.tournaments import rulings

    with opened(name) as (store, tournament):
        _print_logged(store, tournament, rulings.reverse(store, tournament, ruling, reason), as_json)


@app.command()
def rulings(name: Name, as_json: Json = False) -> None:
    """Show the log of rulings."""
    from studio.tournaments.ruling_records import RULING_COLUMNS, STATE_COLUMNS, list_rulings

    with opened(name) as (store, tournament):
        rows = [(*ruling.cells, *ruling.state_cells) for ruling in list_rulings(store, tournament)]
    print_rows("rulings", (*RULING_COLUMNS, *STATE_COLUMNS), rows, as_json)


def _print_logged(store: "Store", tournament: "Tournament", ruling: int, as_json: bool) -> None:
    from studio.tournaments.rulings import describe_effects

    print_result(as_json, {"ruling": ruling}, describe_effects(store, tournament, ruling))
