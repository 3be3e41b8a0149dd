"""The automatic test drive, with the game's own physics."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

import numpy as np

from engine.robot.body import BodyReport
from engine.rules import GAME
from engine.util.arrays import Floats
from studio.bots.rig.simulation import Rig, SimulationFailed, drivable_xml, open_rig, ticks
from studio.bots.rig.steering import Steering, find_steering

_WINDOW = len(ticks(0.5))
_MAX_SECONDS = 10.0  # s, for any one measurement
_STEADY = 0.01  # the change from one window to the next
_GENTLE_START = 3.0  # s
_STOPPED = 0.02  # m/s
_MIN_TURN_RATE = 0.02  # rad/s
_TETHER = 8.0  # rad/s: the natural frequency of the robot on its tether


@dataclass
class DriveReport:
    """What a test drive measured. A figure is None if it could not be measured, and then a note says why."""

    can_drive: bool = False
    forward: dict[str, int] = field(default_factory=dict)  # commands by motor
    turn_left: dict[str, int] = field(default_factory=dict)
    top_speed_m_s: float | None = None
    turn_rate_rad_s: float | None = None  # on the spot
    braking_distance_m: float | None = None  # from top speed, in full reverse
    coasting_distance_m: float | None = None  # from top speed, with the motors off
    pushing_force_n: float | None = None  # at a standstill and full throttle
    notes: list[str] = field(default_factory=list)

    def figures(self) -> dict[str, str]:
        rows = {
            "Top speed": (self.top_speed_m_s, "{:.2f} m/s"),
            "Turn rate": (self.turn_rate_rad_s, "{:.2f} rad/s"),
            "Braking": (self.braking_distance_m, "{:.2f} m"),
            "Coasting": (self.coasting_distance_m, "{:.2f} m"),
            "Push": (self.pushing_force_n, "{:,.0f} N"),
        }
        return {title: "–" if value is None else form.format(value) for title, (value, form) in rows.items()}

    def command_lines(self) -> list[str]:
        """The commands that drive it, such as "Turn left: left -1, right +1"."""
        return [
            f"{title}: {', '.join(f'{motor} {command:+d}' for motor, command in commands.items())}"
            for title, commands in (("Forward", self.forward), ("Turn left", self.turn_left))
            if commands
        ]


MEANINGS = {
    "Top speed": "at full throttle",
    "Turn rate": "on the spot",
    "Braking": "from top speed, in full reverse",
    "Coasting": "from top speed, with the motors off",
    "Push": "at a standstill and full throttle",
}


class _NotMeasured(Exception):
    """A measurement gave no figure. The message is a clause such as "It tips over"."""


def drive_if_possible(body: BodyReport) -> DriveReport:
    """The test drive of a verified body, or a report that says it has errors."""
    xml = drivable_xml(body)
    return run_test_drive(xml) if xml else DriveReport(notes=["It cannot be driven until its errors are fixed."])


def run_test_drive(robot_xml: str) -> DriveReport:
    """Measures the speed, turning, braking and push of a body, given as processed MJCF."""
    steering = find_steering(robot_xml)
    if steering.problem:
        return DriveReport(notes=[steering.problem])
    with open_rig(robot_xml) as rig:
        rig.reset()
        return _Driver(rig, steering).drive()


class _Driver:
    """Takes a test drive's measurements, each from the same standing start."""

    def __init__(self, rig: Rig, steering: Steering) -> None:
        self._rig, self._steering = rig, steering
        self._report = DriveReport(True, self._named(steering.forward), self._named(steering.left))

    def drive(self) -> DriveReport:
        report = self._report
        for start, doing in ((0.0, "at sudden full throttle"), (_GENTLE_START, "even from a gentle start")):
            if report.top_speed_m_s is None:
                report.top_speed_m_s = self._measure(doing, self._run_and_stop, start)
        report.turn_rate_rad_s = self._measure("on the spot", self._spin)
        report.pushing_force_n = self._measure("when pushing", lambda: self._steady("push", self._tether_forces()))
        return report

    def _named(self, commands: Floats) -> dict[str, int]:
        return {name: int(command) for name, command in zip(self._rig.motors, commands, strict=True) if command}

    def _measure(self, doing: str, test: Callable[..., float], *arguments: float) -> float | None:
        with self._rig.temporarily():
            try:
                return test(*arguments)
            except _NotMeasured as reason:
                self._report.notes.append(f"{reason} {doing}.")
            except SimulationFailed:
                self._report.notes.append(f"Its motion becomes unstable {doing}, which loses a game.")
        return None

    def _driving(self, throttle: float, turn: float = 0.0, start: float = 0.0) -> Iterator[int]:
        """Yields after each step, for a limited time. The throttle opens over `start` seconds."""
        for tick in ticks(start + _MAX_SECONDS):
            opened = min(1.0, tick * GAME.control_dt / start) if start else 1.0
            self._rig.step(self._steering.commands(opened * throttle, turn))
            if self._rig.tipped:
                raise _NotMeasured("It tips over")
            yield tick

    def _steady(self, what: str, readings: Iterator[float]) -> float:
        """The mean of the readings, once that has stopped changing."""
        seen: list[float] = []
        for reading in readings:
            seen.append(reading)
            if len(seen) >= 3 * _WINDOW and not len(seen) % _WINDOW:
                before, now = np.reshape(seen[-2 * max(_WINDOW, len(seen) // 4) :], (2, -1)).mean(axis=1)
                if abs(now - before) <= _STEADY * abs(now):
                    return float(now)
        self._report.notes.append(f"Its {what} was still changing after {_MAX_SECONDS:g} s.")
        return float(np.mean(seen[-2 * _WINDOW :]))

    def _run_and_stop(self, start: float) -> float:
        speeds = (float(np.linalg.norm(self._rig.velocity)) for _ in self._driving(1, start=start))
        top_speed = self._steady("speed", speeds)
        self._report.braking_distance_m = self._measure("when braking", self._stop, -1)
        self._report.coasting_distance_m = self._measure("with its motors off", self._stop, 0)
        return top_speed

    def _stop(self, throttle: float) -> float:
        rig = self._rig
        origin, heading = rig.centre, rig.velocity
        for _ in self._driving(throttle):
            if rig.velocity @ heading <= _STOPPED * np.linalg.norm(heading):
                return float(np.linalg.norm((rig.centre - origin)[:2]))
        raise _NotMeasured(f"It still rolls after {_MAX_SECONDS:g} s")

    def _spin(self) -> float:
        turns = self._steering.left.any()
        rate = self._steady("turn rate", (self._rig.turn_rate for _ in self._driving(0, 1))) if turns else 0.0
        if rate < _MIN_TURN_RATE:
            raise _NotMeasured("It cannot turn")
        return rate

    def _tether_forces(self) -> Iterator[float]:
        """Yields the force of a damped spring that holds the robot back. A wall would also lift it or press it down."""
        rig, anchor = self._rig, self._rig.centre[:2]
        for _ in self._driving(1):
            force = -rig.mass * _TETHER * (_TETHER * (rig.centre[:2] - anchor) + 2 * rig.velocity)
            rig.pull(force)
            yield float(np.linalg.norm(force))
