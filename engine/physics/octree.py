"""A mesh's field, interpolated from its octree exactly as MuJoCo does it.

`geom` is a GEOM record and points are in its frame.
"""

from typing import Any

import numpy as np

from engine.physics import intrinsics, simd
from engine.physics.batches import BATCH_BYTES, CAPACITY, load_points, load_values, point_at, store_points, store_values
from engine.physics.simd import WIDTH, Simd, Vector
from engine.physics.tables import GRID
from engine.physics.vectors import absolute, choose, largest, over, positive_part, times, vector
from engine.util.jit import array_at, inlined, kernel
from engine.util.vectors import dot, minus, plus, scaled

INSET = 1e-6  # m: how far inside the root box a point beyond it is read
_PROBE = 1e-8  # m: the step of the finite difference
_BORDER = 1e-7  # half cells: this near a border, rounding decides the leaf
_NODE_BYTES, _CORNER_BYTES = 48, 64
_LEAVES_BYTES = 4 * CAPACITY


@kernel
def mesh_values(geom: Any, batch: int, count: int) -> None:
    """Set the batch's values."""
    inside, leaves = intrinsics.stack(BATCH_BYTES), intrinsics.stack(_LEAVES_BYTES)
    _locate(geom, batch, count, inside, leaves)
    for first in range(0, count, WIDTH):
        u, corners = _in_leaf(geom, inside, leaves, first)
        store_values(batch, first, simd.sqrt(load_values(inside, first)) + _interpolate(u, corners))


@kernel
def mesh_slopes(geom: Any, batch: int, count: int, slopes: int) -> None:
    """Fill `slopes` with values and MuJoCo's gradients: per leaf width in the root box, per metre outside it."""
    inside, leaves = intrinsics.stack(BATCH_BYTES), intrinsics.stack(_LEAVES_BYTES)
    probes = intrinsics.stack(BATCH_BYTES)
    _locate(geom, batch, count, inside, leaves)
    probed = 0
    for first in range(0, count, WIDTH):
        u, corners = _in_leaf(geom, inside, leaves, first)
        store_values(slopes, first, simd.sqrt(load_values(inside, first)) + _interpolate(u, corners))
        store_points(slopes, first, _differentiate(u, corners))
        if simd.bits(load_values(inside, first) > 0.0):
            x, y, z = load_points(batch, first)
            store_points(probes, probed, (x + _PROBE, y, z))
            store_points(probes, probed + WIDTH, (x, y + _PROBE, z))
            store_points(probes, probed + 2 * WIDTH, (x, y, z + _PROBE))
            probed += 3 * WIDTH
    mesh_values(geom, probes, probed)
    probed = 0
    for first in range(0, count, WIDTH):
        outside, value = load_values(inside, first) > 0.0, load_values(slopes, first)
        if simd.bits(outside):
            differences = (
                (load_values(probes, probed) - value) / _PROBE,
                (load_values(probes, probed + WIDTH) - value) / _PROBE,
                (load_values(probes, probed + 2 * WIDTH) - value) / _PROBE,
            )
            store_points(slopes, first, choose(outside, differences, load_points(slopes, first)))
            probed += 3 * WIDTH


@kernel
def first_child(geom: Any, node: int) -> int:
    """The index of a node's first child, which the other seven follow. Negative for a leaf."""
    return int(array_at(geom["children"] + 32 * node, 1, np.int32)[0])


@kernel
def node_box(geom: Any, node: int) -> tuple[Vector, Vector]:
    """A node's centre and half-sizes."""
    box = array_at(geom["nodes"] + _NODE_BYTES * node, 6, np.float64)
    return vector(box, 0), vector(box, 3)


