"""Two geoms' fields combined, over a batch of points in the mesh's frame.

The objective is the larger of the two fields if `deepest`, or else one that is least where they overlap most.
"""

from typing import Any

from engine.physics import intrinsics, simd
from engine.physics.batches import BATCH_BYTES, load_points, load_values, store_points, store_values
from engine.physics.octree import mesh_slopes, mesh_values
from engine.physics.primitives import SDF, primitive_gradient, primitive_value
from engine.physics.simd import WIDTH, Simd
from engine.physics.vectors import Pose, choose, moved, transposed, unit, vector
from engine.util.jit import kernel
from engine.util.vectors import minus, plus, rotated, scaled

Pair = tuple[Any, Any, Pose]  # the GEOM records of a mesh and another geom, and the pose from its frame to the other's


@kernel
def objective_values(pair: Pair, batch: int, count: int, deepest: bool) -> None:
    """Set the batch's values."""
    mesh, other, pose = pair
    mesh_values(mesh, batch, count)
    kind, size = other["kind"], vector(other["size"], 0)
    if kind != SDF:
        for first in range(0, count, WIDTH):
            b = primitive_value(kind, size, moved(pose, load_points(batch, first)))
            store_values(batch, first, _combined(load_values(batch, first), b, deepest))
        return
    there = intrinsics.stack(BATCH_BYTES)
    _move(pose, batch, count, there)
    mesh_values(other, there, count)
    for first in range(0, count, WIDTH):
        store_values(batch, first, _combined(load_values(batch, first), load_values(there, first), deepest))


@kernel
def objective_slopes(pair: Pair, batch: int, count: int, deepest: bool, slopes: int) -> None:
    """Fill `slopes` with the gradients and values."""
    others = intrinsics.stack(BATCH_BYTES)
    _both_slopes(pair, batch, count, slopes, others)
    for first in range(0, count, WIDTH):
        a, a_gradient = load_values(slopes, first), load_points(slopes, first)
        b, b_gradient = load_values(others, first), load_points(others, first)
        gradient = choose(a > b, a_gradient, b_gradient)
        if not deepest:
            sign = simd.where(simd.larger(a, b) > 0.0, 1.0, -1.0)
            gradient = plus(plus(a_gradient, b_gradient), scaled(gradient, sign))
        store_points(slopes, first, gradient)
        store_values(slopes, first, _combined(a, b, deepest))


@kernel
def midsurface_normals(pair: Pair, batch: int, count: int, normals: int) -> None:
    """Fill `normals` with unit vectors from the other geom towards the mesh."""
    others = intrinsics.stack(BATCH_BYTES)
    _both_slopes(pair, batch, count, normals, others)
    for first in range(0, count, WIDTH):
        outwards = unit(minus(unit(load_points(normals, first)), unit(load_points(others, first))))
        store_points(normals, first, scaled(unit(outwards), -1.0))


@kernel
def _combined(a: Simd, b: Simd, deepest: bool) -> Simd:
    larger = simd.where(b <= a, a, b)
    return larger if deepest else a + b + abs(larger)


@kernel
def _move(pose: Pose, batch: int, count: int, there: int) -> None:
    for first in range(0, count, WIDTH):
        store_points(there, first, moved(pose, load_points(batch, first)))


@kernel
def _both_slopes(pair: Pair, batch: int, count: int, slopes: int, others: int) -> None:
    mesh, other, pose = pair
    there = intrinsics.stack(BATCH_BYTES)
    mesh_slopes(mesh, batch, count, slopes)
    _move(pose, batch, count, there)
    kind, size = other["kind"], vector(other["size"], 0)
    if kind == SDF:
        mesh_slopes(other, there, count, others)
    for first in range(0, count, WIDTH):
        if kind != SDF:
            store_values(others, first, primitive_value(kind, size, load_points(there, first)))
            store_points(others, first, primitive_gradient(kind, size, load_points(there, first)))
        store_points(others, first, rotated(transposed(pose[0]), load_points(others, first)))
