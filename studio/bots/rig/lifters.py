"""The joints that can lift, and the forces on one along its travel. The robot is level, with its other joints held.

A *force* on a hinge is a torque, and a *lever* is how far a point rises for a radian of a hinge or a metre of a slide.
"""

import copy
import math
from collections.abc import Iterator
from typing import NamedTuple

import mujoco
import numpy as np
from numpy.typing import NDArray

from engine.errors import InputError
from engine.robot.shape import lowest_point, size_points
from engine.util.arrays import Floats
from engine.util.mjcf_compiler import shared_model
from studio.bots.editing.stance import support_polygon

MAX_LIFTERS = 100

_HINGE, _SLIDE = int(mujoco.mjtJoint.mjJNT_HINGE), int(mujoco.mjtJoint.mjJNT_SLIDE)
_BY_JOINT = (int(mujoco.mjtTrn.mjTRN_JOINT), int(mujoco.mjtTrn.mjTRN_JOINTINPARENT))
_POSES = 91  # along the travel
_MIN_LEVER = 0.02
_OFF_CENTRE = 0.02  # m from a free hinge's axis to the centre of mass, past which the part is an arm and no wheel
_ROCKING = 0.02  # m: the robot can rock onto parts this near the ground without tipping


class Forces(NamedTuple):
    """One pose of a lifter. Forces count in the direction that raises the load."""

    lever: float  # the load's
    motors: float  # at full command
    resistance: float  # of the part's own weight, springs and friction
    motor_lever: float  # that of the geom which bears the mass of the joint's motors
    load: Floats  # where the load is
    centre: Floats  # the robot's centre of mass


class Lifter:
    """One joint and the bodies that it moves. `tip` is their point with the longest lever, and lies on `body`."""

    def __init__(self, model: mujoco.MjModel, rest: mujoco.MjData, joint: int) -> None:
        self.model, self.joint, self._rest = model, joint, rest
        self.slides = bool(model.jnt_type[joint] == _SLIDE)
        self._dof, self._address = int(model.jnt_dofadr[joint]), int(model.jnt_qposadr[joint])
        self._geoms = np.flatnonzero(_moved_bodies(model, joint)[model.geom_bodyid])
        if model.jnt_limited[joint]:
            low, high = model.jnt_range[joint] - model.qpos0[self._address]
        else:
            low, high = (0, 0) if self.slides else (-math.pi, math.pi)
        self._travel = np.append(np.linspace(low, high, _POSES), 0)
        self.body, self.tip, self.lever = self._find_tip()

    @property
    def distance(self) -> float | None:
        """How far the tip is from a hinge's axis."""
        arm = np.cross(self._rest.xaxis[self.joint], self.tip - self._rest.xanchor[self.joint])
        return None if self.slides else float(np.linalg.norm(arm))

    @property
    def gear(self) -> float | None:
        """The sum of the motors' gears, if all are on the joint itself and it does not limit their force."""
        model, motors = self.model, np.flatnonzero(_rates(self.model, self._rest, self._dof)[0])
        is_direct = np.isin(model.actuator_trntype[motors], _BY_JOINT).all() and not model.jnt_actfrclimited[self.joint]
        return float(np.abs(model.actuator_gear[motors, 0]).sum()) if is_direct else None

    def load_point(self, reach: float) -> Floats:
        """The point this share of the way from a hinge's axis to the tip, in the frame of `body`."""
        rest, axis = self._rest, self._rest.xaxis[self.joint]
        arm = self.tip - rest.xanchor[self.joint]
        point = self.tip if self.slides else self.tip - (1 - reach) * (arm - axis * (arm @ axis))
        return np.asarray((point - rest.xpos[self.body]) @ rest.xmat[self.body].reshape(3, 3))

    def footing(self) -> tuple[float, Floats]:
        """The ground's height, and the polygon on which the rest of the robot stands."""
        model, rest = self.model, self._rest
        others = np.setdiff1d(np.flatnonzero(model.geom_bodyid), self._geoms).tolist() or self._geoms.tolist()
        heights = {geom: lowest_point(model, rest, [geom]) for geom in others}
        ground = min(heights.values())
        feet = [geom for geom in others if heights[geom] <= ground + _ROCKING]
        return ground, support_polygon(model, rest, feet, ground + _ROCKING)

    def sweep(self, reach: float, ground: float) -> Iterator[Forces]:
        """The forces in the written pose, and wherever in the joint's travel the tip is above the ground."""
        model, data, dof = self.model, mujoco.MjData(self.model), self._dof
        point, tip = self.load_point(reach), self.load_point(1)
        for travel in self._travel:
            data.qpos[:] = self._rest.qpos
            data.qpos[self._address] += travel
            mujoco.mj_fwdPosition(model, data)
            turn, origin = data.xmat[self.body].reshape(3, 3), data.xpos[self.body]
            load = origin + turn @ point
            lever = self._lever(data, load)
            if abs(lever) < 1e-6 or (travel and (origin + turn @ tip)[2] < ground):
                continue
            up = math.copysign(1, lever)
            motor_rates, tendon_rates = _rates(model, data, dof)
            data.ctrl[:] = up * np.sign(motor_rates)
            mujoco.mj_fwdVelocity(model, data)
            mujoco.mj_fwdActuation(model, data)
            friction = model.dof_frictionloss[dof] + np.abs(tendon_rates) @ model.tendon_frictionloss
            yield Forces(
                lever=abs(lever),
                motors=float(up * data.qfrc_actuator[dof]),
                resistance=float(up * (data.qfrc_bias[dof] - data.qfrc_passive[dof]) + friction),
                motor_lever=up * self._lever(data, data.geom_xpos[self._geoms[0]]),
                load=load,
                centre=data.subtree_com[1].copy(),
            )

    def _lever(self, data: mujoco.MjData, point: Floats) -> float:
        axis = data.xaxis[self.joint]
        return float(axis[2] if self.slides else np.cross(axis, point - data.xanchor[self.joint])[2])

    def _find_tip(self) -> tuple[int, Floats, float]:
        """The body, the point and its greatest lever. A slide's point is its centre of mass."""
        model, rest, joint = self.model, self._rest, self.joint
        axis, own_body = rest.xaxis[joint], int(model.jnt_bodyid[joint])
        if self.slides:
            return own_body, rest.subtree_com[own_body].copy(), abs(float(axis[2]))
        rollers = [
            body for body in set(model.geom_bodyid[self._geoms].tolist()) - {own_body} if _has_wheel(model, rest, body)
        ]
        geoms = [geom for geom in self._geoms if model.geom_bodyid[geom] not in rollers] or self._geoms
        clouds = [
            size_points(model, geom) @ rest.geom_xmat[geom].reshape(3, 3).T + rest.geom_xpos[geom] for geom in geoms
        ]
        points, bodies = np.vstack(clouds), np.repeat(model.geom_bodyid[geoms], [len(cloud) for cloud in clouds])
        sideways = np.cross(axis, points - rest.xanchor[joint])
        levers = np.outer(sideways[:, 2], np.cos(self._travel))
        levers += np.outer(np.cross(axis, sideways)[:, 2], np.sin(self._travel))
        greatest = np.abs(levers).max(axis=1)
        best = int((greatest + 1e-6 * points[:, 0]).argmax())  # Of two ends that are alike, the front one.
        along = points[bodies == bodies[best]] @ axis
        tip = points[best] + axis * ((along.min() + along.max()) / 2 - points[best] @ axis)
        return int(bodies[best]), tip, float(greatest[best])


