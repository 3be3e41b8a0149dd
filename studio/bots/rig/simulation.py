"""The rig's simulation: one robot on the game's platform, made endless by moving the robot back as it drives."""

import math
from collections.abc import Iterator
from contextlib import contextmanager

import mujoco
import numpy as np
from lxml import etree
from numpy.typing import ArrayLike

from engine.arena.composition import compose
from engine.arena.simulation import settle
from engine.arena.spawn import spawn_height
from engine.arena.team import Team
from engine.errors import ArenaError
from engine.findings import errors
from engine.physics.accelerator import accelerated
from engine.robot.body import BodyReport
from engine.robot.spans import rest_bounds
from engine.rules import GAME
from engine.util.arrays import Floats
from engine.util.mjcf_compiler import compile_mjcf, parse_mjcf
from studio.bots.rig.lift_capacity import Load, load_place

STRIDE = 2.0  # m: the robot is moved back by multiples of this

_MEMORY = '<size memory="256M"/></mujoco>'
_LOAD = "load"  # its body's name, which no prefixed name of the robot can equal
_LOAD_RADIUS = 0.1  # m, of gyration
_RESTING_SECONDS = 0.5
_HELD_HEIGHT = 0.6  # m
_HELD_INERTIA = 1e9
_TIPPED = math.cos(math.radians(70))


class SimulationFailed(ArenaError):
    """The simulation cannot go on."""


def drivable_xml(report: BodyReport) -> str | None:
    """The processed body, if it can be simulated. Being too heavy or too large is no obstacle."""
    return report.xml if all(finding.rule in ("mass", "size") for finding in errors(report.findings)) else None


def ticks(seconds: float) -> range:
    return range(round(seconds / GAME.control_dt))


class Rig:
    """A robot being simulated. Make one with `open_rig`. Vectors are in the world's frame, and it starts facing +X."""

    def __init__(self, robot_xml: str, load: Load | None = None) -> None:
        self.xml = compose([robot_xml], [(0, 0, spawn_height(robot_xml))])
        simulated = _with_load(self.xml, load.mass_kg, *load_place(robot_xml, load)) if load else self.xml
        self.model = model = compile_mjcf(simulated.removesuffix("</mujoco>") + _MEMORY)
        self._load = int(model.body(_LOAD).id) if load else None
        self.data = mujoco.MjData(model)
        self.root = int(model.body_rootid[-1])
        self.motors = Team.find(model, "red", self.root).motor_names(model)
        self.mass = float(model.body_subtreemass[self.root])
        self._moved = np.zeros(3)
        self._held_pose: Floats | None = None

    @property
    def centre(self) -> Floats:
        """The centre of mass, as if the robot had never been moved back."""
        return np.asarray(self.data.subtree_com[self.root] + self._moved)

    @property
    def velocity(self) -> Floats:
        """The velocity of the centre of mass over the ground: x and y."""
        mujoco.mj_subtreeVel(self.model, self.data)
        return np.array(self.data.subtree_linvel[self.root, :2])

    @property
    def load_position(self) -> Floats | None:
        """Where the load is, in the frame of `qpos`."""
        return None if self._load is None else np.array(self.data.xpos[self._load])

    @property
    def turn_rate(self) -> float:
        """The rate of turn in rad/s, positive to the left."""
        return float(self.data.cvel[self.root, 2])

    @property
    def tipped(self) -> bool:
        return bool(self.data.xmat[self.root, 8] < _TIPPED)

    @property
    def spans(self) -> Floats:
        """Length, width and height, as the referee measures them."""
        return rest_bounds(self.model, self.data, self.root)[0].spans

    def reset(self, *, held: bool = False) -> None:
        """Puts the robot at rest in the middle of the platform or, if `held`, fixes its root in the air above it."""
        model, data = self.model, self.data
        mujoco.mj_resetData(model, data)
        data.qpos[2] += _HELD_HEIGHT if held else 0
        data.qpos[3:7] = 1, 0, 0, 0
        model.dof_armature[:6] = _HELD_INERTIA if held else 0
        self._held_pose = data.qpos[:7].copy() if held else None
        self._moved = np.zeros(3)
        with self._checked():
            settle(model, data)
        for _ in ticks(_RESTING_SECONDS):
            self.step(0)

    def step(self, commands: ArrayLike) -> None:
        """Simulates one control step. Raises SimulationFailed."""
        data = self.data
        data.ctrl[:] = np.clip(commands, -1, 1).astype(np.float32)
        if self._held_pose is not None:
            data.qpos[:7], data.qvel[:6] = self._held_pose, 0
        back = STRIDE * np.trunc(data.qpos[:2] / STRIDE)
        data.qpos[:2] -= back
        self._moved[:2] += back
        with self._checked():
            mujoco.mj_step(self.model, data, GAME.substeps)

    def pull(self, force: Floats) -> None:
        """Applies a level force for the next step, on the ground under the centre of mass, so it shifts no weight."""
        point = np.array([*self.data.subtree_com[self.root, :2], GAME.platform_top])
        level = np.array([*force, 0.0])
        self.data.xfrc_applied[self.root] = *level, *np.cross(point - self.data.xipos[self.root], level)

    @contextmanager
    def temporarily(self) -> Iterator[None]:
        """Undoes whatever is simulated inside the block."""
        data, moved = self.data, self._moved
        self.data, self._moved = mujoco.MjData(self.model), moved.copy()
        mujoco.mj_copyData(self.data, self.model, data)
        try:
            yield
        finally:
            self.data, self._moved = data, moved

    @contextmanager
    def _checked(self) -> Iterator[None]:
        try:
            yield
        except mujoco.FatalError as error:
            raise SimulationFailed(f"The simulation failed: {error}") from error
        if self.data.warning.number.any():
            raise SimulationFailed(
                "The motion became unstable, which loses a game. Lower the gears or add joint damping."
            )


def _with_load(model_xml: str, mass_kg: float, body: int, place: Floats) -> str:
    """A composed robot with a mass, which touches nothing, fixed to one of its bodies."""
    scene = parse_mjcf(model_xml)
    carrier = list(scene.findall("worldbody/body")[-1].iter("body"))[body]
    load = etree.SubElement(carrier, "body", name=_LOAD, pos=" ".join(map(str, place.tolist())))
    inertia = f"{mass_kg * _LOAD_RADIUS**2} " * 3
    etree.SubElement(load, "inertial", pos="0 0 0", mass=str(mass_kg), diaginertia=inertia)
    return etree.tostring(scene, encoding="unicode")


@contextmanager
def open_rig(robot_xml: str, load: Load | None = None) -> Iterator[Rig]:
    """Makes a rig for a body's processed MJCF. Call its `reset` first."""
    rig = Rig(robot_xml, load)
    with accelerated(rig.model):
        yield rig
