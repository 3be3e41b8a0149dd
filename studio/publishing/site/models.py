"""The meshes that the viewer draws: a bot's, in pieces that its joints move, and the arena's."""

from typing import Any

import mujoco
import numpy as np

from engine.bot import Bot
from engine.rules import GAME
from engine.util.arrays import Floats, Ints
from studio.games.geometry.rest_pose import RestPose, read_parts, rest_pose
from studio.games.geometry.shading import normals_of
from studio.games.geometry.surface import Surface, surface_of
from studio.games.portrait import geom_colours
from studio.games.scene import Scene
from studio.publishing.site.viewer_data import pack

_SEGMENTS = 32  # to a circle
# A vertex is its place in metres, its normal, its colour, and 1 if it is on the deck, which has a grid.
_VERTEX_STEPS = [2e-4] * 3 + [0.02] * 3 + [1 / 255] * 3 + [1.0]
_JOINT_KINDS = ("free", "ball", "slide", "hinge")  # in MuJoCo's order


def assemble(bot: Bot) -> RestPose | None:
    parts = read_parts(bot.xml)
    return rest_pose(parts) if parts else None


def bot_model(pose: RestPose) -> dict[str, Any]:
    """A bot at rest, with its root at the origin. Its faces are in the order of the joints that they hang from."""
    surface, model = surface_of(pose, _SEGMENTS), pose.model
    body_joints = _last_joints(model)
    face_joints = body_joints[model.geom_bodyid[surface.face_geoms]].clip(min=0)
    counts = np.bincount(face_joints, minlength=model.njnt).tolist()
    colours = geom_colours(pose)[surface.vertex_geoms]
    low, high = surface.vertices.min(axis=0), surface.vertices.max(axis=0)
    return _mesh(surface, colours, np.zeros(len(colours)), np.argsort(face_joints, kind="stable")) | {
        "joints": [_joint(pose, joint, body_joints) | {"faces": counts[joint]} for joint in range(model.njnt)],
        "positions": model.nq,
        "centre": _rounded((low + high) / 2),
        "radius": round(float(np.linalg.norm(surface.vertices - (low + high) / 2, axis=1).max()), 4),
        "bottom": round(float(low[2]), 4),
    }


def arena_model() -> dict[str, Any]:
    """The window's scenery, in each theme."""
    themes = {"light": _scenery_mesh(dark=False), "dark": _scenery_mesh(dark=True)}
    return themes | {"radius": GAME.ring_radius, "height": GAME.platform_top}


def _mesh(surface: Surface, colours: Floats, on_deck: Floats, face_order: Ints) -> dict[str, Any]:
    vertices = np.column_stack([surface.vertices, normals_of(surface)[1], colours, on_deck])
    return {"vertices": pack(vertices, _VERTEX_STEPS), "faces": pack(surface.faces[face_order], [1, 1, 1])}


def _last_joints(model: mujoco.MjModel) -> Ints:
    """For each body, its last joint or else that of the body that it is fixed to. The world's is −1."""
    joints = np.full(model.nbody, -1)
    for body in range(1, model.nbody):
        count = model.body_jntnum[body]
        joints[body] = model.body_jntadr[body] + count - 1 if count else joints[model.body_parentid[body]]
    return joints


def _joint(pose: RestPose, joint: int, body_joints: Ints) -> dict[str, Any]:
    """A joint in the frame of the bot at rest. `column` is its first among the bot's positions."""
    model, data = pose.model, pose.data
    body, column = model.jnt_bodyid[joint], int(model.jnt_qposadr[joint])
    return {
        "kind": _JOINT_KINDS[model.jnt_type[joint]],
        "parent": joint - 1 if joint > model.body_jntadr[body] else int(body_joints[model.body_parentid[body]]),
        "column": column,
        "rest": float(model.qpos0[column]),
        "anchor": _rounded(data.xanchor[joint]),
        "axis": _rounded(data.xaxis[joint]),
        "orientation": _rounded(data.xquat[body]),
    }


def _scenery_mesh(*, dark: bool) -> dict[str, Any]:
    scene = Scene("<mujoco/>", dark=dark)
    model, data = scene.model, scene.data
    mujoco.mj_kinematics(model, data)
    vertices, faces, looks = list[Floats](), [], []
    for geom in np.flatnonzero((model.geom_bodyid == 0) & (model.geom_dataid >= 0)):
        mesh = model.mesh(model.geom_dataid[geom])
        points = model.mesh_vert[mesh.vertadr[0] :][: mesh.vertnum[0]]
        faces.append(model.mesh_face[mesh.faceadr[0] :][: mesh.facenum[0]] + sum(map(len, vertices)))
        vertices.append(points @ data.geom_xmat[geom].reshape(3, 3).T + data.geom_xpos[geom])
        texture = model.mat_texid[model.geom_matid[geom]].max()
        colour = model.geom_rgba[geom, :3] if texture < 0 else np.median(model.tex(texture).data, axis=(0, 1)) / 255
        looks += [[*colour, texture >= 0]] * len(points)
    triangles, look = np.concatenate(faces), np.array(looks, float)
    surface = Surface(np.concatenate(vertices), triangles, np.zeros(len(look), int), np.zeros(len(triangles), int))
    return _mesh(surface, look[:, :3], look[:, 3], np.arange(len(triangles)))


def _rounded(vector: Floats) -> list[float]:
    return [round(value, 6) for value in vector.tolist()]
