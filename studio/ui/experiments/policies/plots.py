"""The leaderboard's charts. The leading authors have a colour each, the same in all of them, and the rest are grey."""

import math
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
import pyqtgraph as pg

from engine.util.arrays import Floats
from studio.ui.charts.heat_map import SquareMap
from studio.ui.charts.plots import OTHERS, PALETTE, Dots, Plot
from studio.ui.charts.row_plot import RowPlot

_MAX_LABEL_LENGTH = 24
_MAX_LABELS = 8
_LOWEST_Z = -4  # A first attempt can lie 20 deviations down, which would flatten all the rest.


class Point(NamedTuple):
    x: float
    y: float
    colour: str
    tip: str


class Span(NamedTuple):
    row: int
    low: float
    high: float


class DotRows(RowPlot):
    """Dots and spans in named rows, across upright lines that the legend names."""

    def __init__(self) -> None:
        super().__init__("")
        self.dots = Dots(self)
        self._tips: dict[float, list[str]] = {}

    def show_rows(
        self,
        title: str,
        names: Sequence[str],
        points: Sequence[Point],
        spans: Sequence[Span] = (),
        lines: Mapping[str, float] | None = None,
    ) -> None:
        self.title, self._tips, lines = title, {}, lines or {}
        for point in points:
            self._tips.setdefault(point.y, []).append(point.tip)
        self.set_rows(names)
        self.clear()
        ends = [end for span in spans for end in (span.low, span.high)]
        rows = np.repeat([float(span.row) for span in spans], 2)
        self.add_curve(np.array(ends, float), rows, "muted", 2, connect="pairs")
        legend = list(zip(lines, ("error", "good", "warning", "name", "keyword"), strict=False))
        for name, colour in legend:
            self.add_curve(np.full(2, float(lines[name])), np.array([-0.5, len(names) - 0.5]), colour, 1)
        self.set_legend(legend)
        _place(self.dots, points)
        self.item.setXRange(*_extent([*ends, *lines.values(), *(point.x for point in points)]), padding=0.05)

    def set_remarks(self, remarks: Sequence[str]) -> None:
        """Writes a remark at the right of each row."""
        self.item.showAxis("right", any(remarks))
        axis = self.item.getAxis("right")
        axis.setStyle(tickLength=0)
        axis.setWidth(52)
        axis.setTicks([list(enumerate(remarks))])

    def describe(self, x: float, row: int) -> str:
        return "\n".join(self._tips.get(row, [self.names[row]]))


class CurvesPlot(Plot):
    def __init__(self) -> None:
        super().__init__()
        self.dots = Dots(self)

    def show_curves(self, curves: Mapping[str, Sequence[float | None]], colours: Mapping[str, str]) -> None:
        """Draws each author's value at each attempt. An author with no colour is drawn faintly."""
        self.clear()
        # The faint ones are one curve with gaps, since each curve costs a picture of the whole plot.
        faint = [pair for name, curve in curves.items() if name not in colours for pair in enumerate([None, *curve])]
        x, y = np.array(faint, float).reshape(-1, 2).T
        self.add_curve(x, y, "border", 1)
        points = []
        for author, curve in curves.items():
            if colour := colours.get(author):
                self.add_curve(np.arange(1.0, len(curve) + 1), np.array(curve, float), colour, 2)
            points += [
                Point(number, z, colour or OTHERS, f"{author}\nAttempt {number}: z = {z:.2f}")
                for number, z in enumerate(curve, 1)
                if z is not None
            ]
        _place(self.dots, [point for point in points if point.colour != OTHERS])
        low, high = _extent([point.y for point in points])
        last = max([2, *map(len, curves.values())])
        cut = low < _LOWEST_Z < high
        self.title = "Best so far (z) by attempt" + (f", cut off below {_LOWEST_Z}" if cut else "")
        self.item.setXRange(1, last, padding=0.03)
        self.item.setYRange(_LOWEST_Z if cut else low, high, padding=0.06)
        self.item.getAxis("bottom").setTicks([[(at, str(at)) for at in range(1, last + 1, -(-last // 12))]])
        self.update()


class FrontierPlot(Plot):
    """Plots z against cost, on a logarithmic axis that has a place at its left end for what is free."""

    def __init__(self) -> None:
        super().__init__()
        self.dots = Dots(self)
        self.labels: list[pg.TextItem] = []

    def show_costs(self, title: str, points: Mapping[str, Point], frontier: Sequence[str]) -> None:
        self.title = title
        self.clear()
        powers = [math.log10(point.x) for point in points.values() if point.x > 0] or [0]
        first, last = math.floor(min(powers)), math.floor(max(powers)) + 1
        free = first - 0.5
        placed = {name: each._replace(x=math.log10(each.x) if each.x > 0 else free) for name, each in points.items()}
        edge = sorted(placed[name][:2] for name in frontier)
        if edge:
            x, y = np.array(edge, float).T
            self.add_curve(x, y, "muted")
            self.set_legend([("Frontier: no cheaper one is better", "muted")])
        _place(self.dots, list(placed.values()))
        self._label({name: placed[name] for name in (placed if len(placed) <= _MAX_LABELS else frontier)})
        ticks = [
            (float(power), f"${10.0**power:,.{max(2, -power) if power < 0 else 0}f}")
            for power in range(first, last + 1)
        ]
        self.item.getAxis("bottom").setTicks([[(free, "Free"), *ticks]])
        self.item.setXRange(min([first, *(each.x for each in placed.values())]), last + 0.3, padding=0.06)
        self.item.setYRange(*_extent([-0.5, 0.5, *(each.y for each in placed.values())]), padding=0.12)

    def _label(self, points: Mapping[str, Point]) -> None:
        for old in self.labels:
            self.item.removeItem(old)
        self.labels, ends = [], _extent([point.x for point in points.values()])
        for name, point in points.items():
            text = name if len(name) <= _MAX_LABEL_LENGTH else f"{name[:_MAX_LABEL_LENGTH]}…"
            # Nothing lies above and to the left of the frontier, and the best has room on its right.
            anchor = (0, 1) if point.x in ends else (1.05, 0.9)
            made = pg.TextItem(text, point.colour, anchor=anchor)
            self.labels.append(made)
            made.setPos(point.x, point.y)
            self.item.addItem(made, ignoreBounds=True)


class AgreementMap(SquareMap):
    def __init__(self) -> None:
        super().__init__("Kendall's τ between tasks", ("Same order", "Unrelated", "Reversed"))
        self.taus: Floats = np.empty((0, 0))

    def show_taus(self, tasks: Sequence[str], taus: Floats) -> None:
        self.taus = taus
        self.show_shares(tasks, (taus + 1) / 2)

    def caption(self, row: int, column: int) -> str:
        return "" if np.isnan(tau := self.taus[row, column]) else f"{tau:.2f}"

    def describe(self, x: float, row: int) -> str:
        other = self.column_at(x)
        return f"{self.names[row]} and {self.names[other]}: {self.caption(row, other) or 'not compared'}"


def author_colours(authors: Sequence[str]) -> dict[str, str]:
    """A colour for each of the first authors, as far as the palette reaches."""
    return dict(zip(authors, PALETTE, strict=False))


def _place(dots: Dots, points: Sequence[Point]) -> None:
    x, y = [each.x for each in points], [each.y for each in points]
    dots.show_dots(x, y, [each.colour for each in points], [each.tip for each in points])


def _extent(values: Sequence[float]) -> tuple[float, float]:
    low, high = min(values, default=0), max(values, default=0)
    return (low, high) if low < high else (low - 1, high + 1)
