"""The presenter's cameras, which move smoothly enough for a large screen."""

import math
from collections.abc import Sequence

import numpy as np

from engine.arena.sides import SIDES, Side
from engine.match.recording import Recording
from engine.rules import GAME
from engine.util.arrays import Floats
from studio.games.camera import Camera, opening, robot_positions

_SMOOTHING_TICKS = round(0.6 / GAME.control_dt)
_TURN_SECONDS, _FASTEST_TURN = 2.0, 14.0  # to catch up with the robots; degrees a second
_SIDE_ON = 70.0  # degrees from the line between the robots, as in the opening
_ELEVATION, _CLOSE_ELEVATION = -24.0, -17.0
_STEEPER_A_METRE = 14.0  # degrees, as a robot falls behind the rim
_ROOM, _CLOSE_ROOM = 2.3, 1.7  # metres about the robots
_LEAST_ROOM = 1.3  # about a robot that outruns the smoothing
_NEAR = 4.0  # metres within which the opponent belongs in a close-up
_FROM_OUTSIDE = 125.0  # degrees from the line that leads out over the rim


class TrackingCamera:
    """Keeps both robots of a recorded game in view. It reads no later tick, so it never hints at what is to come."""

    def __init__(self, recording: Recording) -> None:
        self._places = robot_positions(recording, 0, len(recording))
        self._azimuths = _turning(opening(recording).azimuth, self._places)

    def at(self, tick: int, aspect: float) -> Camera:
        recent = self._recent(tick)
        fallen = min(max(GAME.platform_top - recent[..., 2].min(axis=1).mean(), 0.0), GAME.platform_top)
        camera = Camera(azimuth=self._azimuths[tick], elevation=_ELEVATION - _STEEPER_A_METRE * fallen)
        return _framing(camera, recent, _ROOM, aspect)

    def close_up(self, tick: int, aspect: float, deciding_tick: int, losers: Sequence[Side]) -> Camera:
        """The camera for a replay: low, outside the ring, and on the loser and whoever was near it."""
        then, loser = self._places[deciding_tick], SIDES.index(losers[0]) if losers else 0
        near = np.linalg.norm(then - then[loser], axis=1) < _NEAR
        outward = math.degrees(math.atan2(then[loser, 1], then[loser, 0]))
        camera = Camera(azimuth=outward + _FROM_OUTSIDE, elevation=_CLOSE_ELEVATION)
        return _framing(camera, self._recent(tick, _SMOOTHING_TICKS // 3)[:, near], _CLOSE_ROOM, aspect)

    def _recent(self, tick: int, count: int = _SMOOTHING_TICKS) -> Floats:
        return self._places[max(0, tick - count) : tick + 1]


def _framing(camera: Camera, recent: Floats, room: float, aspect: float) -> Camera:
    """Frames where the robots have lately been, or wider if they have left it. `recent` is by tick and robot."""
    centre = recent.mean(axis=(0, 1))
    usual = np.linalg.norm(recent - recent.mean(axis=1, keepdims=True), axis=2).mean()
    now = np.linalg.norm(recent[-1] - centre, axis=1).max()
    # Side on, the robots spread across the picture, which has more room that way.
    return camera.framing(centre, float(max(0.7 * usual + room, 0.8 * now + _LEAST_ROOM)), aspect)


def _turning(azimuth: float, places: Floats) -> list[float]:
    """An azimuth for each tick, which turns slowly towards whichever side-on view is nearer."""
    x, y, _ = (places[:, 1] - places[:, 0]).T
    azimuths = []
    for line in np.degrees(np.arctan2(y, x)).tolist():
        behind = (line + _SIDE_ON - azimuth + 90) % 180 - 90
        azimuth += min(max(behind / _TURN_SECONDS, -_FASTEST_TURN), _FASTEST_TURN) * GAME.control_dt
        azimuths.append(azimuth)
    return azimuths
