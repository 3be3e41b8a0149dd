"""A lower bound on the distance between two geoms' solids, which are where their fields are at most zero.

A contact is a point in both solids, so a positive bound proves that there is none. Every bound is a gap along some
direction: a poor direction makes it weaker and never wrong.
"""

import math
from typing import Any

import numpy as np

from engine.physics import intrinsics, simd
from engine.physics.objectives import Pair
from engine.physics.octree import family_of, first_child, node_box
from engine.physics.primitives import BOX, SDF, primitive_gradient, primitive_reach
from engine.physics.simd import Simd, Vector
from engine.physics.tables import FAMILY, INSET, ROUNDING
from engine.physics.vectors import (
    Pose,
    absolute,
    box_corners,
    inverse,
    largest,
    moved,
    positive_part,
    transposed,
    unit,
    vector,
)
from engine.util.jit import array_at, inlined, kernel
from engine.util.vectors import dot, minus, plus, rotated, scaled

Convex = tuple[int, Vector, Pose]  # a primitive's type and size, and the pose from the mesh's frame to its own

MAX_VISITS = 4000

_SLACK = 4 * INSET  # m: covers the inset of points beyond the root box, and all rounding
_FINE_ENOUGH = 1.0  # a gap of this many times a node's size would not grow much by splitting the node
_SETTLE_FOR = 0.7  # of the smallest gap found: proving all of it would take many more visits
_TASK = np.dtype([("gap", np.float64), ("node", np.int64), ("other_node", np.int64)])
_MAX_TASKS = 128  # seven siblings wait at each of two trees' six levels
_TASKS_BYTES = _MAX_TASKS * _TASK.itemsize


@kernel
def clearance(pair: Pair) -> tuple[float, int]:
    """The clearance in metres, or 0 if the solids may touch, and the number of nodes visited to find it."""
    mesh, other, pose = pair
    tasks = array_at(intrinsics.stack(_TASKS_BYTES), _MAX_TASKS, _TASK)
    tasks[0]["gap"], tasks[0]["node"], tasks[0]["other_node"] = -math.inf, 0, 0
    waiting, visits, proven, back = 1, 0, 1.0, inverse(pose)
    while waiting:
        waiting -= 1
        gap, node, other_node = tasks[waiting]["gap"], tasks[waiting]["node"], tasks[waiting]["other_node"]
        if gap >= proven:
            continue
        visits += 1
        size, other_size = _size(mesh, node), _size(other, other_node)
        split_other = other_size > size
        if max(size, other_size) == 0:
            gap = max(gap, _leaf_gap(mesh, node, _as_convex(other, other_node, pose)))
        if gap > _FINE_ENOUGH * max(size, other_size):
            proven = min(proven, _SETTLE_FOR * gap)
            continue
        if max(size, other_size) == 0 or visits > MAX_VISITS:
            return 0.0, visits

        if split_other:
            tree, first, convex = other, first_child(other, other_node), _as_convex(mesh, node, back)
        else:
            tree, first, convex = mesh, first_child(mesh, node), _as_convex(other, other_node, pose)
        gaps = _child_gaps(tree, first, convex)
        # The nearest goes on top: it is the likeliest to end the search or to lower what is left to prove.
        near = simd.bits(gaps < proven)
        nearest = near & simd.bits(gaps <= simd.least(gaps))
        for group in (near - nearest, nearest):
            while group:
                index = simd.lowest_bit(group)
                group &= group - 1
                task = tasks[waiting]
                task["gap"] = simd.pick(gaps, index)
                task["node"], task["other_node"] = (node, first + index) if split_other else (first + index, other_node)
                waiting += 1
    return proven, visits


@kernel
def _size(geom: Any, node: int) -> float:
    """The size of a node's solid, or 0 for what cannot be split."""
    if geom["kind"] != SDF or first_child(geom, node) < 0:
        return 0.0
    x, y, z = _solid_box(geom, node)[1]
    return float(max(x, y, z, geom["step"]))


