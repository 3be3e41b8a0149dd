"""A game in which the designer drives red by keyboard, in real time, against a controller and under the referee."""

import time
from concurrent.futures import Executor
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np

from engine.arena.sides import RED
from engine.errors import ArenaError
from engine.match.game import Game, robot_of
from engine.match.result import Result
from engine.rules import GAME
from engine.util.arrays import Floats
from studio.background.channel import Channel
from studio.background.events import Event, Post
from studio.bots.rig.steering import Steering, find_steering
from studio.games.live_game import LiveGame, engine_log_sent, stream_game
from studio.games.trace import Trace

DRIVEN = "Driven by keyboard, not a result"

_HOLD = "hold"  # the command that stops the clock
_MAX_LAG_SECONDS = 0.1  # Time lost beyond this is not made up, since the game would jump ahead of the driver.


class DrivenResult(Result):
    """How a driven game ended. It has no JSON form, so no store can take it for the bot's."""

    def to_json(self) -> dict[str, Any]:
        raise ArenaError("A game that was driven by keyboard cannot be kept as a result.")


@dataclass(frozen=True, eq=False)
class Controls:
    """How a robot's motors are worked. `weapons` are the places of those that do not drive it, in their order."""

    steering: Steering

    @property
    def weapons(self) -> list[int]:
        return [int(motor) for motor in np.flatnonzero((self.steering.forward == 0) & (self.steering.left == 0))]

    def commands(self, throttle: float, turn: float, weapons: list[float]) -> Floats:
        """A command for every motor. `weapons` has commands for the first few weapons, and the rest get 0."""
        commands = self.steering.commands(throttle, turn)
        for motor, command in zip(self.weapons, weapons, strict=False):
            commands[motor] = command
        return commands


class DrivenGame(LiveGame):
    """A live game whose red controller is not run. It is `held`, with its clock stopped, until the first `drive`."""

    def __init__(self, game: Game, post: Post) -> None:
        super().__init__(replace(game, red=replace(game.red, name=f"{game.red.name} (driven)")), post)
        self.controls: Controls | None = None  # known before the game begins
        self.held = True
        self.held_changed: Event[[]] = Event()

    def play(self, executor: Executor) -> None:
        self.start(partial(_drive, self.game, self.trace), executor)

    def drive(self, commands: Floats) -> None:
        """Sets red's commands until the next call, and lets the clock run."""
        self.send(commands, kind="driver")
        self._set_held(False)

    def hold(self) -> None:
        self.send(_HOLD, kind="driver")
        self._set_held(True)

    def _set_held(self, held: bool) -> None:
        if held != self.held:
            self.held = held
            self.held_changed.emit()

    def _receive(self, message: Any) -> None:
        if isinstance(message, Controls):
            self.controls = message
        else:
            super()._receive(message)


class _Driver:
    """The player that gives the keyboard's latest commands, and keeps the game from running ahead of the clock."""

    def __init__(self, channel: Channel) -> None:
        self._channel = channel
        self._commands: Floats | None = None  # None while the game is held
        self._due = 0.0

    def send(self, frame: bytes) -> None:
        pass

    def receive(self) -> bytes:
        return np.asarray(self._commands, np.float64).tobytes()

    def wait_for_step(self) -> None:
        """Takes commands until the next step is due. It waits between steps, so no controller's time limit runs."""
        while True:
            seconds = None if self._commands is None else max(0.0, self._due - time.monotonic())
            command = self._channel.receive(seconds)
            if command is None:
                break
            if self._commands is None:
                self._due = time.monotonic()
            self._commands = None if isinstance(command, str) else command
        self._due = max(self._due + GAME.control_dt, time.monotonic() - _MAX_LAG_SECONDS)


def _drive(game: Game, trace: Trace, channel: Channel) -> Result:
    with engine_log_sent(channel):
        channel.send("Trying the motors…")
        channel.send(Controls(find_steering(robot_of(game.red).xml)))
        driver = _Driver(channel)
        return DrivenResult(**vars(stream_game(game, trace, channel, {RED: driver}, driver.wait_for_step)))
