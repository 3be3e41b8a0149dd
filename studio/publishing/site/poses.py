"""A recording's poses, thinned and packed for the viewer."""

from typing import Any

import numpy as np

from engine.match.recording import SIGNALS, Recording
from engine.rules import GAME
from engine.util.arrays import Floats
from studio.games.camera import opening
from studio.publishing.site.viewer_data import pack

MAX_BYTES_A_MINUTE = 200_000

_ROOT = 7  # a free joint's numbers
_ROOT_STEP, _JOINT_STEP = 5e-4, 1e-3  # metres, radians, or a quaternion's parts
_FEWEST_TICKS_APART = 2
_ROOTS_SHARE, _PAGE_SHARE = 0.55, 0.1  # of the bytes
_SHORTEST_SECONDS = 10  # A shorter game may take as many bytes as one of this length.


def packed_poses(recording: Recording, red_positions: int) -> dict[str, Any]:
    """The two robots' `qpos`, of which the first `red_positions` are red's.

    The roots and the other joints are kept apart, so that a robot with hundreds of joints still travels smoothly.
    """
    poses = recording.rows(0, columns=slice(len(SIGNALS), len(SIGNALS) + recording.nq))
    roots = [*range(_ROOT), *range(red_positions, red_positions + _ROOT)]
    joints = [column for column in range(recording.nq) if column not in roots]
    room = MAX_BYTES_A_MINUTE * max(len(poses) * GAME.control_dt, _SHORTEST_SECONDS) / 60
    tracks = [_track(poses, roots, _ROOT_STEP, room * _ROOTS_SHARE)]
    if joints:
        tracks.append(_track(poses, joints, _JOINT_STEP, room * (1 - _PAGE_SHARE) - len(tracks[0]["data"])))
    first_view = {"azimuth": round(opening(recording).azimuth, 1)}
    return {"lastTick": len(poses) - 1, "tickSeconds": GAME.control_dt, "tracks": tracks} | first_view


def _track(poses: Floats, columns: list[int], step: float, room: float) -> dict[str, Any]:
    """Some columns at the last tick and at every few before it: as many as fit in `room` bytes."""
    apart, last = _FEWEST_TICKS_APART, len(poses) - 1
    while True:
        packed = pack(poses[np.ix_([*range(0, last, apart), last], columns)], [step] * len(columns))
        if len(packed["data"]) <= room or apart >= last:
            return {"columns": columns, "ticksApart": apart, **packed}
        apart = max(apart + 1, round(apart * len(packed["data"]) / room))
