"""Every page's actions, in a studio of the usual size and in one of ten times that."""

import resource

from benchmarks import tours
from benchmarks.driving import Step, Timing, after, time_step
from benchmarks.report import print_table
from benchmarks.studios import SIZES, Size, at_both_sizes
from studio.background.workers import Workers
from studio.ui.app import open_window


def main() -> None:
    (small, least), (large, most) = at_both_sizes(_tour)
    rows = [(title, *_cells(small[title], large[title])) for title in small]
    rows.append(("The window's peak memory", f"{least:.0f} MB", f"{most:.0f} MB", f"{most / least:.1f}×"))
    headings = ("Step", "Small, s", "Large, s", "Ratio", "Hold-up, small", "Hold-up, large")
    title = f"Pages: time to the result, and the longest hold-up in ms, elapsed (CPU), against 50. {SIZES}"
    print_table(title, headings, rows)


def _cells(small: Timing, large: Timing) -> list[str]:
    hold_ups = (f"{1000 * each.hold_up:.0f} ({1000 * each.cpu_hold_up:.0f})" for each in (small, large))
    return [f"{small.result:.2f}", f"{large.result:.2f}", f"{large.result / small.result:.1f}×", *hold_ups]


def _tour(size: Size) -> tuple[dict[str, Timing], float]:
    window, timings = open_window(Workers(1)), {}
    try:
        time_step(Step("Start", done=after(2)))
        for title, tour in tours.TOURS.items():
            for step in tour(window, size):
                timings[f"{title}: {step.title}"] = time_step(step)
    finally:
        window.close()
    return timings, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024 / 1e6
