"""Progress on standard error: a bar in a terminal, and for long work an occasional line in a log."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from engine.match.inputs import Game
from engine.match.recording import Recording
from engine.rules import GAME
from studio.cli.output import plain, tell

if TYPE_CHECKING:
    from studio.tournaments.runner import Progress as TournamentProgress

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
    with progress_bar() as report:
        yield lambda progress: report(str(progress), progress.done, progress.total)


@contextmanager
def progress_bar() -> Iterator[Callable[[str, int, int | None], None]]:
    """Yields a function that takes a description, the work done and the total."""
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TextColumn

    last_line = time.monotonic()
    columns = (BarColumn(), TextColumn("{task.description}", markup=False))
    with Progress(*columns, console=Console(stderr=True), transient=True, disable=not sys.stderr.isatty()) as bar:
        task = bar.add_task("Starting", total=None)

        def report(description: str, done: int, total: int | None) -> None:
            nonlocal last_line
            bar.update(task, description=plain(description), completed=done, total=total)
            if bar.disable and time.monotonic() - last_line > _SECONDS_BETWEEN_LINES:
                last_line = time.monotonic()
                tell(description)

        yield report
