"""How much room a robot takes: in its starting pose, and over everything that its joints can do.

All lengths are in metres. `data` holds the kinematics of the starting pose, and `root` is the root body's id.
"""

import math
from dataclasses import dataclass
from itertools import product

import mujoco
import numpy as np
from numpy.typing import NDArray

from engine.robot.shape import size_points
from engine.util.arrays import Floats

_LATTICE = np.array([point for point in product(range(-2, 3), repeat=3) if math.gcd(*point) == 1])
_DIRECTIONS = _LATTICE / np.linalg.norm(_LATTICE, axis=1, keepdims=True)
_MAX_POINTS = 4 * len(_DIRECTIONS)
_ENDLESS = 1e6

Ids = NDArray[np.intp]
# Points in the root's frame, and the geom that each belongs to.
Cloud = tuple[Floats, Ids]


@dataclass(frozen=True)
class Bounds:
    """A box along three axes, and the geoms that touch its low and its high faces."""

    low: Floats
    high: Floats
    low_geoms: Ids
    high_geoms: Ids

    @property
    def spans(self) -> Floats:
        spans = self.high - self.low
        return np.where(spans < _ENDLESS / 2, spans, np.inf)


def starting_pose(model: mujoco.MjModel) -> mujoco.MjData:
    data = mujoco.MjData(model)
    mujoco.mj_kinematics(model, data)
    return data


def rest_bounds(model: mujoco.MjModel, data: mujoco.MjData, root: int = 1) -> tuple[Bounds, Bounds]:
    """The bounds that the size rule measures: along the root's axes, and the world's. The robot must have a geom."""
    geoms = np.flatnonzero(model.body_rootid[model.geom_bodyid] == root)
    axes = np.vstack([data.xmat[root].reshape(3, 3).T, np.eye(3)])
    low, high = np.empty((2, len(geoms), 6))
    for row, geom in enumerate(geoms):
        along = axes @ data.geom_xmat[geom].reshape(3, 3) @ size_points(model, geom).T
        low[row], high[row] = along.min(axis=1), along.max(axis=1)
    centres = (data.geom_xpos[geoms] - data.xpos[root]) @ axes.T
    points, owners = np.vstack([centres + low, centres + high]), np.tile(geoms, 2)
    return _bounds((points[:, :3], owners)), _bounds((points[:, 3:], owners))


def swept_bounds(model: mujoco.MjModel, data: mujoco.MjData, root: int = 1) -> Bounds:
    """The box, in the root's frame, that the parts can reach if only joint ranges stop them.

    Exact for a primitive on one joint. For a fine mesh or a chain of joints it may fall short by a few percent, since
    only the outermost points in 98 directions are passed on. A slide without a range gives an infinite span.
    """
    rotation, origin = data.xmat[root].reshape(3, 3), data.xpos[root]
    clouds: dict[int, list[Cloud]] = {body: [] for body in np.flatnonzero(model.body_rootid == root).tolist()}
    for geom, body in enumerate(model.geom_bodyid.tolist()):
        if body in clouds:
            points = size_points(model, geom) @ (data.geom_xmat[geom].reshape(3, 3).T @ rotation)
            points += (data.geom_xpos[geom] - origin) @ rotation
            clouds[body].append(_joined([(points, np.full(len(points), geom))]))
    for body in reversed(clouds):
        if body != root and clouds[body]:
            cloud = _joined(clouds[body])
            for joint in reversed(range(model.body_jntadr[body], model.body_jntadr[body] + model.body_jntnum[body])):
                anchor, axis = (data.xanchor[joint] - origin) @ rotation, data.xaxis[joint] @ rotation
                points, owners = _sweep(model, joint, axis, (cloud[0] - anchor, cloud[1]))
                cloud = points + anchor, owners
            clouds[model.body_parentid[body]].append(cloud)
    return _bounds(_joined(clouds[root]))


def _bounds(cloud: Cloud) -> Bounds:
    points, owners = cloud
    return Bounds(points.min(axis=0), points.max(axis=0), owners[points.argmin(axis=0)], owners[points.argmax(axis=0)])


def _joined(clouds: list[Cloud]) -> Cloud:
    points, owners = np.concatenate([cloud[0] for cloud in clouds]), np.concatenate([cloud[1] for cloud in clouds])
    if len(points) <= _MAX_POINTS:
        return points, owners
    outermost = [(points @ direction).argmax() for direction in _DIRECTIONS]
    return points[outermost], owners[outermost]


def _sweep(model: mujoco.MjModel, joint: int, axis: Floats, cloud: Cloud) -> Cloud:
    """For each direction, the farthest that the joint can carry any point. Points are relative to its anchor."""
    points, owners = cloud
    kind, limited = model.jnt_type[joint], model.jnt_limited[joint]
    if kind == mujoco.mjtJoint.mjJNT_BALL:
        return _tumble(cloud, model.jnt_range[joint, 1] if limited else math.pi)
    travel = model.jnt_range[joint] - model.qpos0[model.jnt_qposadr[joint]] if limited else (-_ENDLESS, _ENDLESS)
    low, high = np.clip(travel, -_ENDLESS, _ENDLESS)
    if kind == mujoco.mjtJoint.mjJNT_SLIDE:
        best = (_DIRECTIONS @ points.T).argmax(axis=1)
        return points[best] + np.outer(np.where(_DIRECTIONS @ axis > 0, high, low), axis), owners[best]
    x, y, z = axis
    hubs = np.outer(points @ axis, axis)
    spokes, tangents = points - hubs, points @ np.array([[0, z, -y], [-z, 0, x], [y, -x, 0]])
    along, across = _DIRECTIONS @ spokes.T, _DIRECTIONS @ tangents.T
    middle, half = (low + high) / 2, (high - low) / 2
    angles = middle + ((np.arctan2(across, along) - middle + math.pi) % math.tau - math.pi).clip(-half, half)
    best = (_DIRECTIONS @ hubs.T + along * np.cos(angles) + across * np.sin(angles)).argmax(axis=1)
    angle = angles[np.arange(len(best)), best, None]
    return hubs[best] + spokes[best] * np.cos(angle) + tangents[best] * np.sin(angle), owners[best]


def _tumble(cloud: Cloud, limit: float) -> Cloud:
    """Sweep a ball joint, which turns each point straight towards the direction by at most `limit` radians."""
    points, owners = cloud
    radii = np.linalg.norm(points, axis=1).clip(min=1e-12)
    shortfalls = (np.arccos((_DIRECTIONS @ points.T / radii).clip(-1, 1)) - limit).clip(min=0)
    best = (radii * np.cos(shortfalls)).argmax(axis=1)
    shortfall = shortfalls[np.arange(len(best)), best, None]
    aside = points[best] - _DIRECTIONS * (_DIRECTIONS * points[best]).sum(axis=1, keepdims=True)
    aside /= np.linalg.norm(aside, axis=1, keepdims=True).clip(min=1e-12)
    return radii[best, None] * (_DIRECTIONS * np.cos(shortfall) + aside * np.sin(shortfall)), owners[best]
