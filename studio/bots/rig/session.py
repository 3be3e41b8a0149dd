"""Driving the rig by hand: a worker simulates in real time, takes commands and sends back readings."""

import time
from dataclasses import dataclass

import numpy as np

from engine.rules import GAME
from engine.util.arrays import Floats
from studio.background.channel import Channel
from studio.bots.rig.lift_capacity import Load
from studio.bots.rig.simulation import Rig, SimulationFailed, open_rig
from studio.bots.rig.steering import find_steering

_FRAME_SECONDS = 0.03
_STILL = 1e-3  # m/s and rad/s: slower than this, with the motors off, there is nothing to simulate


@dataclass(frozen=True, eq=False)
class Setup:
    """The model to draw, and the names of its motors."""

    model_xml: str
    motors: tuple[str, ...]


@dataclass(frozen=True, eq=False)
class Reading:
    """The robot's state. `centre` is that of mass, in the frame of `qpos`. `pace` is simulated over real time, ≤ 1."""

    qpos: Floats
    centre: Floats
    speed: float
    turn_rate: float
    spans: Floats
    pace: float
    error: str
    load: Floats | None  # where the load is, if there is one


@dataclass(frozen=True)
class Restart:
    """The command to start again: on the platform or, if `held`, in the air."""

    held: bool


def drive_by_hand(robot_xml: str, channel: Channel, *, held: bool, load: Load | None = None) -> None:
    """A `StreamingJob` that sends a `Setup`, the `Steering` and a `Reading` for each frame, until it is stopped.

    It takes a `Restart`, or an array with a command for each motor, which holds until the next.
    """
    with open_rig(robot_xml, load) as rig:
        channel.send(Setup(rig.xml, rig.motors))
        loop = _Loop(rig, channel)
        loop.apply(Restart(held))
        channel.send(find_steering(robot_xml))
        loop.run()


class _Loop:
    """Simulates the rig in real time, and sends a reading after each frame."""

    def __init__(self, rig: Rig, channel: Channel) -> None:
        self._rig, self._channel = rig, channel
        self._commands = np.zeros(len(rig.motors))
        self._error = ""
        self._pace = 1.0

    def run(self) -> None:
        """Simulates frame after frame until the job is stopped, which makes the channel raise."""
        due = time.monotonic()
        while True:
            command = self._channel.receive(None if self._idle else max(0.0, due - time.monotonic()))
            if command is None:
                due = time.monotonic() + _FRAME_SECONDS
                self._advance(due)
            else:
                self.apply(command)

    def apply(self, command: Floats | Restart) -> None:
        if not isinstance(command, Restart):
            self._commands = command
            return
        self._error = ""
        try:
            self._rig.reset(held=command.held)
        except SimulationFailed as failure:
            self._error = str(failure)
        self._report()

    @property
    def _idle(self) -> bool:
        return bool(self._error) or not (self._commands.any() or np.abs(self._rig.data.qvel).max() > _STILL)

    def _advance(self, due: float) -> None:
        """Simulates one frame, or as much of it as there is time for."""
        simulated = 0.0
        try:
            while simulated < _FRAME_SECONDS - 1e-9 and (not simulated or time.monotonic() < due):
                self._rig.step(self._commands)
                simulated += GAME.control_dt
        except SimulationFailed as failure:
            self._error = str(failure)
        self._pace += 0.1 * (simulated / (_FRAME_SECONDS + max(0.0, time.monotonic() - due)) - self._pace)
        self._report()

    def _report(self) -> None:
        rig = self._rig
        centre, speed = rig.data.subtree_com[rig.root], float(np.linalg.norm(rig.velocity))
        self._channel.send(
            Reading(rig.data.qpos, centre, speed, rig.turn_rate, rig.spans, self._pace, self._error, rig.load_position)
        )
