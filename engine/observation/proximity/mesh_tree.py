"""A mesh as a tree of tight boxes with one triangle in each leaf."""

from hashlib import sha256
from threading import Lock
from typing import NamedTuple

import numpy as np
from cachetools import LRUCache, cached
from numpy.typing import NDArray

from engine.observation.proximity.solids import APEX, AXES, CENTRE, HALF, KIND, TRIANGLE, WIDTH
from engine.observation.proximity.trees import grow_tree
from engine.util.arrays import Floats, Ints
from engine.util.connected_components import lowest_connected

_MAX_CACHE_BYTES = 64 * 2**20


class MeshTree(NamedTuple):
    nodes: Floats  # A table of solids in the geom's frame.
    seeds: Floats  # One vertex of each shell.


def _content(vertices: NDArray[np.float32], faces: NDArray[np.int32]) -> tuple[bytes, bytes]:
    return sha256(vertices.tobytes()).digest(), sha256(faces.tobytes()).digest()


@cached(LRUCache(_MAX_CACHE_BYTES, getsizeof=lambda tree: tree.nodes.nbytes), key=_content, lock=Lock())
def mesh_tree(vertices: NDArray[np.float32], faces: NDArray[np.int32]) -> MeshTree:
    # Faces that each list their own corners would otherwise count as a shell each.
    points, merged = np.unique(vertices.astype(np.float64), axis=0, return_inverse=True)
    faces = merged.ravel().astype(np.int32)[faces]
    corners = _longest_side_first(points[faces])
    leaves = _triangles(corners)
    areas = leaves[:, HALF] * leaves[:, HALF + 1] + np.finfo(np.float32).tiny
    middles = corners.mean(axis=1)
    offsets = corners - middles[:, None]
    moments = offsets.mT @ offsets / 12 + middles[:, :, None] * middles[:, None]
    # A rectangle's longest side is its diagonal, so boxes follow another side.
    side_axes = _frames(np.roll(corners, -1, axis=1))

    def fit(items: Ints, starts: Ints, sizes: Ints) -> tuple[Floats, Floats]:
        """The smaller of two boxes: along the surface's principal axes, or along its largest triangle."""
        weights = areas[items] / np.repeat(np.add.reduceat(areas[items], starts), sizes)
        mean = np.add.reduceat(middles[items] * weights[:, None], starts)
        spread = np.add.reduceat(moments[items] * weights[:, None, None], starts) - mean[:, :, None] * mean[:, None]
        is_largest = weights == np.repeat(np.maximum.reduceat(weights, starts), sizes)
        largest = np.maximum.reduceat(items * is_largest, starts)
        principal, principal_places = _boxes(corners[items], np.linalg.eigh(spread)[1].mT, starts, sizes)
        flush, flush_places = _boxes(corners[items], side_axes[largest], starts, sizes)
        is_flush = (_surface(flush) <= _surface(principal))[:, None]
        places = np.where(np.repeat(is_flush, sizes, axis=0), flush_places, principal_places)
        return np.where(is_flush, flush, principal), places

    return MeshTree(grow_tree(leaves, fit)[0], points[_shell_vertices(faces, len(points))])


def _longest_side_first(corners: Floats) -> Floats:
    longest = np.square(np.roll(corners, -1, axis=1) - corners).sum(axis=2).argmax(axis=1)
    return np.take_along_axis(corners, ((longest[:, None] + np.arange(3)) % 3)[:, :, None], axis=1)


def _frames(corners: Floats) -> Floats:
    """Rows X along each triangle's first side and Z along its normal; square even for one with no area."""
    sides = (corners[:, 1:] - corners[:, :1]).mT
    q, r = np.linalg.qr(sides)
    x, y = (q * np.copysign(1.0, np.diagonal(r, axis1=1, axis2=2))[:, None]).transpose(2, 0, 1)
    return np.stack([x, y, np.cross(x, y)], axis=1)


def _triangles(corners: Floats) -> Floats:
    axes, each = _frames(corners), np.arange(len(corners))
    rows, places = _boxes(corners, axes, each, np.ones_like(each))
    rows[:, KIND] = TRIANGLE
    rows[:, APEX] = (corners[:, 2] * axes[:, 0]).sum(axis=1) - places[:, 0]
    return rows


def _boxes(corners: Floats, axes: Floats, starts: Ints, sizes: Ints) -> tuple[Floats, Floats]:
    """The box with the given axes around each run of triangles, and each triangle's middle along those axes."""
    a, b, c = (corners @ np.repeat(axes.mT, sizes, axis=0)).transpose(1, 0, 2)
    lows, highs = np.minimum(np.minimum(a, b), c), np.maximum(np.maximum(a, b), c)
    low, high = np.minimum.reduceat(lows, starts), np.maximum.reduceat(highs, starts)
    rows = np.zeros((len(starts), WIDTH))
    rows[:, CENTRE : CENTRE + 3] = ((low + high)[:, :, None] / 2 * axes).sum(axis=1)
    rows[:, AXES : AXES + 9] = axes.reshape(-1, 9)
    rows[:, HALF : HALF + 3] = (high - low) / 2
    return rows, (lows + highs) / 2


def _surface(boxes: Floats) -> Floats:
    x, y, z = boxes[:, HALF : HALF + 3].T
    return np.asarray(x * y + y * z + z * x)


def _shell_vertices(faces: NDArray[np.int32], count: int) -> Ints:
    """The lowest vertex of each connected piece."""
    lowest = lowest_connected(faces[:, :2].ravel(), faces[:, 1:].ravel(), count)
    return np.flatnonzero(np.bincount(lowest[faces[:, 0]]))
