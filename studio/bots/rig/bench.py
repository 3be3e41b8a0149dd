"""One robot on the game's own platform, which is made endless by moving the robot back as it drives."""

import math
from collections.abc import Iterator
from contextlib import contextmanager

import mujoco
import numpy as np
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
from engine.util.mjcf_compiler import compile_mjcf

STRIDE = 2.0  # m: the robot is moved back by multiples of this

_MEMORY = '<size memory="256M"/></mujoco>'
_RESTING_SECONDS = 0.5
_HELD_HEIGHT = 0.6  # m
_HELD_INERTIA = 1e9
_TIPPED = math.cos(math.radians(70))


class Breakdown(ArenaError):
    """The simulation cannot go on."""


def drivable_xml(report: BodyReport) -> str | None:
    """The processed body, if it can be simulated. Being too heavy or too large is no obstacle."""
    return report.xml if all(finding.rule in ("mass", "size") for finding in errors(report.findings)) else None


def ticks(seconds: float) -> range:
    return range(round(seconds / GAME.control_dt))


class Bench:
    """Make one with `open_bench`. Vectors are in the world's frame, and the robot starts facing +X."""

    def __init__(self, robot_xml: str) -> None:
        self.xml = compose([robot_xml], [(0, 0, spawn_height(robot_xml))])
        self.model = model = compile_mjcf(self.xml.removesuffix("</mujoco>") + _MEMORY)
        self.data = mujoco.MjData(model)
        self.root = int(model.body_rootid[-1])
        self.motors = Team.find(model, "red", self.root).motor_names(model)
        self.mass = float(model.body_subtreemass[self.root])
        self._moved = np.zeros(3)
        self._hook: Floats | None = None

    @property
    def centre(self) -> Floats:
        """Of mass, as if the robot had never been moved back."""
        return np.asarray(self.data.subtree_com[self.root] + self._moved)

    @property
    def velocity(self) -> Floats:
        """Of the centre of mass, over the ground: x and y."""
        mujoco.mj_subtreeVel(self.model, self.data)
        return np.array(self.data.subtree_linvel[self.root, :2])

    @property
    def turn_rate(self) -> float:
        """In rad/s, positive to the left."""
        return float(self.data.cvel[self.root, 2])

    @property
    def tipped(self) -> bool:
        return bool(self.data.xmat[self.root, 8] < _TIPPED)

    @property
    def spans(self) -> Floats:
        """As the referee measures them."""
        return rest_bounds(self.model, self.data, self.root)[0].spans

    def reset(self, *, held: bool = False) -> None:
        """At rest in the middle of the platform or, if `held`, with the root fixed in the air above it."""
        model, data = self.model, self.data
        mujoco.mj_resetData(model, data)
        data.qpos[2] += _HELD_HEIGHT * held
        data.qpos[3:7] = 1, 0, 0, 0
        model.dof_armature[:6] = _HELD_INERTIA * held
        self._hook, self._moved = data.qpos[:7].copy() if held else None, np.zeros(3)
        with self._watched():
            settle(model, data)
        for _ in ticks(_RESTING_SECONDS):
            self.step(0)

    def step(self, commands: ArrayLike) -> None:
        """One control step. Raises Breakdown."""
        data = self.data
        data.ctrl[:] = np.clip(commands, -1, 1).astype(np.float32)
        if self._hook is not None:
            data.qpos[:7], data.qvel[:6] = self._hook, 0
        back = STRIDE * np.trunc(data.qpos[:2] / STRIDE)
        data.qpos[:2] -= back
        self._moved[:2] += back
        with self._watched():
            mujoco.mj_step(self.model, data, GAME.substeps)

    def pull(self, force: Floats) -> None:
        """A level force for the next step, at ground height under the centre of mass so that it shifts no weight."""
        point = np.array([*self.data.subtree_com[self.root, :2], GAME.platform_top])
        level = np.array([*force, 0.0])
        self.data.xfrc_applied[self.root] = *level, *np.cross(point - self.data.xipos[self.root], level)

    @contextmanager
    def aside(self) -> Iterator[None]:
        """Whatever happens inside the block is undone after it."""
        data, moved = self.data, self._moved
        self.data, self._moved = mujoco.MjData(self.model), moved.copy()
        mujoco.mj_copyData(self.data, self.model, data)
        try:
            yield
        finally:
            self.data, self._moved = data, moved

    @contextmanager
    def _watched(self) -> Iterator[None]:
        try:
            yield
        except mujoco.FatalError as error:
            raise Breakdown(f"The simulation failed: {error}") from error
        if self.data.warning.number.any():
            raise Breakdown("The motion became unstable, which loses a game. Lower the gears or add joint damping.")


@contextmanager
def open_bench(robot_xml: str) -> Iterator[Bench]:
    """For a body's processed MJCF. Call `reset` first."""
    bench = Bench(robot_xml)
    with accelerated(bench.model):
        yield bench