@kernel
def _solid_box(geom: Any, node: int) -> tuple[Vector, Vector]:
    """The centre and half-sizes of the box round a node's solid."""
    family, element = family_of(geom, node)
    box = array_at(family, 1, FAMILY)[0]["box"]
    low = float(box[0, element]), float(box[1, element]), float(box[2, element])
    high = float(box[3, element]), float(box[4, element]), float(box[5, element])
    return scaled(plus(high, low), geom["step"] / 2), scaled(minus(high, low), geom["step"] / 2)


@kernel
def _as_convex(geom: Any, node: int, pose: Pose) -> Convex:
    if geom["kind"] != SDF:
        return geom["kind"], vector(geom["size"], 0), pose
    centre, half = _solid_box(geom, node)
    return BOX, half, (pose[0], minus(pose[1], centre))


@inlined
def _planes(convex: Convex, p: Vector) -> tuple[Vector, Simd]:
    """For each point, a plane that has the convex solid behind it: the normal, and the point's height above it."""
    kind, size, pose = convex
    there = moved(pose, p)
    normal = unit(_away_from_box(size, there) if kind == BOX else primitive_gradient(kind, size, there))
    height = dot(normal, there) - primitive_reach(kind, size, normal) - _SLACK
    return rotated(transposed(pose[0]), normal), height


@inlined
def _away_from_box(half: Vector, p: Vector) -> Vector:
    """Away from the nearest point of a box's surface, or out through it. Much quicker than the field's gradient."""
    excess = minus(absolute(p), half)
    level = simd.smaller(largest(excess) - _SLACK, 0.0)
    x, y, z = positive_part(minus(excess, (level, level, level)))
    return simd.copysign(x, p[0]), simd.copysign(y, p[1]), simd.copysign(z, p[2])


@inlined
def _child_gaps(geom: Any, first: int, convex: Convex) -> Simd:
    family = family_of(geom, first)[0]
    low = simd.load_shorts(family, 0), simd.load_shorts(family, 8), simd.load_shorts(family, 16)
    high = simd.load_shorts(family, 24), simd.load_shorts(family, 32), simd.load_shorts(family, 40)
    normal, height = _planes(convex, scaled(plus(high, low), geom["step"] / 2))
    gaps = height - dot(absolute(normal), scaled(minus(high, low), geom["step"] / 2))
    return simd.where(low[0] > high[0], math.inf, simd.larger(gaps, -math.inf))


@kernel
def _leaf_gap(geom: Any, leaf: int, convex: Convex) -> float:
    """A lower bound on a leaf's gap that is tighter than its box, which a slanted surface fills badly.

    A point in the leaf is a weighted mean of the corners, and its field is the same mean of theirs. So the solid lies
    in the hull of the solid corners and of the zeros on the straight lines from those to the other corners.
    """
    middle = _solid_box(geom, leaf)[0]
    normals, heights = _planes(convex, (simd.spread(middle[0]), simd.spread(middle[1]), simd.spread(middle[2])))
    normal = simd.pick(normals[0], 0), simd.pick(normals[1], 0), simd.pick(normals[2], 0)
    centre, half = node_box(geom, leaf)
    values = simd.load(geom["corners"], 8 * leaf) - ROUNDING
    heights = heights + dot(normal, minus(box_corners(centre, half), middle)) + _leak(geom, leaf, normal) * values
    lowest = simd.where(values > 0.0, math.inf, heights)
    solid = simd.bits(values <= 0.0)
    while solid:
        corner = simd.lowest_bit(solid)
        solid &= solid - 1
        value, height = simd.pick(values, corner), simd.pick(heights, corner)
        zeros = height + (heights - height) * (value / (value - values))
        lowest = simd.smaller(simd.where(values > 0.0, zeros, math.inf), lowest)
    return float(simd.least(simd.larger(lowest, -math.inf)))


@kernel
def _leak(geom: Any, leaf: int, normal: Vector) -> float:
    """How far a leaf's solid can reach past the root box along −normal, for each metre of the field's depth."""
    (centre, half), (root_centre, root_half) = node_box(geom, leaf), node_box(geom, 0)
    total = 0.0
    for axis in range(3):
        offset = (centre[axis] - root_centre[axis]) * (-1.0 if normal[axis] > 0 else 1.0)
        if offset + half[axis] > root_half[axis] - _SLACK:
            total += normal[axis] * normal[axis]
    return math.sqrt(total)
