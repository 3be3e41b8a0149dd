"""`arena tune`: searches for better values of a bot's marked numbers."""

from pathlib import Path
from typing import Annotated

import typer

from studio import api
from studio.api.arguments import GAME_SECONDS
from studio.cli.options import BotArgument, Cluster, Json, NoSandbox, Seconds, WorkerCount
from studio.cli.output import print_json, print_table, show
from studio.cli.progress import GAMES_KEPT, progress_bar

_TEXT_COLUMNS = ("Number", "Where", "Range", "Change")


def tune(
    bot: BotArgument,
    against: Annotated[list[str], typer.Option(metavar="BOT...", help="The opponents to do better against.")],
    out: Annotated[Path, typer.Option(metavar="FOLDER", help="A new folder for the result, or a tuning's to resume.")],
    opponents: Annotated[list[str] | None, typer.Argument(metavar="[BOT]...", help="More for --against.")] = None,
    minutes: Annotated[float | None, typer.Option(help="Search for this long, then confirm. By default 5.")] = None,
    games: Annotated[int | None, typer.Option(help="Search for this many games instead.")] = None,
    seconds: Seconds = GAME_SECONDS,
    seed: Annotated[int, typer.Option(min=0, help="Another seed gives another search.")] = 0,
    workers: WorkerCount = None,
    cluster: Cluster = None,
    as_json: Json = False,
    no_sandbox: NoSandbox = False,
) -> None:
    """Tune the numbers marked like `SPEED = 4.0  # tune: 2 to 7`, and confirm any gain on unseen seeds.

    FOLDER gets the tuned bot if it is better, and otherwise the bot as it was. BOT itself is never changed.
    """
    from studio.publishing.tuning import change_in_words, gain_in_points, outcome_lines

    with progress_bar(GAMES_KEPT) as progress:
        result = api.tune(
            bot,
            against=[*against, *(opponents or ())],
            out=out,
            minutes=minutes,
            games=games,
            seconds=seconds,
            seed=seed,
            workers=workers,
            cluster=cluster or "",
            sandboxed=not no_sandbox,
            progress=progress,
        )
    if as_json:
        return print_json(result.to_json() | {"out": str(out)})
    if result.suggested:
        show(f"{result.original.name} has no marks, so these suggested numbers were tuned. To choose your own, write")
        show("a range after a number: SPEED = 4.0  # tune: 2 to 7\n")
    rows = [
        (
            each.name,
            f"{each.file}:{each.line}",
            f"{each.low:g} to {each.high:g}",
            change_in_words(each),
            gain_in_points(each),
        )
        for each in result.effects
    ]
    print_table((*_TEXT_COLUMNS, "Gain in previews"), rows, _TEXT_COLUMNS)
    show("\n".join(["", *outcome_lines(result, out)]))
