"""The geometry of the report's charts, which its templates draw."""

import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from engine.tournament.outcomes import Outcomes
from engine.tournament.ratings import elo_history, head_to_head
from engine.util.arrays import Floats

SHADES = 9  # Odd, so that an even score has its own.

_MAX_DRAWN = 200  # entrants
_MAX_NUMBERED = 24
_MAX_NAMED_CURVES = 8
_LABEL_SPACING = 17


@dataclass(frozen=True)
class Axis:
    """A chart's scale, which maps `low` to 0 and `high` to 1."""

    low: float
    high: float

    @classmethod
    def around(cls, values: Sequence[float] | Floats) -> "Axis":
        low, high = float(np.nanmin(values)), float(np.nanmax(values))
        margin = max(0.04 * (high - low), 10)
        return cls(low - margin, high + margin)

    def at(self, value: float) -> float:
        return (value - self.low) / (self.high - self.low)

    def ticks(self, most: int) -> range:
        """Round whole numbers to label the axis with, about `most` of them at most."""
        least = max((self.high - self.low) / most, 1)
        power = 10 ** int(math.log10(least))
        step = next(factor * power for factor in (1, 2, 5, 10) if factor * power >= least)
        return range(math.ceil(self.low / step) * step, math.floor(self.high) + 1, step)


class Curve(NamedTuple):
    name: str
    points: str  # for a polyline
    end: float
    label: float | None  # the height of its name, if it is one of the leaders


class History(NamedTuple):
    games: Axis
    elo: Axis
    curves: list[Curve]  # best first


class Cell(NamedTuple):
    row: int
    column: int
    points: float
    games: int
    shade: int


class HeatMap(NamedTuple):
    names: Sequence[str]
    shapes: dict[int, str]  # by shade, a path of unit squares
    cells: list[Cell]  # empty when they would be too small to hold a number


def history(outcomes: Outcomes, names: Sequence[str], width: int, height: int) -> History:
    """The curves of Elo by games played, in pixels from the top left. `names` are rated entrants, best first."""
    played, ratings = elo_history(outcomes)
    ratings = ratings[:, _indices(outcomes, names)]
    games = Axis(0, len(outcomes))
    elo = Axis.around(ratings)
    ends = [height * (1 - elo.at(rating)) for rating in ratings[-1].tolist()]
    labels = _spread(ends[:_MAX_NAMED_CURVES], height)
    curves = []
    for index, (name, series) in enumerate(zip(names, ratings.T.tolist(), strict=False)):
        points = " ".join(
            f"{width * games.at(count):.0f},{height * (1 - elo.at(rating)):.1f}"
            for count, rating in zip(played.tolist(), series, strict=True)
            if not math.isnan(rating)
        )
        curves.append(Curve(name, points, ends[index], labels.get(index)))
    return History(games, elo, curves)


def heat_map(outcomes: Outcomes, names: Sequence[str]) -> HeatMap:
    order = _indices(outcomes, names)
    points, games = (table[np.ix_(order, order)] for table in head_to_head(outcomes))
    met = games > 0
    shades = np.rint(points[met] / games[met] * (SHADES - 1)).astype(int)
    rows, columns = np.nonzero(met)
    cells = list(map(Cell, rows.tolist(), columns.tolist(), points[met].tolist(), games[met].tolist(), shades.tolist()))
    shapes = defaultdict(list)
    for cell in cells:
        shapes[cell.shade].append(f"M{cell.column} {cell.row}h1v1h-1z")
    paths = {shade: "".join(squares) for shade, squares in shapes.items()}
    return HeatMap(names[: len(order)], paths, cells if len(order) <= _MAX_NUMBERED else [])


def _indices(outcomes: Outcomes, names: Sequence[str]) -> list[int]:
    return [outcomes.names.index(name) for name in names[:_MAX_DRAWN]]


def _spread(heights: list[float], bottom: float) -> dict[int, float]:
    """By index, heights near these at which labels do not overlap."""
    labels = {}
    least = 0.0
    for rank, index in enumerate(sorted(range(len(heights)), key=heights.__getitem__), 1):
        labels[index] = min(max(heights[index], least), bottom - _LABEL_SPACING * (len(heights) - rank))
        least = labels[index] + _LABEL_SPACING
    return labels
