"""Lookup tables built once for each mesh: which leaf each cell lies in, and where the field can be zero or less."""

import hashlib
import threading
from dataclasses import dataclass, field
from typing import NamedTuple

import mujoco
import numpy as np
from cachetools import LRUCache, cached
from numpy.typing import NDArray

from engine.errors import ArenaError
from engine.robot.shape import mesh_faces, mesh_vertices
from engine.util.arrays import Floats

DEPTH = 6
INSET = 1e-6  # m: how far inside the root box a point beyond it is read
GRID = 1 << (DEPTH - 1)  # cells a side; one level short, so that the grid stays in the processor's cache
MAX_CACHED_MESHES = 32
ROUNDING = 1e-8  # m: a field this near zero counts as solid, as its interpolation may round to zero

# Eight siblings, in two cache lines. Node n is element (n + 7) % 8 of family (n + 7) // 8. `box` is low xyz then high
# xyz round each one's part of the solid, and low exceeds high where there is none. A leaf's `first_child` is negative.
FAMILY = np.dtype([("box", np.int16, (6, 8)), ("first_child", np.int32, 8)])

_OCTANTS = np.arange(8, dtype=np.int32)
_EDGES = [[(corner, corner | 1 << axis) for corner in range(8) if not corner >> axis & 1] for axis in range(3)]
_STEPS = 32_000  # of a 16-bit coordinate
# The allowances for rounding in the kernels assume a root box of about these half-sizes, in metres.
_MIN_SIZE, _MAX_SIZE = 1e-4, 10.0
_ON_FACE = 2e-6


class Unsupported(ArenaError):
    """The fast path cannot promise MuJoCo's own result. The message says why."""


class Octree(NamedTuple):
    """Views of a mesh's octree in a compiled model, with a row for each node."""

    nodes: Floats  # centre, half-sizes
    children: NDArray[np.int32]
    corners: Floats
    depths: NDArray[np.int32]

    @classmethod
    def of(cls, model: mujoco.MjModel, geom: int) -> "Octree":
        mesh = model.geom_dataid[geom]
        if model.mesh_octadr[mesh] < 0:
            raise Unsupported("an SDF geom has no octree")
        rows = slice(model.mesh_octadr[mesh], model.mesh_octadr[mesh] + model.mesh_octnum[mesh])
        return cls(model.oct_aabb[rows], model.oct_child[rows], model.oct_coeff[rows], model.oct_depth[rows])


@dataclass(frozen=True)
class Tables:
    """One mesh's tables, at most 5 MB. Its solid is where the field is at most zero, inside the root box or not."""

    grid: NDArray[np.int32]  # [z, y, x] → 8 × the leaf that holds the cell, or 8 × the first of its eight leaves + 7
    families: NDArray[np.void]
    step: float  # m per unit of a family's boxes
    radius: float  # m from the geom's origin that hold the solid
    checked_against: set[int] = field(default_factory=set)  # geom types


def octree_digest(model: mujoco.MjModel, geom: int) -> bytes:
    """A key under which to remember what is built from a geom's octree."""
    tree = Octree.of(model, geom)
    # The octree follows from the mesh and is a thousand times its size, so a sample of it is enough.
    parts = (mesh_vertices(model, geom), mesh_faces(model, geom), tree.nodes[::251], tree.corners[::251])
    return hashlib.sha256(b"".join(part.tobytes() for part in parts)).digest()


