"""MuJoCo's gradient descent, for all starts together.

Gradients are taken for eight starts at once, and a line search tries eight step lengths at once.
"""

from typing import Any

import numpy as np

from engine.physics import intrinsics, simd
from engine.physics.batches import BATCH_BYTES, MAX_STARTS, VALUE, load_values, point_at, rows, set_point, store_points
from engine.physics.objectives import Pair, objective_slopes, objective_values
from engine.physics.simd import WIDTH
from engine.util.jit import array_at, kernel
from engine.util.vectors import dot, minus, scaled

_HUGE = 1e10
_SUFFICIENT_DECREASE = -0.1
_LAST_TRIAL = 14
_STEP_LENGTHS = 0.5 ** np.minimum(np.arange(2 * WIDTH), _LAST_TRIAL)
_LIST_BYTES = 8 * MAX_STARTS


@kernel
def descend(pair: Pair, batch: int, count: int, iterations: int, deepest: bool) -> None:
    """Move the batch's points downhill and set its values. A point stops after a step that took it uphill."""
    moving, slopes = intrinsics.stack(BATCH_BYTES), intrinsics.stack(BATCH_BYTES)
    starts = array_at(intrinsics.stack(_LIST_BYTES), MAX_STARTS, np.uint64)
    for start in range(MAX_STARTS):
        set_point(moving, start, point_at(batch, start))
        starts[start] = start
    for _ in range(iterations):
        objective_slopes(pair, moving, count, deepest, slopes)
        _search_lines(pair, moving, slopes, count, deepest, batch, starts)
        kept = 0
        for index in range(count):
            start = starts[index]
            set_point(moving, kept, point_at(batch, start))
            starts[kept] = start
            kept += not rows(batch)[VALUE, start] > rows(slopes)[VALUE, index]
        count = kept


@kernel
def _search_lines(pair: Pair, moving: int, slopes: int, count: int, deepest: bool, batch: int, starts: Any) -> None:
    """Halve each step until the objective falls enough or trials run out. Point i ends up at `starts[i]` of `batch`."""
    trials = intrinsics.stack(BATCH_BYTES)
    searching, left = array_at(intrinsics.stack(_LIST_BYTES), MAX_STARTS, np.uint64), 0
    for index in range(count):
        x, y, z = point_at(slopes, index)
        rows(batch)[VALUE, starts[index]] = _HUGE  # stays for a point without a usable gradient
        searching[left] = index
        left += (abs(x) <= _HUGE) & (abs(y) <= _HUGE) & (abs(z) <= _HUGE)
    for first_trial in range(0, 2 * WIDTH, WIDTH):
        lengths, count, left = simd.load(_STEP_LENGTHS.ctypes.data, first_trial), left, 0
        for line in range(count):
            index = searching[line]
            store_points(trials, WIDTH * line, minus(point_at(moving, index), scaled(point_at(slopes, index), lengths)))
        objective_values(pair, trials, WIDTH * count, deepest)
        for line in range(count):
            index = searching[line]
            slope, change = point_at(slopes, index), load_values(trials, WIDTH * line) - rows(slopes)[VALUE, index]
            accepted = simd.ALL - simd.bits(change > dot(slope, slope) * _SUFFICIENT_DECREASE * lengths)
            taken = WIDTH * line + simd.lowest_bit(accepted | 1 << (WIDTH - 1))
            set_point(batch, starts[index], point_at(trials, taken))
            rows(batch)[VALUE, starts[index]] = rows(trials)[VALUE, taken]
            searching[left] = index
            left += accepted == 0
