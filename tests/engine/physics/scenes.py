"""Random meshes among one geom of every type, and poses for them."""

from functools import cache

import mujoco
import numpy as np
from scipy.spatial import ConvexHull

from engine.robot.shape import mesh_vertices
from engine.util.mjcf_compiler import compile_mjcf

PRIMITIVES = ("sphere", "capsule", "ellipsoid", "cylinder", "box")
MESHES = ("lump", "shard")


def _mesh(name, random, stretch):
    """A concave, star-shaped solid. Its sharp edges make MuJoCo's field leak, as real bots' meshes do."""
    directions = random.normal(size=(14, 3))
    directions /= np.linalg.norm(directions, axis=1, keepdims=True)
    hull = ConvexHull(directions)
    a, b, c = directions[hull.simplices].transpose(1, 0, 2)
    outward = (np.cross(b - a, c - a) * hull.equations[:, :3]).sum(axis=1) > 0
    faces = np.where(outward[:, None], hull.simplices, hull.simplices[:, ::-1])
    vertices = directions * random.uniform(0.2, 0.6, (14, 1)) * stretch
    return f'<mesh name="{name}" inertia="exact" vertex="{_text(vertices.round(4))}" face="{_text(faces)}"/>'


def _text(array):
    return " ".join(map(str, array.ravel()))


@cache
def scene_xml(seed):
    random = np.random.default_rng(seed)
    meshes = _mesh("lump", random, 1) + _mesh("shard", random, (1.5, 0.8, 0.1))
    geoms = [f'name="{kind}" type="{kind}" size="{_text(random.uniform(0.05, 0.4, 3))}"' for kind in PRIMITIVES]
    geoms += [f'name="{name}" type="sdf" mesh="{name}"' for name in MESHES]
    bodies = "".join(
        f'<body pos="0 0 {0.3 + index / 4}"><freejoint/><geom {geom}/></body>' for index, geom in enumerate(geoms)
    )
    fixed = '<geom name="plane" type="plane" size="0 0 1" pos="0 0 -0.3"/>'
    fixed += '<geom name="platform" type="cylinder" size="7.5 1" pos="0 0 -1"/>'
    return f"<mujoco><asset>{meshes}</asset><worldbody>{fixed}{bodies}</worldbody></mujoco>"


def scene(seed):
    return compile_mjcf(scene_xml(seed))


def turn(random, angle=np.pi):
    axis, quat, rotation = random.normal(size=3), np.empty(4), np.empty(9)
    mujoco.mju_axisAngle2Quat(quat, axis / np.linalg.norm(axis), random.uniform(-angle, angle))
    mujoco.mju_quat2Mat(rotation, quat)
    return rotation.reshape(3, 3)


def near(model, geom, random, count):
    """Points in and round a mesh, in its frame."""
    return random.uniform(-1.6, 1.6, (count, 3)) * np.abs(mesh_vertices(model, geom)).max(axis=0)


def states(model, steps):
    """The bytes of the motion and contacts after each step."""
    data = mujoco.MjData(model)
    found = []
    for _ in range(steps):
        mujoco.mj_step(model, data)
        found.append(b"".join(part.tobytes() for part in (data.qpos, data.qvel, data.contact.dist, data.contact.frame)))
    return found
