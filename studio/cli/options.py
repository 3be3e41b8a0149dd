"""Arguments and options that several commands take."""

from typing import Annotated, Any

import typer

from engine.errors import InputError
from engine.rules import GAME

MATCH_SECONDS = GAME.match_ticks * GAME.control_dt

BotArgument = Annotated[
    str, typer.Argument(help="A folder or zip with robot.xml and controller.py, a sample's name, or block.")
]
Json = Annotated[bool, typer.Option("--json", help="Print one JSON object.")]
Force = Annotated[bool, typer.Option("--force", help="Replace files that are already there.")]
Seed = Annotated[int, typer.Option(min=0, help="Sets where the robots start and their controllers' random numbers.")]
Seconds = Annotated[float, typer.Option(help="The game is drawn after this much simulated time.")]
WorkerCount = Annotated[int | None, typer.Option(min=1, max=4096, help="Processes at once. By default one a core.")]
StockPhysics = Annotated[
    bool, typer.Option("--stock-physics", help="Use untouched MuJoCo. The game is the same, only slower.")
]
NoSandbox = Annotated[
    bool,
    typer.Option("--no-sandbox", help="Run controllers without kernel confinement. Only for code that you trust."),
]


def ticks(seconds: float) -> int:
    if not GAME.control_dt <= seconds <= GAME.max_seconds:
        raise InputError(f"--seconds must be between {GAME.control_dt} and {GAME.max_seconds}, not {seconds:g}.")
    return round(seconds / GAME.control_dt)


def those_given(**options: object) -> dict[str, Any]:
    return {name: value for name, value in options.items() if value is not None}
