"""The three 61 × 61 maps of the platform."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from engine.rules import GAME

_CELL = np.float32(0.25)
_X = np.arange(-30, 31, dtype=np.float32) * _CELL
_Y = -_X[:, None]
_FROM_CENTRE = np.sqrt(_X**2 + _Y**2)
_INSIDE = GAME.ring_radius >= _FROM_CENTRE
_EMPTY = np.where(_INSIDE, 0, -1).astype(np.int8)


def edge_distance_grid() -> NDArray[np.float32]:
    return np.asarray(GAME.ring_radius - _FROM_CENTRE, np.float32)


def empty_grid(dtype: type[np.generic]) -> NDArray[Any]:
    """A map that is 0 on the platform and −1 beyond it."""
    return _EMPTY.astype(dtype)


def draw_disc(grid: NDArray[Any], x: float, y: float, radius: float, value: float) -> None:
    covered = np.sqrt((_X - np.float32(x)) ** 2 + (_Y - np.float32(y)) ** 2) <= radius
    grid[covered & _INSIDE] = value