@kernel
def _locate(geom: Any, batch: int, count: int, inside: int, leaves: int) -> None:
    """Fill `inside` with where the field is read and the squared distance to it, and `leaves` with int32 nodes."""
    centre, half = node_box(geom, 0)
    for first in range(0, count, WIDTH):
        p, squared_distance = _into_root(centre, half, load_points(batch, first))
        store_points(inside, first, p)
        store_values(inside, first, squared_distance)
    origin, scale = minus(centre, half), over((GRID, GRID, GRID), half)
    clear, filled = simd.ALL, 0
    for first in range(0, count, WIDTH):
        codes = _cell_code(times(minus(load_points(inside, first), origin), scale))
        simd.store_ints(leaves, first, codes)
        clear &= simd.bits(codes >= 0.0)
        filled += WIDTH
    found, grid = array_at(leaves, filled, np.int32), array_at(geom["grid"], GRID**3, np.int32)
    if clear == simd.ALL:
        for index in range(filled):
            found[index] = _look_up(grid, found[index])
    else:
        for index in range(filled):
            found[index] = _look_up(grid, found[index]) if found[index] >= 0 else _walk(geom, point_at(inside, index))


@inlined
def _into_root(centre: Vector, half: Vector, p: Vector) -> tuple[Vector, Simd]:
    offset = minus(p, centre)
    excess = minus(absolute(offset), half)
    outside = largest(excess) > 0.0
    inside = (
        _inset(p[0], offset[0], excess[0], outside),
        _inset(p[1], offset[1], excess[1], outside),
        _inset(p[2], offset[2], excess[2], outside),
    )
    beyond = positive_part(excess)
    return inside, dot(beyond, beyond)


@kernel
def _inset(coordinate: Simd, offset: Simd, excess: Simd, outside: Simd) -> Simd:
    return simd.where(outside & (excess >= 0.0), coordinate - simd.copysign(excess + INSET, offset), coordinate)


@inlined
def _cell_code(place: Vector) -> Simd:
    """8 × cell + octant, for a place given in half cells; −1 if that is in doubt, as for NaN."""
    fine = _floor(place)
    cell = _floor(scaled(fine, 0.5))
    code = dot(cell, (8.0, 8.0 * GRID, 8.0 * GRID**2)) + dot(minus(fine, plus(cell, cell)), (1.0, 2.0, 4.0))
    off_centre = largest(absolute(minus(place, plus(fine, (0.5, 0.5, 0.5)))))
    return simd.where((off_centre < 0.5 - _BORDER) & (code < 8.0 * GRID**3), code, -1.0)


@kernel
def _floor(a: Vector) -> Vector:
    return simd.floor(a[0]), simd.floor(a[1]), simd.floor(a[2])


@kernel
def _look_up(grid: Any, code: int) -> int:
    entry = grid[np.uint32(code) >> np.uint32(3)]
    return int((entry >> 3) + (entry & code & 7))


@inlined
def _in_leaf(geom: Any, inside: int, leaves: int, first: int) -> tuple[Vector, Any]:
    """Each point's place in its leaf, 0 to 1 on each axis, and the values at that leaf's corners."""
    # This reads two doubles past each node. After the last node comes more of the model's buffer.
    box = simd.columns(geom["nodes"], _NODE_BYTES, leaves + 4 * first)
    corners = simd.columns(geom["corners"], _CORNER_BYTES, leaves + 4 * first)
    return _place_in(box[:3], box[3:6], load_points(inside, first)), corners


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


@inlined
def _interpolate(u: Vector, c: Any) -> Simd:
    x, y, z = u
    w0, w1, w2, w3 = _face_weights(x, y)
    below = 1.0 - z
    total = 0.0 + w0 * below * c[0] + w1 * below * c[1] + w2 * below * c[2] + w3 * below * c[3]
    return total + w0 * z * c[4] + w1 * z * c[5] + w2 * z * c[6] + w3 * z * c[7]


@inlined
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
def _face_weights(s: Simd, t: Simd) -> tuple[Simd, Simd, Simd, Simd]:
    return (1.0 - s) * (1.0 - t), s * (1.0 - t), (1.0 - s) * t, s * t
