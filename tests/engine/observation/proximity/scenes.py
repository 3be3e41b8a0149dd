"""Small two-robot models for the proximity tests."""

import re

import mujoco
import numpy as np
from scipy.spatial.transform import Rotation

from engine.observation.proximity.query import Proximity
from tests.support.paths import bot_folder

PRIMITIVES = {"sphere": 1, "capsule": 2, "cylinder": 2, "box": 3, "ellipsoid": 3}  # How many sizes each takes.


def numbers(values):
    return " ".join(map(repr, np.ravel(values).tolist()))


def primitive(kind, size, position=(0, 0, 0), quaternion=(1, 0, 0, 0)):
    size = numbers(size[: PRIMITIVES[kind]])
    return f'<geom type="{kind}" size="{size}" pos="{numbers(position)}" quat="{numbers(quaternion)}"/>'


def random_primitives(count, rng, spread=0.6, largest=0.15):
    return "".join(
        primitive(kind, rng.uniform(0.01, largest, 3), rng.uniform(-spread, spread, 3), rng.normal(size=4))
        for kind in rng.choice(list(PRIMITIVES), count)
    )


def mesh_asset(name, vertices, faces):
    return f'<mesh name="{name}" inertia="exact" vertex="{numbers(vertices)}" face="{numbers(faces)}"/>'


def prism(outline, caps, half_height):
    """An anticlockwise outline, with `caps` its triangles, drawn out along Z."""
    n = len(outline)
    vertices = [(x, y, z) for z in (-half_height, half_height) for x, y in outline]
    faces = [face for a, b, c in caps for face in ((a, c, b), (a + n, b + n, c + n))]
    faces += [face for a in range(n) for face in ((a, (a + 1) % n, (a + 1) % n + n), (a, (a + 1) % n + n, a + n))]
    return np.array(vertices, float), np.array(faces)


def cubes(*centres_and_halves):
    """One mesh with a shell for each cube."""
    vertices, faces = prism([(-1, -1), (1, -1), (1, 1), (-1, 1)], [(0, 1, 2), (0, 2, 3)], 1)
    return (
        np.vstack([vertices * half + centre for centre, half in centres_and_halves]),
        np.vstack([faces + 8 * shell for shell in range(len(centres_and_halves))]),
    )


L_PRISM = prism([(0, 0), (2, 0), (2, 1), (1, 1), (1, 2), (0, 2)], [(3, 4, 5), (3, 5, 0), (3, 0, 1), (3, 1, 2)], 0.2)


class Pair:
    """Two free robots, red first."""

    def __init__(self, model):
        self.model, self.data = model, mujoco.MjData(model)
        roots = model.body_rootid[model.geom_bodyid]
        split = int((roots == roots[0]).sum())
        self.red, self.blue = range(split), range(split, model.ngeom)
        self.joints = [self.data.joint(model.body_jntadr[root]) for root in (roots[0], roots[-1])]
        self.proximity = Proximity(model, self.red, self.blue)

    @classmethod
    def of_geoms(cls, red, blue, assets=""):
        mass = '<inertial pos="0.1 0 0" mass="1" diaginertia="1 1 1"/>'
        bodies = "".join(f"<body><freejoint/>{mass}{geoms}</body>" for geoms in (red, blue))
        xml = f"<mujoco><asset>{assets}</asset><worldbody>{bodies}</worldbody></mujoco>"
        return cls(mujoco.MjModel.from_xml_string(xml))

    @classmethod
    def of_bots(cls, red, blue):
        spec = mujoco.MjSpec()
        for prefix, name in (("red/", red), ("blue/", blue)):
            xml = re.sub(r'(description|material)="[^"]*"', "", (bot_folder(name) / "robot.xml").read_text())
            robot = mujoco.MjSpec.from_string(xml)
            spec.attach(robot, prefix=prefix, frame=spec.worldbody.add_frame())
        return cls(spec.compile())

    def place(self, side, position, rotation=None):
        self.joints[side].qpos = [*position, *(rotation or Rotation.identity()).as_quat(scalar_first=True)]

    def measure(self, proximity=None):
        mujoco.mj_kinematics(self.model, self.data)
        mujoco.mj_comPos(self.model, self.data)
        mujoco.mj_comVel(self.model, self.data)
        return (proximity or self.proximity).measure(self.data)
