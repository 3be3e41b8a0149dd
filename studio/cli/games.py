"""`arena match`, `arena qualify` and `arena observe`: the commands that play games."""

import json
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Annotated, Any

import typer

from engine.errors import InputError
from engine.findings import errors
from engine.rules import GAME
from engine.util.atomic import write_files
from studio.cli.compare import run_with_progress
from studio.cli.options import MATCH_SECONDS, BotArgument, Json, NoSandbox, Seconds, Seed, StockPhysics, ticks
from studio.cli.output import print_json, show, tell

if TYPE_CHECKING:
    from engine.match.inputs import Game
    from engine.match.recording import Printed
    from engine.match.result import Result

_ROUNDS = len(GAME.qualification_seeds)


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
    from engine.match.explain import explain
    from engine.match.game import play
    from studio.cli.progress import game_progress

    game = _game(red, blue, seed, seconds, no_sandbox, stock_physics)
    if record and (record.exists() or not record.parent.is_dir()):
        raise InputError(f"--record needs a new file in a folder that exists, and {record} is not one.")
    with game_progress(game) as watch:
        result, recording = play(game, watch)
    if record:
        write_files({record: recording.to_bytes()})
    _show_controller_output(result, recording.output)
    sentence = explain(result, game.red.name, game.blue.name)
    if as_json:
        print_json(_game_json(result, sentence, recording.output))
    else:
        show(sentence)


def qualify(
    bot: BotArgument,
    layouts: Annotated[
        int, typer.Option(min=_ROUNDS, max=10_000, help="Starting layouts to play. The competition draws its own.")
    ] = _ROUNDS,
    stock_physics: StockPhysics = False,
    as_json: Json = False,
    no_sandbox: NoSandbox = False,
) -> None:
    """Verify a bot and play its three 20-second rounds against the block. It must lose none."""
    from engine.match.inputs import Settings
    from engine.match.qualification import Qualification
    from engine.robot.files import load_bot
    from studio.bots.testing.plans import Qualifier
    from studio.bots.versions.history import History
    from studio.store.database import Store

    plan = Qualifier(load_bot(bot), layouts, Settings(sandboxed=not no_sandbox, stock_physics=stock_physics))
    write_line = tell if as_json else show
    results, rounds = [], []
    # Stock physics is a check on the fast kind, so stored games must not stand in for it.
    with TemporaryDirectory() as scratch, Store(Path(scratch, "arena.db") if stock_physics else None) as store:
        report = run_with_progress(plan, store)
        for finding in errors(report.findings):
            tell(str(finding))
        for game in report.games:
            _, result, recording = History(store).replay(game)
            output = recording.output if recording else []
            _show_controller_output(result, output)
            write_line(f"Seed {game.seed}. {game.sentence}")
            results.append(result)
            rounds.append(_game_json(result, game.sentence, output))
    outcome = Qualification(results)
    if as_json:
        verdict = {"qualified": outcome.qualified, "score": outcome.score, "summary": report.summary}
        print_json(verdict | {"rounds": rounds, "findings": [*map(asdict, report.findings)]})
    else:
        show(f"{plan.bot.name}: {report.summary}" if results else f"{plan.bot.name} does not qualify.")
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
    from engine.match.observations import as_json as without_arrays
    from engine.match.observations import observation_at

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
    from engine.match.inputs import Game, Settings
    from engine.robot.files import load_bot

    settings = Settings(sandboxed=not no_sandbox, stock_physics=stock_physics)
    return Game(load_bot(red), load_bot(blue), seed, ticks(seconds), settings)


def _game_json(result: "Result", sentence: str, output: Sequence["Printed"]) -> dict[str, Any]:
    return result.to_json() | {"summary": sentence, "output": [printed._asdict() for printed in output]}


def _show_controller_output(result: "Result", output: Sequence["Printed"]) -> None:
    for tick, side, text in output:
        for line in text.splitlines():
            tell(f"[{side} {tick * GAME.control_dt:.2f} s] {line}")
    for fault in result.controller_errors:
        if fault.traceback:
            tell(f"{fault.color}'s controller failed at step {fault.step}:\n{fault.traceback.rstrip()}")
