"""Batches of points in stack memory, passed by address: a row each for x, y and z, and a fourth for a value.

Kernels go over a batch in several short loops. The processor overlaps a short loop's iterations, which it cannot do
for one long chain of dependent steps. Kernels work on whole groups of eight, and ignore results past the last point.
"""

from typing import Any

import numpy as np

from engine.physics import simd
from engine.physics.simd import Simd, Vector
from engine.util.jit import array_at, kernel

MAX_STARTS = 48  # also the most points in a batch
BATCH_BYTES = 4 * 8 * MAX_STARTS
VALUE = 3


@kernel
def rows(batch: int) -> Any:
    return array_at(batch, (4, MAX_STARTS), np.float64)


@kernel
def point_at(batch: int, index: int) -> Vector:
    table = rows(batch)
    return table[0, index], table[1, index], table[2, index]


@kernel
def set_point(batch: int, index: int, point: Vector) -> None:
    table = rows(batch)
    table[0, index], table[1, index], table[2, index] = point


@kernel
def load_points(batch: int, first: int) -> Vector:
    return simd.load(batch, first), simd.load(batch, MAX_STARTS + first), simd.load(batch, 2 * MAX_STARTS + first)


@kernel
def store_points(batch: int, first: int, points: Vector) -> None:
    simd.store(batch, first, points[0])
    simd.store(batch, MAX_STARTS + first, points[1])
    simd.store(batch, 2 * MAX_STARTS + first, points[2])


@kernel
def load_values(batch: int, first: int) -> Simd:
    return simd.load(batch, VALUE * MAX_STARTS + first)


@kernel
def store_values(batch: int, first: int, values: Simd) -> None:
    simd.store(batch, VALUE * MAX_STARTS + first, values)
