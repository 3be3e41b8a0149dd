"""Which motors drive a robot, and which way, found by trying them.

Each is tried in the air, since a wheel may meet the ground only once the robot rocks, and then all on the platform.
"""

from dataclasses import dataclass
from functools import lru_cache

import mujoco
import numpy as np
from numpy.typing import NDArray

from engine.util.arrays import Floats
from studio.bots.rig.simulation import Rig, SimulationFailed, open_rig, ticks

MAX_MOTORS = 100

_SPIN_SECONDS, _RUN_SECONDS = 0.05, 0.8
_MIN_SPIN = 0.01  # rad/s
_MIN_SPEED = 0.01  # m/s
_MIN_LEVER = 0.02  # m: a wheel nearer the middle than this does not steer
_SHARE = 0.2  # of the largest; anything less is a side effect
_MIN_TOUCHES = 5  # control steps
_NO_WHEELS = (
    "It cannot drive: no motor turns a wheel that rolls it along the platform. See that driven wheels reach the "
    "ground and that their joints have no range. Legs need a gait, so test those in a game."
)


@dataclass(frozen=True, eq=False)
class Steering:
    """The commands, each −1, 0 or 1, that go forward and that turn left. `problem` says why there are none."""

    forward: Floats
    left: Floats
    problem: str = ""

    def commands(self, throttle: float, turn: float) -> Floats:
        return np.clip(throttle * self.forward + turn * self.left, -1, 1)


@lru_cache(maxsize=8)
def find_steering(robot_xml: str) -> Steering:
    """Finds the steering of a body's processed MJCF. Forward is +X, or +Y if the wheels roll that way."""
    with open_rig(robot_xml) as rig:
        none = np.zeros(len(rig.motors))
        if not len(none):
            return Steering(none, none, "It cannot drive: it has no motors.")
        if len(none) > MAX_MOTORS:
            return Steering(none, none, f"Its {len(none)} motors are too many to try; the limit is {MAX_MOTORS}.")
        try:
            return _try_motors(rig) or Steering(none, none, _NO_WHEELS)
        except SimulationFailed as failure:
            return Steering(none, none, f"It cannot drive. {failure}")


def _try_motors(rig: Rig) -> Steering | None:
    rig.reset(held=True)
    rolls = np.array([_rolls(rig, commands) for commands in np.eye(len(rig.motors))])
    rig.reset()
    along_x, along_y = np.abs(rolls).sum(axis=(0, 1))
    axis = int(along_y > 2 * along_x)
    grounded, moved = _run(rig, _signs(rolls[..., axis].sum(axis=1), _SHARE))
    rolls *= grounded[:, None]
    x, y = (rig.data.xanchor - rig.data.subtree_com[rig.root]).T[:2]
    turning = (x * rolls[..., 1] - y * rolls[..., 0]).sum(axis=1)
    steering = Steering(_signs(rolls[..., axis].sum(axis=1), _SHARE), _signs(turning, _MIN_LEVER))
    return steering if moved and steering.forward.any() else None


def _signs(effects: Floats, least: float) -> Floats:
    return np.where(np.abs(effects) > least, np.sign(effects), 0.0)


def _rolls(rig: Rig, commands: Floats) -> Floats:
    """[joint, xy]: the way that each joint would roll if it were a wheel's, the fastest being 1 long."""
    spins = _spins(rig, commands) - _spins(rig, -commands)
    rates = np.linalg.norm(spins, axis=1, keepdims=True)
    if rates.max() < _MIN_SPIN:
        return np.zeros((len(spins), 2))
    return np.asarray(np.cross(spins * (rates > _SHARE * rates.max()), (0, 0, 1))[:, :2] / rates.max())


def _spins(rig: Rig, commands: Floats) -> Floats:
    """[joint, xyz]: the angular velocity that the commands soon give each joint that can turn without end."""
    model = rig.model
    spins = np.zeros((model.njnt, 3))
    with rig.temporarily():
        for _ in ticks(_SPIN_SECONDS):
            rig.step(commands)
        np.add.at(spins, model.dof_jntid, rig.data.cdof[:, :3] * rig.data.qvel[:, None])
    spins[model.jnt_limited.astype(bool) | (model.jnt_type == int(mujoco.mjtJoint.mjJNT_FREE))] = 0
    return spins


def _run(rig: Rig, forward: Floats) -> tuple[NDArray[np.bool_], bool]:
    """Drives ahead and back. Returns the joints that bore on the platform, as a weapon's does not, and if it moved."""
    model = rig.model
    touches, velocities = np.zeros(model.nbody), []
    for throttle in (1, -1):
        with rig.temporarily():
            for tick in (run := ticks(_RUN_SECONDS)):
                rig.step(throttle * forward * min(1, 2 * tick / len(run)))
                pairs = np.sort(model.geom_bodyid[rig.data.contact.geom], axis=1)
                touches[np.unique(pairs[pairs[:, 0] < rig.root, 1])] += 1
            velocities.append(rig.velocity)
    for body in range(model.nbody - 1, rig.root, -1):
        touches[model.body_parentid[body]] += touches[body]
    moved = np.linalg.norm(velocities[0] - velocities[1]) > _MIN_SPEED
    return touches[model.jnt_bodyid] >= _MIN_TOUCHES, bool(moved)
