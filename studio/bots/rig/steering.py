"""Which motors drive a robot, and which way, found by trying them.

Each is tried in the air, since a wheel may meet the ground only once the robot rocks, and then all on the platform.
"""

from dataclasses import dataclass
from functools import lru_cache

import mujoco
import numpy as np
from numpy.typing import NDArray

from engine.util.arrays import Floats
from studio.bots.rig.bench import Bench, Breakdown, open_bench, ticks

MAX_MOTORS = 100

_SPIN_SECONDS, _RUN_SECONDS = 0.05, 0.8
_LEAST_SPIN = 0.01  # rad/s
_LEAST_SPEED = 0.01  # m/s
_LEAST_LEVER = 0.02  # m: a wheel nearer the middle than this does not steer
_SHARE = 0.2  # of the largest; anything less is a side effect
_LEAST_TOUCHES = 5  # control steps
_NO_WHEELS = (
    "It cannot drive: no motor turns a wheel that rolls it along the platform. See that driven wheels reach the "
    "ground and that their joints have no range. Legs need a gait, so test those in a game."
)


@dataclass(frozen=True, eq=False)
class Steering:
    """The commands, each −1, 0 or 1, that go forward and that turn left. `obstacle` says why there are none."""

    forward: Floats
    left: Floats
    obstacle: str = ""

    def commands(self, throttle: float, turn: float) -> Floats:
        return np.clip(throttle * self.forward + turn * self.left, -1, 1)


@lru_cache(maxsize=8)
def find_steering(robot_xml: str) -> Steering:
    """For a body's processed MJCF. Forward is +X, or +Y if the wheels roll that way."""
    with open_bench(robot_xml) as bench:
        return _steering(bench)


def _steering(bench: Bench) -> Steering:
    none = np.zeros(len(bench.motors))
    if not len(none):
        return Steering(none, none, "It cannot drive: it has no motors.")
    if len(none) > MAX_MOTORS:
        return Steering(none, none, f"Its {len(none)} motors are too many to try; the limit is {MAX_MOTORS}.")
    try:
        return _tried(bench) or Steering(none, none, _NO_WHEELS)
    except Breakdown as breakdown:
        return Steering(none, none, f"It cannot drive. {breakdown}")


def _tried(bench: Bench) -> Steering | None:
    bench.reset(held=True)
    rolls = np.array([_rolls(bench, commands) for commands in np.eye(len(bench.motors))])
    bench.reset()
    along_x, along_y = np.abs(rolls).sum(axis=(0, 1))
    axis = int(along_y > 2 * along_x)
    grounded, moved = _run(bench, _signs(rolls[..., axis].sum(axis=1), _SHARE))
    rolls *= grounded[:, None]
    x, y = (bench.data.xanchor - bench.data.subtree_com[bench.root]).T[:2]
    turning = (x * rolls[..., 1] - y * rolls[..., 0]).sum(axis=1)
    steering = Steering(_signs(rolls[..., axis].sum(axis=1), _SHARE), _signs(turning, _LEAST_LEVER))
    return steering if moved and steering.forward.any() else None


def _signs(effects: Floats, least: float) -> Floats:
    return np.where(np.abs(effects) > least, np.sign(effects), 0.0)


def _rolls(bench: Bench, commands: Floats) -> Floats:
    """[joint, xy]: the way that each joint would roll if it were a wheel's, the fastest being 1 long."""
    spins = _spins(bench, commands) - _spins(bench, -commands)
    rates = np.linalg.norm(spins, axis=1, keepdims=True)
    if rates.max() < _LEAST_SPIN:
        return np.zeros((len(spins), 2))
    return np.asarray(np.cross(spins * (rates > _SHARE * rates.max()), (0, 0, 1))[:, :2] / rates.max())


def _spins(bench: Bench, commands: Floats) -> Floats:
    """[joint, xyz]: the angular velocity that the commands soon give each joint that can turn without end."""
    model = bench.model
    spins = np.zeros((model.njnt, 3))
    with bench.aside():
        for _ in ticks(_SPIN_SECONDS):
            bench.step(commands)
        np.add.at(spins, model.dof_jntid, bench.data.cdof[:, :3] * bench.data.qvel[:, None])
    spins[model.jnt_limited.astype(bool) | (model.jnt_type == int(mujoco.mjtJoint.mjJNT_FREE))] = 0
    return spins


def _run(bench: Bench, forward: Floats) -> tuple[NDArray[np.bool_], bool]:
    """Drive ahead and back. Returns the joints that bore on the platform, as a weapon's does not, and if it moved."""
    model = bench.model
    touches, velocities = np.zeros(model.nbody), []
    for throttle in (1, -1):
        with bench.aside():
            for tick in (run := ticks(_RUN_SECONDS)):
                bench.step(throttle * forward * min(1, 2 * tick / len(run)))
                pairs = np.sort(model.geom_bodyid[bench.data.contact.geom], axis=1)
                touches[np.unique(pairs[pairs[:, 0] < bench.root, 1])] += 1
            velocities.append(bench.velocity)
    for body in range(model.nbody - 1, bench.root, -1):
        touches[model.body_parentid[body]] += touches[body]
    moved = np.linalg.norm(velocities[0] - velocities[1]) > _LEAST_SPEED
    return touches[model.jnt_bodyid] >= _LEAST_TOUCHES, bool(moved)