def find_lifters(robot_xml: str) -> dict[str, Lifter]:
    """The powered hinges and slides that can raise something, by name, in a body's processed MJCF."""
    model = copy.copy(shared_model(robot_xml))
    model.opt.disableflags |= int(mujoco.mjtDisableBit.mjDSBL_CONSTRAINT) | int(mujoco.mjtDisableBit.mjDSBL_CONTACT)
    model.actuator_history[:] = model.actuator_delay[:] = 0  # A delayed command arrives in the end.
    rest = mujoco.MjData(model)
    rest.qpos[:7] = 0, 0, 0, 1, 0, 0, 0
    mujoco.mj_fwdPosition(model, rest)
    lifters = {}
    for joint in np.flatnonzero(np.isin(model.jnt_type, (_HINGE, _SLIDE))).tolist():
        if _is_wheel(model, rest, joint) or not _rates(model, rest, model.jnt_dofadr[joint])[0].any():
            continue
        if (lifter := Lifter(model, rest, joint)).lever >= _MIN_LEVER:
            lifters[model.joint(joint).name or f"unnamed joint {joint}"] = lifter
        if len(lifters) > MAX_LIFTERS:
            raise InputError(f"The robot has too many lifting joints to try; the limit is {MAX_LIFTERS}.")
    return lifters


def _rates(model: mujoco.MjModel, data: mujoco.MjData, dof: int) -> tuple[Floats, Floats]:
    """How fast each motor and each tendon moves when one degree of freedom moves at a speed of 1."""
    data.qvel[dof] = 1
    mujoco.mj_fwdVelocity(model, data)
    data.qvel[dof] = 0
    return data.actuator_velocity.round(9), data.ten_velocity.copy()


def _moved_bodies(model: mujoco.MjModel, joint: int) -> NDArray[np.bool_]:
    """For each body, whether the joint moves it. MuJoCo numbers a body's descendants straight after it."""
    body, ids = model.jnt_bodyid[joint], np.arange(model.nbody)
    beyond = np.flatnonzero((ids > body) & (model.body_parentid < body))
    return np.asarray((ids >= body) & (ids < (beyond[0] if len(beyond) else model.nbody)))


def _is_wheel(model: mujoco.MjModel, data: mujoco.MjData, joint: int) -> bool:
    if model.jnt_type[joint] != _HINGE or model.jnt_limited[joint]:
        return False
    offset = data.subtree_com[model.jnt_bodyid[joint]] - data.xanchor[joint]
    return bool(np.linalg.norm(np.cross(data.xaxis[joint], offset)) < _OFF_CENTRE)


def _has_wheel(model: mujoco.MjModel, data: mujoco.MjData, body: int) -> bool:
    first = model.body_jntadr[body]
    return any(_is_wheel(model, data, joint) for joint in range(first, first + model.body_jntnum[body]))
