"""The shapes of a compiled robot's geoms, as the rules measure them."""

from collections.abc import Iterable
from itertools import product

import mujoco
import numpy as np
from numpy.typing import NDArray

from engine.util.arrays import Floats

_TYPES = mujoco.mjtGeom
_CORNERS = np.array(list(product((-1.0, 1.0), repeat=3)))


def mesh_vertices(model: mujoco.MjModel, geom: int) -> NDArray[np.float32]:
    """An SDF geom's compiled vertices, in the geom's frame."""
    mesh = model.geom_dataid[geom]
    start = model.mesh_vertadr[mesh]
    return np.asarray(model.mesh_vert[start : start + model.mesh_vertnum[mesh]])


def mesh_faces(model: mujoco.MjModel, geom: int) -> NDArray[np.int32]:
    mesh = model.geom_dataid[geom]
    start = model.mesh_faceadr[mesh]
    return np.asarray(model.mesh_face[start : start + model.mesh_facenum[mesh]])


def half_extents(model: mujoco.MjModel, geom: int) -> tuple[float, float, float]:
    """Half the sides of a primitive's local bounding box."""
    a, b, c = model.geom_size[geom].tolist()
    match int(model.geom_type[geom]):
        case _TYPES.mjGEOM_SPHERE.value:
            return a, a, a
        case _TYPES.mjGEOM_CYLINDER.value:
            return a, a, b
        case _TYPES.mjGEOM_CAPSULE.value:
            return a, a, b + a
    return a, b, c


def size_points(model: mujoco.MjModel, geom: int) -> Floats:
    """The points that the size rule counts, in the geom's frame: a mesh's vertices or a primitive's box corners."""
    if model.geom_type[geom] == _TYPES.mjGEOM_SDF:
        return mesh_vertices(model, geom).astype(np.float64)
    return np.asarray(_CORNERS * half_extents(model, geom))


def lowest_point(model: mujoco.MjModel, data: mujoco.MjData, geoms: Iterable[int]) -> float:
    """The world height of the lowest point on the true surfaces of `geoms`."""
    return min(float(data.geom_xpos[geom, 2] - _depth(model, geom, data.geom_xmat[geom, 6:])) for geom in geoms)


def _depth(model: mujoco.MjModel, geom: int, up: Floats) -> float:
    """How far a geom reaches below its centre; `up` is the world's Z in the geom's frame."""
    size = model.geom_size[geom]
    match int(model.geom_type[geom]):
        case _TYPES.mjGEOM_SPHERE.value:
            return float(size[0])
        case _TYPES.mjGEOM_CAPSULE.value:
            return float(size[0] + size[1] * abs(up[2]))
        case _TYPES.mjGEOM_CYLINDER.value:
            return float(size[0] * np.hypot(up[0], up[1]) + size[1] * abs(up[2]))
        case _TYPES.mjGEOM_ELLIPSOID.value:
            return float(np.linalg.norm(size * up))
    return float(-(size_points(model, geom) @ up).min())
