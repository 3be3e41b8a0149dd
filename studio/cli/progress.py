"""Progress on standard error: a bar in a terminal, and for a tournament an occasional line in a log."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from engine.match.game import Game
from engine.match.recording import Recording
from engine.rules import GAME
from studio.cli.output import tell

if TYPE_CHECKING:
    from studio.tournament.runner import Progress as TournamentProgress

_SECONDS_BETWEEN_LINES = 10


@contextmanager
def game_progress(game: Game) -> Iterator[Callable[[Recording], None] | None]:
    if not sys.stderr.isatty():
        yield None
        return
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TextColumn

    clock = TextColumn("{task.completed:.1f} s of at most {task.total:g} s")
    with Progress(BarColumn(), clock, console=Console(stderr=True), transient=True) as progress:
        task = progress.add_task("", total=game.max_t * GAME.control_dt)
        yield lambda recording: progress.update(task, completed=(len(recording) - 1) * GAME.control_dt)


@contextmanager
def tournament_progress() -> Iterator[Callable[["TournamentProgress"], None]]:
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TextColumn

    last_line = time.monotonic()
    columns = (BarColumn(), TextColumn("{task.description}"))
    with Progress(*columns, console=Console(stderr=True), transient=True, disable=not sys.stderr.isatty()) as bar:
        task = bar.add_task("Starting", total=None)

        def report(progress: "TournamentProgress") -> None:
            nonlocal last_line
            bar.update(task, description=str(progress), completed=progress.done, total=progress.total)
            if bar.disable and time.monotonic() - last_line > _SECONDS_BETWEEN_LINES:
                last_line = time.monotonic()
                tell(str(progress))

        yield report
