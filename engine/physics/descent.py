"""MuJoCo's search for contacts: gradient descents on two fields combined, from many starts.

A pair is (mesh, other, pose): two GEOM records and the pose that takes the mesh's frame to the other's. Points are in
the mesh's frame. Gradients are taken for eight starts at once, and a line search tries eight step lengths at once.
"""

from typing import Any

import numpy as np

from engine.jit import array_at, kernel
from engine.physics import lanes, machine
from engine.physics.lanes import Lanes, Vector
from engine.physics.octree import mesh_slope, mesh_value
from engine.physics.primitives import SDF, primitive_gradient, primitive_value
from engine.physics.vectors import Pose, choose, dot, minus, moved, plus, rotated, scaled, transposed, unit, vector

Pair = tuple[Any, Any, Pose]

MAX_STARTS = 48
# A table of starts has a row of MAX_STARTS doubles for each of these, and for the y and z of the vectors.
POINT, LEVEL, SLOPE, START, ROWS = 0, 3, 4, 7, 8
TABLE_BYTES = 8 * ROWS * MAX_STARTS

_HUGE = 1e10
_SUFFICIENT_DECREASE = -0.1
_LAST_TRIAL = 14
_STEP_LENGTHS = 0.5 ** np.minimum(np.arange(2 * lanes.WIDTH), _LAST_TRIAL)


@kernel
def descend(pair: Pair, table: int, count: int, iterations: int, deepest: bool) -> None:
    """Move each POINT of the table downhill and leave the objective there in LEVEL.

    The objective is the larger of the two fields if `deepest`, or else one that is least where they overlap most.
    """
    moving = machine.stack(TABLE_BYTES)
    ends, rows = array_at(table, (ROWS, MAX_STARTS), np.float64), array_at(moving, (ROWS, MAX_STARTS), np.float64)
    for start in range(MAX_STARTS):
        rows[0, start], rows[1, start], rows[2, start] = ends[0, start], ends[1, start], ends[2, start]
        rows[START, start] = start
    for _ in range(iterations):
        for first in range(0, count, lanes.WIDTH):
            level, slope = _slope(pair, load_vectors(moving, POINT, first), deepest)
            lanes.store(moving, LEVEL * MAX_STARTS + first, level)
            store_vectors(moving, SLOPE, first, slope)
        kept = 0
        for column in range(count):
            start, before = int(rows[START, column]), rows[LEVEL, column]
            slope = rows[SLOPE, column], rows[SLOPE + 1, column], rows[SLOPE + 2, column]
            if not (abs(slope[0]) <= _HUGE and abs(slope[1]) <= _HUGE and abs(slope[2]) <= _HUGE):
                ends[LEVEL, start] = _HUGE
                continue
            point = rows[0, column], rows[1, column], rows[2, column]
            point, level_after = _line_search(pair, point, slope, before, deepest)
            ends[0, start], ends[1, start], ends[2, start] = point
            rows[0, kept], rows[1, kept], rows[2, kept] = point
            ends[LEVEL, start], rows[START, kept] = level_after, start
            kept += not level_after > before
        count = kept


@kernel
def midsurface_normal(pair: Pair, p: Vector) -> Vector:
    """Points from the mesh to the other geom."""
    _, mesh_gradient, _, other_gradient = _both_slopes(pair, p)
    return unit(unit(minus(unit(mesh_gradient), unit(other_gradient))))


@kernel
def load_vectors(table: int, row: int, first: int) -> Vector:
    index = row * MAX_STARTS + first
    return lanes.load(table, index), lanes.load(table, index + MAX_STARTS), lanes.load(table, index + 2 * MAX_STARTS)


@kernel
def store_vectors(table: int, row: int, first: int, values: Vector) -> None:
    for axis in range(3):
        lanes.store(table, (row + axis) * MAX_STARTS + first, values[axis])


@kernel
def _line_search(pair: Pair, point: Vector, slope: Vector, level: float, deepest: bool) -> tuple[Vector, float]:
    """Halve the step until the objective falls enough. The last trial is taken in any case."""
    mesh, other, pose = pair
    decrease = dot(slope, slope) * _SUFFICIENT_DECREASE
    first = 0
    while True:
        lengths = lanes.load(_STEP_LENGTHS.ctypes.data, first)
        trials = minus(point, scaled(slope, lengths))
        levels = _objective(mesh_value(mesh, trials), _value(other, moved(pose, trials)), deepest)
        accepted = lanes.ALL - lanes.bits(levels - level > decrease * lengths)
        if accepted or first:
            lane = lanes.lowest_bit(accepted | 1 << (lanes.WIDTH - 1))
            return minus(point, scaled(slope, _STEP_LENGTHS[first + lane])), lanes.pick(levels, lane)
        first = lanes.WIDTH


@kernel
def _objective(a: Lanes, b: Lanes, deepest: bool) -> Lanes:
    larger = lanes.where(b <= a, a, b)
    return larger if deepest else a + b + abs(larger)


@kernel
def _slope(pair: Pair, p: Vector, deepest: bool) -> tuple[Lanes, Vector]:
    a, a_gradient, b, b_gradient = _both_slopes(pair, p)
    gradient = choose(a > b, a_gradient, b_gradient)
    if not deepest:
        sign = lanes.where(lanes.larger(a, b) > 0.0, 1.0, -1.0)
        gradient = plus(plus(a_gradient, b_gradient), scaled(gradient, sign))
    return _objective(a, b, deepest), gradient


@kernel
def _value(geom: Any, p: Vector) -> Lanes:
    if geom["kind"] == SDF:
        return mesh_value(geom, p)
    return primitive_value(geom["kind"], vector(geom["size"], 0), p)


@kernel
def _both_slopes(pair: Pair, p: Vector) -> tuple[Lanes, Vector, Lanes, Vector]:
    mesh, other, pose = pair
    a, a_gradient = mesh_slope(mesh, p)
    there = moved(pose, p)
    if other["kind"] == SDF:
        b, b_gradient = mesh_slope(other, there)
    else:
        size = vector(other["size"], 0)
        b, b_gradient = primitive_value(other["kind"], size, there), primitive_gradient(other["kind"], size, there)
    return a, a_gradient, b, rotated(transposed(pose[0]), b_gradient)
