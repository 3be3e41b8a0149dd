"""`arena`, `arena open` and `arena replay`: commands that open the window or draw a video."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from engine.errors import InputError
from studio.cli.options import BotArgument, Force
from studio.cli.output import show, tell
from studio.cli.progress import progress_bar

if TYPE_CHECKING:
    from studio.games.playback import Clip


def open_studio(
    context: typer.Context,
    version: Annotated[bool, typer.Option("--version", help="Print the version.")] = False,
) -> None:
    if version:
        from studio.util.version import version_line

        show(version_line())
        raise typer.Exit
    if context.invoked_subcommand is None:
        _run()


def open_bot(bot: BotArgument) -> None:
    """Open a bot in the window."""
    _run(bot=bot)


def replay(
    source: Annotated[
        str,
        typer.Argument(help="A file saved by arena match --record, a competition's match folder, or a tournament."),
    ],
    game: Annotated[
        int | None, typer.Option(help="Its number in arena tournament games, or in a match folder counting from 1.")
    ] = None,
    seed: Annotated[int | None, typer.Option(help="In a match folder, the game on this seed.")] = None,
    mp4: Annotated[Path | None, typer.Option("--mp4", help="Save a video in this file, and open no window.")] = None,
    top: Annotated[
        bool, typer.Option("--top", help="Make the video from above. By default the camera follows.")
    ] = False,
    force: Force = False,
) -> None:
    """Watch a game in the window, or save it as a video."""
    from studio.publishing.video import require_mp4
    from studio.tournaments.clips import find_clip
    from studio.util.export_files import require_free

    if mp4:
        require_mp4(mp4)
        if not force:
            require_free(mp4)
        _save_video(find_clip(source, game, seed, tell), mp4, top)
    elif top or force:
        raise InputError("--top and --force go with --mp4.")
    else:
        _run(clip=find_clip(source, game, seed, tell))


def _save_video(clip: "Clip", path: Path, from_above: bool) -> None:
    from studio.ui.viewer.video import save_video_alone

    with progress_bar() as report:
        save_video_alone(clip, path, lambda n, of: report(f"{n:,} of {of:,} frames", n, of), from_above=from_above)
    show(f"Wrote {path}")


def _run(bot: str | None = None, clip: "Clip | None" = None) -> None:
    from studio.ui.app import run

    raise typer.Exit(run(bot, clip))
