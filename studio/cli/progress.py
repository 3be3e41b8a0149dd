"""Progress on standard error, for a terminal only."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from engine.match.game import Game
from engine.match.recording import Recording
from engine.rules import GAME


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
