"""Convex solids: a core, centred in its own frame, swollen by a radius.

A sphere is a box with no sides and a capsule one with a single side. A triangle lies in its XY plane, wound
about +Z, with corners (-half x, -half y), (half x, -half y) and (apex, half y). A mesh stands in as its box.
"""

from math import copysign, sqrt
from typing import NamedTuple

from engine.observation.proximity.vectors import Axes, Vector, clamp, into, out_of, read, write
from engine.util.arrays import Floats
from engine.util.jit import kernel
from engine.util.vectors import dot, minus, plus, scaled

BOX, CYLINDER, ELLIPSOID, TRIANGLE = 0.0, 1.0, 2.0, 3.0
# Columns of a table of solids. In a tree, a node's two children are LINK and LINK + 1 rows on; a leaf has 0.
KIND, CENTRE, AXES, HALF, RADIUS, APEX, LINK, WIDTH = 0, 1, 4, 13, 16, 17, 18, 19
_NEWTON_STEPS = 4


class Solid(NamedTuple):
    kind: float
    centre: Vector
    axes: Axes
    half: Vector
    radius: float
    apex: float


@kernel
def load(table: Floats, row: int) -> Solid:
    axes = read(table, row, AXES), read(table, row, AXES + 3), read(table, row, AXES + 6)
    centre, half = read(table, row, CENTRE), read(table, row, HALF)
    return Solid(table[row, KIND], centre, axes, half, table[row, RADIUS], table[row, APEX])


@kernel
def store_pose(table: Floats, row: int, centre: Vector, axes: Axes) -> None:
    write(table, row, CENTRE, centre)
    write(table, row, AXES, axes[0])
    write(table, row, AXES + 3, axes[1])
    write(table, row, AXES + 6, axes[2])


@kernel
def to_local(frame: Solid, point: Vector) -> Vector:
    return into(frame.axes, minus(point, frame.centre))


@kernel
def to_parent(frame: Solid, point: Vector) -> Vector:
    return plus(frame.centre, out_of(frame.axes, point))


@kernel
def seen_from(frame: Solid, solid: Solid) -> Solid:
    """`solid` in the frame of another that has the same parent."""
    x, y, z = solid.axes
    axes = into(frame.axes, x), into(frame.axes, y), into(frame.axes, z)
    return Solid(solid.kind, to_local(frame, solid.centre), axes, solid.half, solid.radius, solid.apex)


@kernel
def carried_by(frame: Solid, solid: Solid) -> Solid:
    """`solid`, given in `frame`, in that frame's parent."""
    x, y, z = solid.axes
    axes = out_of(frame.axes, x), out_of(frame.axes, y), out_of(frame.axes, z)
    return Solid(solid.kind, to_parent(frame, solid.centre), axes, solid.half, solid.radius, solid.apex)


@kernel
def support(kind: float, half: Vector, apex: float, way: Vector) -> Vector:
    """The point of a core that is farthest along `way`, in the core's own frame."""
    x, y, z = copysign(half[0], way[0]), copysign(half[1], way[1]), copysign(half[2], way[2])
    if kind == CYLINDER:
        length = sqrt(way[0] * way[0] + way[1] * way[1])
        factor = half[0] / length if length > 0.0 else 0.0
        return way[0] * factor, way[1] * factor, z
    if kind == TRIANGLE:
        if (apex - x) * way[0] + 2.0 * half[1] * way[1] > 0.0:
            return apex, half[1], 0.0
        return x, -half[1], 0.0
    if kind == ELLIPSOID:
        stretched = half[0] * way[0], half[1] * way[1], half[2] * way[2]
        length = sqrt(dot(stretched, stretched))
        x, y, z = scaled(stretched, 1.0 / length if length > 0.0 else 0.0)
        return half[0] * x, half[1] * y, half[2] * z
    return x, y, z


@kernel
def near_point(kind: float, half: Vector, point: Vector) -> Vector:
    """A point of a core close to `point`, in the core's own frame; the closest, for a box or cylinder.

    A triangle answers for the rectangle around it.
    """
    if kind == ELLIPSOID:
        return _near_ellipsoid(half, point)
    x, y, z = clamp(point, half)
    if kind == CYLINDER:
        factor = half[0] / max(sqrt(point[0] * point[0] + point[1] * point[1]), half[0])
        return point[0] * factor, point[1] * factor, z
    return x, y, z


@kernel
def _near_ellipsoid(half: Vector, point: Vector) -> Vector:
    """Newton's method on the Lagrange multiplier, which it approaches from below."""
    multiplier, length, unit = 0.0, 1.0, point
    for _ in range(_NEWTON_STEPS):
        x = 1.0 / (half[0] * half[0] + multiplier)
        y = 1.0 / (half[1] * half[1] + multiplier)
        z = 1.0 / (half[2] * half[2] + multiplier)
        unit = half[0] * point[0] * x, half[1] * point[1] * y, half[2] * point[2] * z
        length = max(sqrt(dot(unit, unit)), 1.0)
        if length == 1.0:
            break
        multiplier += (length - 1.0) * length * length / dot(unit, (unit[0] * x, unit[1] * y, unit[2] * z))
    return half[0] * unit[0] / length, half[1] * unit[1] / length, half[2] * unit[2] / length
