"""A mesh's field, interpolated from its octree exactly as MuJoCo does it, eight points at a time.

`geom` is a GEOM record and points are in its frame.
"""

from typing import Any

import numpy as np
from numba.cpython.unsafe.tuple import tuple_setitem

from engine.jit import array_at, kernel
from engine.physics import lanes
from engine.physics.lanes import Lanes, Vector
from engine.physics.tables import CELLS
from engine.physics.vectors import absolute, choose, minus, norm, over, plus, positive_part, vector

INSET = 1e-6  # m: how far inside the root box a point beyond it is read
_PROBE = 1e-8  # m: the step of the finite difference
_BORDER = 1e-7  # cells: this near a border, rounding decides the leaf
_NODE_BYTES, _CORNER_BYTES = 48, 64


@kernel
def mesh_value(geom: Any, p: Vector) -> Lanes:
    inside, distance = _into_root(geom, p)
    u, corners = _in_leaf(geom, inside)
    return distance + _interpolate(u, corners)


@kernel
def mesh_slope(geom: Any, p: Vector) -> tuple[Lanes, Vector]:
    """The value and MuJoCo's gradient: per leaf width inside the root box, and per metre outside it."""
    inside, distance = _into_root(geom, p)
    u, corners = _in_leaf(geom, inside)
    value, gradient = distance + _interpolate(u, corners), _differentiate(u, corners)
    if not lanes.bits(distance > 0.0):
        return value, gradient
    x, y, z = p
    differences = (
        (mesh_value(geom, (x + _PROBE, y, z)) - value) / _PROBE,
        (mesh_value(geom, (x, y + _PROBE, z)) - value) / _PROBE,
        (mesh_value(geom, (x, y, z + _PROBE)) - value) / _PROBE,
    )
    return value, choose(distance > 0.0, differences, gradient)


@kernel
def first_child(geom: Any, node: int) -> int:
    """Negative for a leaf. The other seven follow it."""
    return int(array_at(geom["children"] + 32 * node, 1, np.int32)[0])


@kernel
def node_box(geom: Any, node: int) -> tuple[Vector, Vector]:
    """Centre and half-sizes."""
    box = array_at(geom["nodes"] + _NODE_BYTES * node, 6, np.float64)
    return vector(box, 0), vector(box, 3)


@kernel
def _into_root(geom: Any, p: Vector) -> tuple[Vector, Lanes]:
    """Where the field is read, and the distance from the root box."""
    centre, half = node_box(geom, 0)
    offset = minus(p, centre)
    excess = minus(absolute(offset), half)
    outside = (excess[0] > 0.0) | (excess[1] > 0.0) | (excess[2] > 0.0)
    inside = (
        _inset(p[0], offset[0], excess[0], outside),
        _inset(p[1], offset[1], excess[1], outside),
        _inset(p[2], offset[2], excess[2], outside),
    )
    return inside, norm(positive_part(excess))


@kernel
def _inset(coordinate: Lanes, offset: Lanes, excess: Lanes, outside: Lanes) -> Lanes:
    shift = excess + INSET
    return lanes.where(outside & (excess >= 0.0), coordinate - lanes.where(offset > 0.0, shift, -shift), coordinate)


@kernel
def _in_leaf(geom: Any, p: Vector) -> tuple[Vector, Any]:
    """Each point's place in its leaf, 0 to 1 on each axis, and the values at that leaf's corners."""
    x, x_clear = _cell(geom, p[0], 0)
    y, y_clear = _cell(geom, p[1], 1)
    z, z_clear = _cell(geom, p[2], 2)
    clear = x_clear & y_clear & z_clear
    leaves = lanes.look_up(geom["grid"], lanes.where(clear, (z * float(CELLS) + y) * float(CELLS) + x, 0.0))
    if lanes.bits(clear) != lanes.ALL:
        leaves = _walk_unclear(geom, p, leaves, lanes.bits(clear))
    # This reads two doubles past each node. After the last node comes more of the model's buffer.
    box = lanes.columns(geom["nodes"], leaves, _NODE_BYTES)
    return _place_in(box[:3], box[3:6], p), lanes.columns(geom["corners"], leaves, _CORNER_BYTES)


@kernel
def _cell(geom: Any, coordinate: Lanes, axis: int) -> tuple[Lanes, Lanes]:
    """The grid cell along one axis, and whether it is beyond doubt. It never is for NaN."""
    place = (coordinate - geom["grid_origin"][axis]) * geom["grid_scale"][axis]
    cell = lanes.smaller(lanes.larger(lanes.floor(place), 0.0), CELLS - 1.0)
    return cell, abs(place - cell - 0.5) < 0.5 - _BORDER


@kernel
def _walk_unclear(geom: Any, p: Vector, leaves: Any, clear: int) -> Any:
    unclear = lanes.ALL - clear
    while unclear:
        lane = lanes.lowest_bit(unclear)
        unclear &= unclear - 1
        point = lanes.pick(p[0], lane), lanes.pick(p[1], lane), lanes.pick(p[2], lane)
        leaves = tuple_setitem(leaves, lane, _walk(geom, point))
    return leaves


@kernel
def _walk(geom: Any, point: Vector) -> int:
    node = 0
    while first_child(geom, node) >= 0:
        centre, half = node_box(geom, node)
        x, y, z = _place_in(centre, half, point)
        node = first_child(geom, node) + 7 - (x < 0.5) - 2 * (y < 0.5) - 4 * (z < 0.5)
    return node


@kernel
def _place_in(centre: Vector, half: Vector, p: Vector) -> Vector:
    low = minus(centre, half)
    return over(minus(p, low), minus(plus(centre, half), low))


@kernel
def _interpolate(u: Vector, c: Any) -> Lanes:
    x, y, z = u
    w0, w1, w2, w3 = _face_weights(x, y)
    below = 1.0 - z
    total = 0.0 + w0 * below * c[0] + w1 * below * c[1] + w2 * below * c[2] + w3 * below * c[3]
    return total + w0 * z * c[4] + w1 * z * c[5] + w2 * z * c[6] + w3 * z * c[7]


@kernel
def _differentiate(u: Vector, c: Any) -> Vector:
    x, y, z = u
    a0, a1, a2, a3 = _face_weights(y, z)
    b0, b1, b2, b3 = _face_weights(x, z)
    d0, d1, d2, d3 = _face_weights(x, y)
    return (
        0.0 - a0 * c[0] + a0 * c[1] - a1 * c[2] + a1 * c[3] - a2 * c[4] + a2 * c[5] - a3 * c[6] + a3 * c[7],
        0.0 - b0 * c[0] - b1 * c[1] + b0 * c[2] + b1 * c[3] - b2 * c[4] - b3 * c[5] + b2 * c[6] + b3 * c[7],
        0.0 - d0 * c[0] - d1 * c[1] - d2 * c[2] - d3 * c[3] + d0 * c[4] + d1 * c[5] + d2 * c[6] + d3 * c[7],
    )


@kernel
def _face_weights(s: Lanes, t: Lanes) -> tuple[Lanes, Lanes, Lanes, Lanes]:
    return (1.0 - s) * (1.0 - t), s * (1.0 - t), (1.0 - s) * t, s * t
