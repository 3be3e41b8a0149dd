"""Ghost surfaces: where the field that MuJoCo collides a mesh by is solid though the mesh is not.

MuJoCo stores the distance to the mesh at the corners of an octree, and takes each sign from one nearest face. Beyond
a sharp edge that face can be the one that looks away, and then empty space counts as inside.
"""

import hashlib
import threading
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import product

import mujoco
import numpy as np
from cachetools import LRUCache, cached

from engine.findings import Finding
from engine.physics.mesh_distance import distance_outside
from engine.physics.tables import Octree
from engine.robot.finding_list import FindingList
from engine.robot.mass import MassBreakdown
from engine.robot.node import quoted
from engine.robot.shape import mesh_faces, mesh_vertices
from engine.robot.spans import starting_pose
from engine.util.arrays import Floats
from engine.util.mjcf_compiler import shared_model

TOLERANCE = 0.02  # m

_SIGNS = np.array(list(product((-1.0, 1.0), repeat=3)))[:, ::-1]  # of a leaf's corners; bit 0 of the index is x
_AXES = _SIGNS[1:] > 0  # each non-empty set of axes, as a mask
_NEAR, _FAR = np.array([(corner, corner | bit) for bit in (1, 2, 4) for corner in range(8) if not corner & bit]).T
_ON_FACE = 1e-9  # m
_SUSPECT = 0.75 * TOLERANCE  # The stored distances are rough where a large leaf meets small ones.
_BATCH, _MAX_BATCHES = 16, 64  # Distances are measured exactly for at most 64 batches of 16 points.
_MAX_PAIRS = 50_000  # of a point and a face, in a batch


@dataclass(frozen=True, eq=False)
class Reach:
    """The point of a field's solid that is farthest outside the mesh, in the geom's frame."""

    metres: float
    point: Floats


@dataclass(frozen=True)
class Ghost:
    """One geom's ghost surface. `place` is its farthest point, in the root body's frame with the robot as written."""

    geom: str
    metres: float
    place: tuple[float, ...]


def find_ghosts(robot_xml: str) -> tuple[Ghost, ...]:
    """The ghost surfaces of every SDF geom in a body's processed MJCF."""
    if "<mesh" not in robot_xml:
        return ()
    model = shared_model(robot_xml)
    data = starting_pose(model)
    ghosts = []
    for geom in sdf_geoms(model):
        if reach := ghost_reach(model, geom):
            root = model.body_rootid[model.geom_bodyid[geom]]
            in_world = data.geom_xpos[geom] + data.geom_xmat[geom].reshape(3, 3) @ reach.point
            place = (in_world - data.xpos[root]) @ data.xmat[root].reshape(3, 3)
            ghosts.append(Ghost(model.geom(geom).name, reach.metres, tuple(place.tolist())))
    return tuple(ghosts)


def ghost_findings(ghosts: Iterable[Ghost], masses: MassBreakdown | None) -> tuple[Finding, ...]:
    """A warning for each ghost whose geom is among `masses`, which know the geoms' lines."""
    notes = FindingList()
    lines = {geom.name: geom.line for geom in masses.geoms if geom.name} if masses else {}
    for ghost in ghosts:
        if ghost.geom in lines:
            place = ", ".join(f"{coordinate:z.2f}" for coordinate in ghost.place)
            message = (
                f"MuJoCo makes geom {quoted(ghost.geom)} solid up to {100 * ghost.metres:.0f} cm outside its mesh, at "
                f"({place}) in the root body's frame, so it can hit what it does not touch. Blunt every edge and tip "
                "that is sharper than a right angle: a flat of 1 mm is enough, and finer faces do not help."
            )
            notes.add("ghost-surface", lines[ghost.geom], message)
    return notes.findings()


