"""Where the arena is seen from. Metres in the world's frame; angles in degrees, as MuJoCo's free camera has them."""

import math
from dataclasses import dataclass, replace

import numpy as np

from engine.match.recording import Floats
from engine.rules import GAME

FIELD_OF_VIEW = 36.0  # vertical
_TANGENT = math.tan(math.radians(FIELD_OF_VIEW / 2))
_NEAREST, _FARTHEST = 0.3, 70.0

Point = tuple[float, float, float]


@dataclass(frozen=True)
class Camera:
    target: Point = (0.0, 0.0, GAME.platform_top)
    distance: float = 24.0
    azimuth: float = 140.0
    elevation: float = -26.0

    def orbited(self, right: float, down: float) -> "Camera":
        return replace(self, azimuth=self.azimuth - right, elevation=min(max(self.elevation - down, -90), 20))

    def panned(self, right: float, down: float) -> "Camera":
        """By fractions of the picture's height."""
        across, up, _ = self._axes()
        return self.aimed(self.target + (down * up - right * across) * 2 * _TANGENT * self.distance)

    def zoomed(self, factor: float) -> "Camera":
        return replace(self, distance=min(max(self.distance * factor, _NEAREST), _FARTHEST))

    def aimed(self, target: Floats | Point) -> "Camera":
        x, y, z = map(float, target)
        return replace(self, target=(x, y, z))

    def framing(self, centre: Floats | Point, radius: float, aspect: float) -> "Camera":
        """From the same direction, with a sphere filling a picture whose width is `aspect` times its height."""
        return replace(self.aimed(centre), distance=radius / (_TANGENT * min(1.0, aspect))).zoomed(1)

    def above(self, point: Floats, radius: float) -> Floats:
        """A point seen just above a level disc about `point`."""
        return np.asarray(point + self._axes()[1] * radius * abs(math.sin(math.radians(self.elevation))))

    def project(self, points: Floats) -> Floats:
        """Right of and below the picture's centre, in fractions of its height. NaN behind the camera."""
        seen = (points - self.target) @ self._axes().T
        scale = 2 * _TANGENT * (seen[..., 2:] + self.distance)
        return np.asarray(seen[..., :2] * (1, -1) / np.where(scale > 0, scale, np.nan))

    def _axes(self) -> Floats:
        """Right, up and forward."""
        turn, tilt = math.radians(self.azimuth), math.radians(self.elevation)
        x, y, level, rise = math.cos(turn), math.sin(turn), math.cos(tilt), math.sin(tilt)
        return np.array([[y, -x, 0], [-rise * x, -rise * y, level], [level * x, level * y, rise]])
