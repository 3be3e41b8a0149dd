"""Commands that play games."""

import json
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from engine.errors import InputError
from engine.findings import errors
from engine.rules import GAME
from studio.cli.bots import report_json
from studio.cli.options import MATCH_SECONDS, BotArgument, Json, NoSandbox, Seconds, Seed, StockPhysics, ticks
from studio.cli.output import print_json, show, tell

if TYPE_CHECKING:
    from engine.match.game import Game, Played


def match(
    red: BotArgument,
    blue: BotArgument,
    seed: Seed = 0,
    seconds: Seconds = MATCH_SECONDS,
    record: Annotated[Path | None, typer.Option(help="Save the recording here, for arena replay.")] = None,
    stock_physics: StockPhysics = False,
    as_json: Json = False,
    no_sandbox: NoSandbox = False,
) -> None:
    """Play one game."""
    from engine.match.game import play
    from studio.cli.progress import game_progress

    game = _game(red, blue, seed, seconds, no_sandbox, stock_physics)
    if record and (record.exists() or not record.parent.is_dir()):
        raise InputError(f"--record needs a new file in a folder that exists, and {record} is not one.")
    with game_progress(game) as watch:
        played = play(game, watch)
    if record:
        record.write_bytes(played.recording.to_bytes())
    _tell_controllers_output(played)
    if as_json:
        print_json(_game_json(played))
    else:
        show(_sentence(played))


def qualify(
    bot: BotArgument, stock_physics: StockPhysics = False, as_json: Json = False, no_sandbox: NoSandbox = False
) -> None:
    """Verify a bot and play its three 20-second rounds against the block. It must lose none."""
    from engine.match.game import Settings, play
    from engine.match.qualification import Qualification, qualifying_games
    from engine.robot.files import load_bot
    from engine.verify import verify_bot
    from studio.workers import Workers

    loaded, settings = load_bot(bot), Settings(sandboxed=not no_sandbox, stock_physics=stock_physics)
    report = verify_bot(loaded, settings)
    rounds: list[Played] = []
    for finding in errors(report.findings):
        tell(str(finding))
    if not errors(report.findings):
        with Workers() as workers:
            for played in workers.map(play, qualifying_games(loaded, settings)):
                rounds.append(played)
                _tell_controllers_output(played)
                (tell if as_json else show)(f"Seed {played.result.seed}. {_sentence(played)}")
    outcome = Qualification([played.result for played in rounds])
    if as_json:
        verdict = {"qualified": outcome.qualified, "score": outcome.score, "rounds": [*map(_game_json, rounds)]}
        print_json(verdict | {"findings": report_json(report)["findings"]})
    elif outcome.qualified:
        show(f"{loaded.name} qualifies, with a combat score of {outcome.score:.2f} out of 6.")
    else:
        show(f"{loaded.name} does not qualify.")
    raise typer.Exit(0 if outcome.qualified else 1)


def observe(
    red: BotArgument,
    blue: BotArgument,
    tick: Annotated[int, typer.Option(min=0, help="Control steps to play first, 100 a second.")],
    seed: Seed = 0,
    seconds: Seconds = MATCH_SECONDS,
    stock_physics: StockPhysics = False,
    as_json: Json = False,
    no_sandbox: NoSandbox = False,
) -> None:
    """Print what red's controller sees at a tick."""
    from engine.match.onlooker import as_json as without_arrays
    from engine.match.onlooker import observation_at

    game = _game(red, blue, seed, seconds, no_sandbox, stock_physics)
    if tick > game.max_t:
        raise InputError(f"There is no tick {tick}: a game of {seconds:g} s has {game.max_t}.")
    observation = without_arrays(observation_at(game, tick))
    if as_json:
        print_json(observation)
        return
    for key, value in observation.items():
        text = json.dumps(value)
        show(f"{key:28} {text if len(text) <= 90 else text[:89] + '…'}")
    tell("Long values are cut. Add --json for all of them.")


def _game(red: str, blue: str, seed: int, seconds: float, no_sandbox: bool, stock_physics: bool) -> "Game":
    from engine.match.game import Game, Settings
    from engine.robot.files import load_bot

    settings = Settings(sandboxed=not no_sandbox, stock_physics=stock_physics)
    return Game(load_bot(red), load_bot(blue), seed, ticks(seconds), settings)


def _sentence(played: "Played") -> str:
    from engine.match.explain import explain

    return explain(played.result, *played.recording.names)


def _game_json(played: "Played") -> dict[str, Any]:
    output = [printed._asdict() for printed in played.recording.output]
    return played.result.to_json() | {"summary": _sentence(played), "output": output}


def _tell_controllers_output(played: "Played") -> None:
    for tick, side, text in played.recording.output:
        for line in text.splitlines():
            tell(f"[{side} {tick * GAME.control_dt:.2f} s] {line}")
    for fault in played.result.controller_errors:
        if fault.traceback:
            tell(f"{fault.color}'s controller failed at step {fault.step}:\n{fault.traceback.rstrip()}")
