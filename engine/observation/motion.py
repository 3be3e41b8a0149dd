"""Positions and velocities of every part of a robot, as the rows that `records.robot_parts` reads."""

from typing import NamedTuple

import mujoco
import numpy as np
from numpy.typing import NDArray

from engine.arena.team import Team, rows
from engine.observation.wire import MOTION_WIDTH
from engine.util.arrays import Floats
from engine.util.jit import Runner, kernel


class _Attachments(NamedTuple):
    """Coordinate frames that are fixed to bodies."""

    bodies: NDArray[np.int64]
    quaternions: Floats  # in the body's frame
    positions: Floats  # in the world


class Motion:
    def __init__(self, model: mujoco.MjModel, data: mujoco.MjData, team: Team, run: Runner) -> None:
        bodies, geoms, sites = rows(team.bodies), rows(team.geoms), rows(team.sites)
        self._tendons = rows(team.tendons)
        unturned = np.tile([1.0, 0.0, 0.0, 0.0], (2 * len(team.bodies), 1))
        owners = [team.bodies, team.bodies, model.geom_bodyid[geoms], model.site_bodyid[sites]]
        self._positions = [data.xpos[bodies], data.xipos[bodies], data.geom_xpos[geoms], data.site_xpos[sites]]
        self._frames = _Attachments(
            np.concatenate(owners).astype(np.int64),
            np.concatenate([unturned, model.geom_quat[geoms], model.site_quat[sites]]),
            np.concatenate(self._positions),
        )
        self._rows = np.zeros((len(self._frames.bodies) + len(team.tendons), MOTION_WIDTH))
        self._arguments = (len(unturned), data.xquat, data.cvel, data.subtree_com[team.bodies.start])
        self._data, self._write = data, run(_write_motion)

    def measure(self) -> bytes:
        np.concatenate(self._positions, out=self._frames.positions)
        self._write(self._rows, self._frames, *self._arguments)
        if len(tendons := self._rows[len(self._frames.bodies) :]):
            tendons[:, 0], tendons[:, 1] = self._data.ten_length[self._tendons], self._data.ten_velocity[self._tendons]
        return self._rows.tobytes()


@kernel
def _write_motion(
    out: Floats, frames: _Attachments, first_geom: int, xquat: Floats, cvel: Floats, centre: Floats
) -> None:
    """Write a row for each frame. `cvel` is each body's angular velocity, and its linear velocity at `centre`."""
    for row in range(len(frames.bodies)):
        body = frames.bodies[row]
        p, q, spin = xquat[body], frames.quaternions[row], cvel[body]
        w = p[0] * q[0] - p[1] * q[1] - p[2] * q[2] - p[3] * q[3]
        sign = -1.0 if w < 0 and row >= first_geom else 1.0
        out[row, 3] = sign * w
        for a in range(3):
            b, c = (a + 1) % 3, (a + 2) % 3
            out[row, a] = frames.positions[row, a]
            out[row, 4 + a] = sign * (p[0] * q[1 + a] + p[1 + a] * q[0] + p[1 + b] * q[1 + c] - p[1 + c] * q[1 + b])
            swing = spin[b] * (frames.positions[row, c] - centre[c]) - spin[c] * (frames.positions[row, b] - centre[b])
            out[row, 7 + a] = spin[3 + a] + swing
            out[row, 10 + a] = spin[a]
