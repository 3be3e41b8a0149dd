"""The surfaces that SDF geoms really collide by, as translucent scenery."""

import mujoco
import numpy as np
from cachetools import LRUCache, cached
from skimage.measure import marching_cubes

from engine.physics.field import mesh_field
from engine.physics.ghost_surfaces import ghost_reach, mesh_digest, sdf_geoms
from engine.physics.tables import DEPTH, MAX_CACHED_MESHES, Octree
from engine.util.arrays import Floats
from engine.util.mjcf_compiler import compile_mjcf
from studio.bots.body.source import element
from studio.bots.meshes.solid import mesh_attributes, solid_of

_GHOST, _ACCURATE = "1 0.15 0.65 0.35", "0.2 0.85 0.75 0.3"
_SKIN = 0.003  # m outside the true surface, so that the picture does not flicker where that lies on the mesh
_STEPS_BEYOND = 14  # samples on each side of the octree's box


def collision_surfaces(model_xml: str, qpos: Floats) -> str:
    """A `<mujoco>` text of assets and world geoms for a composed robot in this pose. Ghostly ones are pink."""
    model = compile_mjcf(model_xml)
    data = mujoco.MjData(model)
    data.qpos[:] = qpos
    mujoco.mj_kinematics(model, data)
    meshes, geoms, turn = {}, [], np.empty(4)
    for geom in sdf_geoms(model):
        if surface := _surface(model, geom):
            name = f"collision_surface_{model.geom_dataid[geom]}"
            meshes[name] = element("mesh", name=name, inertia="shell", **surface)
            mujoco.mju_mat2Quat(turn, data.geom_xmat[geom])
            place = {"pos": " ".join(map(str, data.geom_xpos[geom])), "quat": " ".join(map(str, turn))}
            colour = _GHOST if ghost_reach(model, geom) else _ACCURATE
            geoms.append(element("geom", type="mesh", mesh=name, rgba=colour, **place))
    return f"<mujoco><asset>{''.join(meshes.values())}</asset><worldbody>{''.join(geoms)}</worldbody></mujoco>"


@cached(LRUCache(MAX_CACHED_MESHES), key=mesh_digest)
def _surface(model: mujoco.MjModel, geom: int) -> dict[str, str]:
    """The mesh attributes of a geom's collision surface. Empty if it is so thin that its field is solid nowhere."""
    tree = Octree.of(model, geom)
    # The field is sampled at the octree's own corners, and past its box as far as any solid can reach.
    beyond = np.linspace(0, 2 * _SKIN - min(0, tree.corners.min()), _STEPS_BEYOND + 1)[1:]
    inside = np.linspace(-1, 1, 2**DEPTH + 1)
    lines = [
        centre + np.concatenate([-half - beyond[::-1], half * inside, half + beyond])
        for centre, half in tree.nodes[0].reshape(2, 3).T
    ]
    field = mesh_field(model, geom, np.stack(np.meshgrid(*lines, indexing="ij"), axis=-1))
    if field.min() >= 0:
        return {}
    places, faces, *_ = marching_cubes(field, _SKIN)
    vertices = [np.interp(along, np.arange(len(line)), line) for along, line in zip(places.T, lines, strict=True)]
    return mesh_attributes(solid_of(np.transpose(vertices), faces), _SKIN / 2)
