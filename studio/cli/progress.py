"""Progress on standard error: a bar in a terminal, and for long work an occasional line in a log."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from studio.cli.output import plain, tell

GAMES_KEPT = "Stopped. Finished games are kept; the same command carries on from here."

_SECONDS_BETWEEN_LINES = 10


@contextmanager
def progress_bar(if_stopped: str = "") -> Iterator[Callable[[str, int, int | None], None]]:
    """Yields a function that shows progress. It takes a description, the work done and the total."""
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

        try:
            yield report
        except KeyboardInterrupt:
            if if_stopped:
                tell(if_stopped)
            raise
