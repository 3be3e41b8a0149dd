"""The three 61 × 61 maps of the platform."""

from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from engine.rules import GAME

_CELL = np.float32(0.25)
_X = np.arange(-30, 31, dtype=np.float32) * _CELL
_Y = -_X[:, None]
_FROM_CENTRE = np.sqrt(_X**2 + _Y**2)
_INSIDE = GAME.ring_radius >= _FROM_CENTRE
_EMPTY = np.where(_INSIDE, 0, -1).astype(np.int8)


class Footprint(NamedTuple):
    x: float
    y: float
    radius: float
    value: float


def edge_distance_grid() -> NDArray[np.float32]:
    return np.asarray(GAME.ring_radius - _FROM_CENTRE, np.float32)


def occupancy_grid(footprints: Iterable[Footprint], dtype: type[np.generic]) -> NDArray[Any]:
    """A map of the platform with each footprint drawn on it. Later footprints overwrite earlier ones."""
    grid = _EMPTY.astype(dtype)
    for x, y, radius, value in footprints:
        covered = np.sqrt((_X - np.float32(x)) ** 2 + (_Y - np.float32(y)) ** 2) <= radius
        grid[covered & _INSIDE] = value
    return grid
