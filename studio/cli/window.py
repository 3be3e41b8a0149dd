"""Commands that open the window."""

from pathlib import Path
from typing import Annotated

import typer

from studio.cli.options import BotArgument


def open_studio(context: typer.Context) -> None:
    if context.invoked_subcommand is None:
        _run()


def open_bot(bot: BotArgument) -> None:
    """Open a bot in the window."""
    _run(bot=bot)


def replay(recording: Annotated[Path, typer.Argument(help="A file saved by arena match --record.")]) -> None:
    """Watch a recorded game in the window."""
    _run(recording=recording)


def _run(bot: str | None = None, recording: Path | None = None) -> None:
    from studio.ui.app import run

    raise typer.Exit(run(bot, recording))
