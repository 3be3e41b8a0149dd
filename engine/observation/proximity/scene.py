"""Two robots as the flat tables that the search reads. They depend on the model alone."""

from typing import NamedTuple

import mujoco
import numpy as np

from engine.observation.proximity.mesh_tree import mesh_tree
from engine.observation.proximity.solids import BOX, CYLINDER, ELLIPSOID, HALF, KIND, RADIUS, WIDTH
from engine.observation.proximity.trees import grow_tree
from engine.robot.shape import half_extents, mesh_faces, mesh_vertices
from engine.util.arrays import Floats, Ints

# Columns of `Scene.parts`. A branch has only ROOT_BODY, along whose axes its box lies.
GEOM, BODY, ROOT_BODY, MESH, FIRST_SEED, LAST_SEED = range(6)
NO_MESH = -1
_TYPES = mujoco.mjtGeom


class Scene(NamedTuple):
    solids: Floats  # Red's tree of geoms, then blue's. Each query writes their world poses afresh.
    parts: Ints  # What each row of `solids` stands for.
    blue_root: int
    nodes: Floats  # The meshes' trees, end to end.
    seeds: Floats  # Points that tell whether a whole shell is enclosed. The first serves every primitive.


def build_scene(model: mujoco.MjModel, red_geoms: range, blue_geoms: range) -> Scene:
    meshes, nodes, seeds = _meshes(model, [*red_geoms, *blue_geoms])
    places = _authored_places(model)
    red, blue = (_robot(model, geoms, places[geoms], meshes) for geoms in (red_geoms, blue_geoms))
    return Scene(np.vstack([red[0], blue[0]]), np.vstack([red[1], blue[1]]), len(red[0]), nodes, seeds)


def _meshes(model: mujoco.MjModel, geoms: list[int]) -> tuple[Ints, Floats, Floats]:
    """Each geom's MESH, FIRST_SEED and LAST_SEED, and the nodes and seeds that those index."""
    columns = np.tile(np.array([NO_MESH, 0, 1], np.int64), (model.ngeom, 1))
    nodes, seeds = [np.zeros((0, WIDTH))], [np.zeros((1, 3))]
    node_count, seed_count = 0, 1
    is_sdf = model.geom_type == _TYPES.mjGEOM_SDF.value
    for mesh, geom in {model.geom_dataid[geom]: geom for geom in geoms if is_sdf[geom]}.items():
        tree = mesh_tree(mesh_vertices(model, geom), mesh_faces(model, geom))
        columns[is_sdf & (model.geom_dataid == mesh)] = node_count, seed_count, seed_count + len(tree.seeds)
        nodes.append(tree.nodes)
        seeds.append(tree.seeds)
        node_count, seed_count = node_count + len(tree.nodes), seed_count + len(tree.seeds)
    return columns, np.vstack(nodes), np.vstack(seeds)


def _authored_places(model: mujoco.MjModel) -> Floats:
    """Each geom's centre in its root body's frame, as authored."""
    turns = np.zeros((model.nbody, 9))
    for turn, quaternion in zip(turns, model.body_quat, strict=True):
        mujoco.mju_quat2Mat(turn, quaternion)
    places, bodies = model.geom_pos.copy(), model.geom_bodyid.copy()
    while (nested := model.body_rootid[bodies] != bodies).any():
        body = bodies[nested]
        places[nested] = np.einsum("gij,gj->gi", turns[body].reshape(-1, 3, 3), places[nested]) + model.body_pos[body]
        bodies[nested] = model.body_parentid[body]
    return np.asarray(places)


def _robot(model: mujoco.MjModel, geoms: range, places: Floats, meshes: Ints) -> tuple[Floats, Ints]:
    leaves = np.zeros((len(geoms), WIDTH))
    for leaf, geom in zip(leaves, geoms, strict=True):
        leaf[KIND], leaf[HALF : HALF + 3], leaf[RADIUS] = _core(model, geom)
    solids, rows = grow_tree(leaves, lambda items, starts, _: (np.zeros((len(starts), WIDTH)), places[items]))
    bodies = model.geom_bodyid[geoms]
    parts = np.zeros((len(solids), LAST_SEED + 1), np.int64)
    parts[:, ROOT_BODY] = model.body_rootid[bodies[0]]
    parts[rows] = np.column_stack([geoms, bodies, model.body_rootid[bodies], meshes[geoms]])
    return solids, parts


def _core(model: mujoco.MjModel, geom: int) -> tuple[float, tuple[float, float, float], float]:
    """A geom's kind, half sides and radius. A mesh's box comes from its tree instead."""
    radius, length, _ = model.geom_size[geom].tolist()
    match int(model.geom_type[geom]):
        case _TYPES.mjGEOM_SPHERE.value:
            return BOX, (0.0, 0.0, 0.0), radius
        case _TYPES.mjGEOM_CAPSULE.value:
            return BOX, (0.0, 0.0, length), radius
        case _TYPES.mjGEOM_CYLINDER.value:
            return CYLINDER, half_extents(model, geom), 0.0
        case _TYPES.mjGEOM_ELLIPSOID.value:
            return ELLIPSOID, half_extents(model, geom), 0.0
    return BOX, half_extents(model, geom), 0.0