@cached(LRUCache(MAX_CACHED_MESHES), key=octree_digest, lock=threading.Lock())
def tables_of(model: mujoco.MjModel, geom: int) -> Tables:
    """The tables for an SDF geom's mesh. Raises Unsupported if the kernels cannot read its octree."""
    tree = Octree.of(model, geom)
    _check_layout(tree)
    boxes = _solid_boxes(tree)
    extent = np.abs(np.nan_to_num(boxes[:, 0], posinf=_MIN_SIZE, neginf=_MIN_SIZE)).reshape(2, 3).max(axis=0)
    step = float(extent.max()) / _STEPS
    units = np.clip(np.concatenate([np.floor(boxes[:3] / step), np.ceil(boxes[3:] / step)]), -_STEPS - 1, _STEPS + 1)
    families = np.zeros((len(tree.nodes) + 7) // 8, FAMILY)
    families["box"] = np.pad(units, ((0, 0), (7, 0))).reshape(6, -1, 8).transpose(1, 0, 2)
    families["first_child"] = np.pad(tree.children[:, 0], (7, 0)).reshape(-1, 8)
    return Tables(_leaf_grid(tree), families, step, float(np.linalg.norm(extent)))


def _check_layout(tree: Octree) -> None:
    centre, half = tree.nodes[0].reshape(2, 3)
    if not (half.min() >= _MIN_SIZE and (np.abs(centre) + half).max() <= _MAX_SIZE):
        raise Unsupported(f"a mesh is thinner than {2 * _MIN_SIZE} m or reaches past {_MAX_SIZE} m")
    families = tree.children[tree.children[:, 0] >= 0]
    side_by_side = (families == families[:, :1] + _OCTANTS).all() and (families[:, 0] % 8 == 1).all()
    if not side_by_side or tree.depths.max() > DEPTH or not np.isfinite(tree.corners).all():
        raise Unsupported("a mesh's octree has an unknown layout")


def _leaf_grid(tree: Octree) -> NDArray[np.int32]:
    grid = np.zeros((1, 1, 1), np.int32)
    for _ in range(DEPTH - 1):
        first = tree.children[grid, 0]
        finer = np.where(first < 0, grid, first + _OCTANTS.reshape(2, 2, 2, 1, 1, 1))
        grid = finer.transpose(3, 0, 4, 1, 5, 2).reshape(3 * [2 * len(grid)])
    first = tree.children[grid, 0]
    return np.ascontiguousarray(np.where(first < 0, 8 * grid, 8 * first + 7))


def _solid_boxes(tree: Octree) -> Floats:
    """Each node's box round its solid, as [low xyz then high xyz, node]. Infinite and inside out if it has none."""
    first = tree.children[:, 0]
    boxes = np.repeat([np.inf, -np.inf], 3 * len(first)).reshape(6, -1)
    leaves = np.flatnonzero((first < 0) & (tree.corners <= ROUNDING).any(axis=1))
    corners, nodes = tree.corners[leaves].T.copy() - ROUNDING, tree.nodes[leaves].T.copy()
    depth = -corners.min(axis=0)
    for axis in range(3):
        start, end = _solid_span(corners, axis)
        low, high = (nodes[axis] + (2 * place - 1) * nodes[3 + axis] for place in (start, end))
        # Past a face of the root box, the field rises only by the distance from it.
        centre, inner = tree.nodes[0, axis], tree.nodes[0, 3 + axis] - _ON_FACE
        boxes[axis, leaves] = low - np.where(low <= centre - inner, depth + _ON_FACE, 0)
        boxes[3 + axis, leaves] = high + np.where(high >= centre + inner, depth + _ON_FACE, 0)
    for level in reversed(range(DEPTH)):
        parents = np.flatnonzero((first >= 0) & (tree.depths == level))
        family = boxes[:, first[parents] + _OCTANTS[:, None]]
        boxes[:3, parents], boxes[3:, parents] = family[:3].min(axis=1), family[3:].max(axis=1)
    return boxes


def _solid_span(corners: Floats, axis: int) -> tuple[Floats, Floats]:
    """Where each leaf's solid starts and ends along an axis, 0 to 1. A trilinear field has both on the leaf's edges."""
    near, far = corners[np.transpose(_EDGES[axis])]
    changes = (near <= 0) != (far <= 0)
    crossing = np.divide(near, near - far, out=np.zeros_like(near), where=changes)
    start = np.where(near <= 0, 0.0, np.where(changes, crossing, 1.0))
    end = np.where(far <= 0, 1.0, crossing)
    return start.min(axis=0), end.max(axis=0)
