"""Running the window a step at a time, with a clock on its thread."""

import time
from collections.abc import Callable
from itertools import pairwise
from typing import NamedTuple

from PySide6.QtCore import QEventLoop, QObject

from studio.ui.widgets.basic import timer

_PATIENCE_SECONDS = 300
_PAUSE_MILLISECONDS = 30  # before a step, so that what was done to prepare it is painted apart from it
_SETTLE_SECONDS = 0.25  # The window is watched a little longer, so that its repainting counts.


class Step(NamedTuple):
    title: str
    act: Callable[[], object] = lambda: None
    done: Callable[[], object] = lambda: True


class Timing(NamedTuple):
    """In seconds."""

    result: float  # elapsed, until the step was done
    hold_up: float  # the longest that the window's thread did not answer
    cpu_hold_up: float  # the same in that thread's CPU time, which other programs do not add to


def time_step(step: Step) -> Timing:
    owner, acted, finished = QObject(), list[object](), list[float]()
    started = time.perf_counter() + _PAUSE_MILLISECONDS / 1000
    (trigger := timer(owner, _PAUSE_MILLISECONDS, lambda: acted.append(step.act()))).start()

    def settled() -> bool:
        if not (acted or trigger.isActive()):
            raise RuntimeError(f"The step '{step.title}' failed.")
        if acted and not finished and step.done():
            finished.append(time.perf_counter())
        return bool(finished) and time.perf_counter() > finished[0] + _SETTLE_SECONDS

    beats = run_until(settled)
    elapsed, cpu = (max(later[clock] - earlier[clock] for earlier, later in pairwise(beats)) for clock in (0, 1))
    return Timing(finished[0] - started, elapsed, cpu)


def after(seconds: float) -> Callable[[], bool]:
    end = time.perf_counter() + seconds
    return lambda: time.perf_counter() > end


def run_until(done: Callable[[], bool]) -> list[tuple[float, float]]:
    """Runs the window until `done`. Returns the clock and the thread's CPU time at each beat of a 2 ms timer."""
    loop, beats = QEventLoop(), [(time.perf_counter(), time.thread_time())]

    def beat() -> None:
        beats.append((time.perf_counter(), time.thread_time()))
        going = False
        try:
            going = beats[-1][0] < beats[0][0] + _PATIENCE_SECONDS and not done()
        finally:  # Qt would only print an error, and beat again.
            if not going:
                loop.quit()

    (pulse := timer(loop, 2, beat, repeat=True)).start()
    loop.exec()
    pulse.stop()
    if not done():
        raise TimeoutError("The window never showed what was waited for.")
    return beats
