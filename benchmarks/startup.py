"""How long it takes before the work starts."""

import subprocess
import sys
import time
from collections.abc import Callable
from functools import partial
from itertools import count
from pathlib import Path
from statistics import median

from benchmarks.report import one_core, print_table
from engine.match.game import Game, play
from engine.robot.files import load_bot, sample_names

_ARENA = Path(sys.executable).parent / "arena"
_seeds = count()


def main() -> None:
    rows = []
    with one_core():
        for name in sample_names():
            check = partial(subprocess.run, [_ARENA, "check", name], check=True, capture_output=True)
            rows.append(
                (name, f"{1000 * _median_seconds(partial(_one_step, name)):.0f} ms", f"{_median_seconds(check):.2f} s")
            )
    headings = ("Bot", "Set up a game against itself (must 100 ms, aim 30 ms)", "arena check (must 1 s, aim 0.5 s)")
    print_table("Elapsed time on one core, warm", headings, rows)


def _one_step(name: str) -> None:
    """With a new seed each time, and one step, so that loading the controllers counts."""
    bot = load_bot(name)
    play(Game(bot, bot, next(_seeds), max_t=1))


def _median_seconds(action: Callable[[], object]) -> float:
    action()
    times = []
    for _ in range(5):
        started = time.perf_counter()
        action()
        times.append(time.perf_counter() - started)
    return median(times)
