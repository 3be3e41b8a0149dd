"""A ghost: an earlier run of a game, drawn translucent among the robots of the present one."""

from dataclasses import dataclass

import numpy as np
from lxml import etree

from engine.arena.composition import add_prefix
from engine.match.recording import Recording
from engine.match.result import Result
from engine.util.arrays import Floats
from engine.util.mjcf_compiler import parse_mjcf
from studio.games.camera import Camera, following, robot_positions

_COLOURS = ("1 0.62 0.64 0.3", "0.6 0.78 1 0.3")  # red's and blue's


@dataclass(frozen=True, eq=False)
class Ghost:
    """The recording of an earlier run, and how it ended. `side` is that of the designer's bot."""

    recording: Recording
    side: int
    ending: str
    result: Result | None  # None if it was stopped

    def qpos(self, tick: int) -> Floats:
        return self.recording.qpos(self._held(tick))

    def place(self, tick: int) -> Floats:
        """Where the designer's bot was."""
        return np.asarray(robot_positions(self.recording, self._held(tick), self._held(tick) + 1)[0, self.side])

    def widened(self, camera: Camera, tick: int, aspect: float) -> Camera:
        """Takes a camera that follows the present robots, and moves it back until it shows the ghost's too."""
        other = following(camera, self.recording, self._held(tick), aspect)
        targets = np.array([camera.target, other.target])
        both = camera.framing(targets.mean(axis=0), float(np.linalg.norm(targets[0] - targets[1])) / 2, aspect)
        return both.zoomed(1 + max(camera.distance, other.distance) / both.distance)

    def _held(self, tick: int) -> int:
        """Once its game is over, a ghost stays where it ended."""
        return min(tick, len(self.recording) - 1)


def with_ghost(model_xml: str, ghost_xml: str) -> str:
    """One model for drawing, from those of two games. Its `qpos` is the ghost's followed by the present game's.

    The ghost brings its own bodies, so they need not resemble the present ones.
    """
    model, ghost = parse_mjcf(model_xml), parse_mjcf(ghost_xml)
    robots = ghost.xpath("worldbody/body[not(@name='arena')]")
    add_prefix(ghost, "ghost_")
    etree.strip_attributes(ghost, "material")
    for robot, colour in zip(robots, _COLOURS, strict=True):
        for geom in robot.iter("geom"):
            geom.set("rgba", colour)
    model.findall("worldbody")[0][:0] = robots
    model.findall("default")[0].extend(ghost.findall("default/default"))
    model.findall("asset")[0].extend(ghost.findall("asset/mesh"))
    return etree.tostring(model, encoding="unicode")
