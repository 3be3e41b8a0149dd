"""Arguments and options that several commands take."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from studio.api.arguments import MAX_WORKERS, as_ticks
from studio.publishing.privacy import EXTRAS

if TYPE_CHECKING:
    from studio.store.database import Store


def checked_seconds(seconds: float | None) -> float | None:
    if seconds is not None:
        as_ticks(seconds, "--seconds")
    return seconds


BotArgument = Annotated[
    str, typer.Argument(help="A folder or zip with robot.xml and controller.py, a sample's name, or block.")
]
Json = Annotated[bool, typer.Option("--json", help="Print one JSON object.")]
Force = Annotated[bool, typer.Option("--force", help="Replace files that are already there.")]
ExportFolder = Annotated[
    Path | None, typer.Option(metavar="FOLDER", help="Write every table as CSV, and every figure as SVG and PDF.")
]
Cluster = Annotated[str | None, typer.Option(help="Play on the Dask scheduler at this address.")]
Include = Annotated[
    list[str] | None,
    typer.Option(
        metavar="|".join(EXTRAS),
        help="What is private unless it is named here. "
        + " ".join(f"{name}: {text}." for name, text in EXTRAS.items()),
    ),
]
Aliases = Annotated[
    Path | None,
    typer.Option(metavar="FILE.csv", help="Replace names by this table's aliases. It is written if it is not there."),
]
Seed = Annotated[int, typer.Option(min=0, help="Sets where the robots start and their controllers' random numbers.")]
Fresh = Annotated[bool, typer.Option("--fresh", help="Draw new seeds, which the bot cannot have been fitted to.")]
FirstSeed = Annotated[int | None, typer.Option("--seed", min=0, help="The first seed, as to repeat a --fresh test.")]
Seconds = Annotated[
    float, typer.Option(callback=checked_seconds, help="The game is drawn after this much simulated time.")
]
OptionalSeconds = Annotated[
    float | None, typer.Option(callback=checked_seconds, help="Simulated time until a game is drawn. By default 300.")
]
WorkerCount = Annotated[
    int | None, typer.Option(min=1, max=MAX_WORKERS, help="Processes at once. By default one a core.")
]
StockPhysics = Annotated[
    bool, typer.Option("--stock-physics", help="Use untouched MuJoCo. The game is the same, only slower.")
]
NoSandbox = Annotated[
    bool,
    typer.Option("--no-sandbox", help="Run controllers without kernel confinement. Only for code that you trust."),
]


def open_store() -> "Store":
    from studio.store.database import Store  # Slow to import, and `arena check` does without it.

    return Store()