def sdf_geoms(model: mujoco.MjModel) -> list[int]:
    """The ids of the SDF geoms that have a field. One in a body that fails the rules may lack it."""
    geoms = np.flatnonzero(model.geom_type == int(mujoco.mjtGeom.mjGEOM_SDF)).tolist()
    return [geom for geom in geoms if model.geom_dataid[geom] >= 0 and model.mesh_octadr[model.geom_dataid[geom]] >= 0]


def mesh_digest(model: mujoco.MjModel, geom: int) -> bytes:
    """A cache key for a geom's mesh."""
    return hashlib.sha256(mesh_vertices(model, geom).tobytes() + mesh_faces(model, geom).tobytes()).digest()


@cached(LRUCache(1024), key=mesh_digest, lock=threading.Lock())
def ghost_reach(model: mujoco.MjModel, geom: int) -> Reach | None:
    """How far an SDF geom's field is solid outside its mesh, or None if that is nowhere over TOLERANCE."""
    points, guesses = _suspects(Octree.of(model, geom))
    triangles = mesh_vertices(model, geom).astype(np.float64)[mesh_faces(model, geom)]
    order = np.argsort(-guesses, kind="stable")
    worst = Reach(0.0, np.zeros(3))
    size = min(_BATCH, 1 + _MAX_PAIRS // len(triangles))
    for start in range(0, len(order), size)[:_MAX_BATCHES]:
        batch = order[start : start + size]
        if guesses[batch[0]] <= 1.02 * worst.metres:
            break
        distances = distance_outside(points[batch], triangles)
        if distances.max() > worst.metres:
            worst = Reach(float(distances.max()), points[batch[distances.argmax()]])
    return worst if worst.metres > TOLERANCE else None


def _suspects(tree: Octree) -> tuple[Floats, Floats]:
    """Points on the solid's surface that may be far from the mesh, and how far the stored distances put them."""
    root, leaves = tree.nodes[0], (tree.children[:, 0] < 0) & (tree.corners < -_SUSPECT / 2).any(axis=1)
    nodes, values = tree.nodes[leaves], tree.corners[leaves]
    on_box = (np.abs(nodes[:, :3] - root[:3]) + nodes[:, 3:] > root[3:] - _ON_FACE).any(axis=1)
    exposed = on_box | (values > 0).any(axis=1)
    nodes, values = nodes[exposed], values[exposed]
    corners = nodes[:, None, :3] + nodes[:, None, 3:] * _SIGNS
    found = (_crossings(corners, values), _beyond_root(corners, values, root))
    points, guesses = map(np.concatenate, zip(*found, strict=True))
    points, guesses = points[guesses > _SUSPECT], guesses[guesses > _SUSPECT]
    first = np.unique(points @ (1, np.e, np.pi), return_index=True)[1]  # Neighbouring leaves give the same points.
    return points[first], guesses[first]


def _crossings(corners: Floats, values: Floats) -> tuple[Floats, Floats]:
    """Where the field is zero on the leaves' edges, along which it is linear."""
    leaf, edge = np.nonzero((values[:, _NEAR] <= 0) != (values[:, _FAR] <= 0))
    near, far = (leaf, _NEAR[edge]), (leaf, _FAR[edge])
    share = values[near] / (values[near] - values[far])
    return corners[near] + share[:, None] * (corners[far] - corners[near]), 2 * share * np.abs(values[far])


def _beyond_root(corners: Floats, values: Floats, root: Floats) -> tuple[Floats, Floats]:
    """Where solid corners reach past the root box, since the field there rises only by the distance from the box."""
    sides = np.sign(corners - root[:3]) * (np.abs(corners - root[:3]) > root[3:] - _ON_FACE)
    on_box = (values < 0) & sides.any(axis=2)
    ways = sides[on_box, None] * _AXES  # From an edge of the box it reaches round a quarter circle.
    corner, way = np.nonzero(np.abs(ways).sum(axis=2) == _AXES.sum(axis=1))
    depths, outward = -values[on_box][corner], ways[corner, way]
    return corners[on_box][corner] + outward * (depths / np.linalg.norm(outward, axis=1))[:, None], 2 * depths
