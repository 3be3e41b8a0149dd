"""The camera that looks at the arena. Metres in the world's frame, and degrees as in MuJoCo's free camera."""

import math
from dataclasses import dataclass, replace

import numpy as np

from engine.arena.sides import SIDES
from engine.match.recording import Recording
from engine.rules import GAME
from engine.util.arrays import Floats

FIELD_OF_VIEW = 36.0  # vertical
_TANGENT = math.tan(math.radians(FIELD_OF_VIEW / 2))
_NEAREST, _FARTHEST = 0.3, 70.0
_ROOM_AROUND_ROBOTS = 2.0
_BOX_MARGIN = 1.45  # leaves room for the buttons over the picture
_END_ON = math.cos(math.radians(3))
_ORTHOGRAPHIC_EYE = 12.0  # m from the target, so that zooming in never cuts the robot open

PERSPECTIVE = "Perspective"

Point = tuple[float, float, float]


@dataclass(frozen=True)
class Camera:
    """An `orthographic` camera shows all at the size that a perspective one shows things at its target."""

    target: Point = (0.0, 0.0, GAME.platform_top)
    distance: float = 24.0
    azimuth: float = 140.0
    elevation: float = -26.0
    orthographic: bool = False

    @property
    def view(self) -> str:
        """The key of VIEWS that it looks along, or PERSPECTIVE."""
        direction = replace(self, target=Camera.target, distance=Camera.distance)
        return next((name for name, camera in VIEWS.items() if camera == direction), PERSPECTIVE)

    @property
    def height(self) -> float:
        """How many metres the picture's height spans at the target."""
        return 2 * _TANGENT * self.distance

    @property
    def eye_distance(self) -> float:
        return _ORTHOGRAPHIC_EYE if self.orthographic else self.distance

    def orbited(self, right: float, down: float) -> "Camera":
        """Turns the camera about its target, which ends an orthographic view."""
        elevation = min(max(self.elevation - down, -90), 20)
        return replace(self, azimuth=self.azimuth - right, elevation=elevation, orthographic=False)

    def panned(self, right: float, down: float) -> "Camera":
        """Moves the camera sideways and up or down, by fractions of the picture's height."""
        across, up, _ = self._axes()
        return self.aimed(self.target + (down * up - right * across) * self.height)

    def zoomed(self, factor: float) -> "Camera":
        return replace(self, distance=min(max(self.distance * factor, _NEAREST), _FARTHEST))

    def aimed(self, target: Floats | Point) -> "Camera":
        x, y, z = map(float, target)
        return replace(self, target=(x, y, z))

    def framing(self, centre: Floats | Point, radius: float, aspect: float) -> "Camera":
        """Keeps the direction, and fits a sphere into a picture whose width is `aspect` times its height."""
        return replace(self.aimed(centre), distance=radius / (_TANGENT * min(1.0, aspect))).zoomed(1)

    def framing_box(self, box: Floats, aspect: float) -> "Camera":
        """Fits a box, given by its low and its high corner, into an orthographic picture."""
        width, height, _ = np.abs(self._axes()) @ (box[1] - box[0])
        return self.framing(box.mean(axis=0), _BOX_MARGIN * max(height, width / aspect) / 2, aspect=1)

    def above(self, point: Floats, radius: float) -> Floats:
        """A point seen just above a level disc about `point`."""
        return np.asarray(point + self._axes()[1] * radius * abs(math.sin(math.radians(self.elevation))))

    def project(self, points: Floats) -> Floats:
        """Where points appear: right of and below the centre, in picture heights. NaN behind the camera."""
        seen = (points - self.target) @ self._axes().T
        scale = self.height if self.orthographic else 2 * _TANGENT * (seen[..., 2:] + self.distance)
        return np.asarray(seen[..., :2] * (1, -1) / np.where(scale > 0, scale, np.nan))

    def ray(self, right: float, down: float) -> tuple[Floats, Floats]:
        """The origin and the unit direction of the ray whose points `project` puts at this place."""
        across, up, forward = self._axes()
        if self.orthographic:
            return self.target + self.height * (right * across - down * up) - self.eye_distance * forward, forward
        direction = forward + 2 * _TANGENT * (right * across - down * up)
        return self.target - self.distance * forward, direction / np.linalg.norm(direction)

    def sees_end_on(self, line: Floats) -> bool:
        """Whether a line of two points runs along an orthographic view, so that it looks like a point."""
        if not self.orthographic or len(line) != 2:
            return False
        way = line[1] - line[0]
        return bool(abs(way @ self._axes()[2]) > _END_ON * np.linalg.norm(way))

    def picture_height(self, point: Floats) -> float:
        """How many metres the picture's height spans at the depth of `point`."""
        if self.orthographic:
            return self.height
        return 2 * _TANGENT * float((point - self.target) @ self._axes()[2] + self.distance)

    def _axes(self) -> Floats:
        """The camera's right, up and forward directions."""
        turn, tilt = math.radians(self.azimuth), math.radians(self.elevation)
        x, y, level, rise = math.cos(turn), math.sin(turn), math.cos(tilt), math.sin(tilt)
        return np.array([[y, -x, 0], [-rise * x, -rise * y, level], [level * x, level * y, rise]])


# Of a robot that faces +X. The side and the top view have its front to the right, as a mesh's profile is drawn.
VIEWS = {
    "Front": Camera(azimuth=180, elevation=0, orthographic=True),
    "Side": Camera(azimuth=90, elevation=0, orthographic=True),
    "Top": Camera(azimuth=90, elevation=-90, orthographic=True),
}


def opening(recording: Recording) -> Camera:
    """The first camera of a game: side on, with red to the left."""
    ((red, blue),) = robot_positions(recording, 0, 1)
    return Camera(azimuth=math.degrees(math.atan2(blue[1] - red[1], blue[0] - red[0])) + 70)


def following(camera: Camera, recording: Recording, tick: int, aspect: float) -> Camera:
    """A camera that frames both robots at this tick, from the same side as `camera`."""
    (places,) = robot_positions(recording, tick, tick + 1)
    radius = float(np.linalg.norm(places[0] - places[1])) / 2 + _ROOM_AROUND_ROBOTS
    # Steeper near the rim, which would otherwise hide a robot that falls on the far side.
    fallen = max(0.0, GAME.platform_top - places[:, 2].min())
    camera = replace(camera, elevation=Camera().elevation - 12 * min(fallen, GAME.platform_top))
    return camera.framing(places.mean(axis=0), radius, aspect)


def overhead(aspect: float) -> Camera:
    return Camera(azimuth=90, elevation=-90).framing(Camera().target, 1.22 * GAME.ring_radius, aspect)


def robot_positions(recording: Recording, start: int, stop: int) -> Floats:
    """Where the robots were from tick `start` up to `stop`, as [tick, side, xyz]."""
    signals = recording.signals(start, stop)
    return np.array([[signals[f"{side}_{axis}"] for axis in "xyz"] for side in SIDES]).transpose(2, 0, 1)
