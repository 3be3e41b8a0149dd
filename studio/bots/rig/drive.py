"""The automatic test drive, with the game's own physics."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

import numpy as np

from engine.rules import GAME
from engine.util.arrays import Floats
from studio.bots.rig.bench import Bench, Breakdown, open_bench, ticks
from studio.bots.rig.steering import Steering, find_steering

_WINDOW = len(ticks(0.5))
_LONGEST = 10.0  # s, for any one test
_STEADY = 0.01  # the change from one window to the next
_GENTLE_START = 3.0  # s
_STOPPED = 0.02  # m/s
_SLOWEST_TURN = 0.02  # rad/s
_TETHER = 8.0  # rad/s: the natural frequency of the robot on its tether


@dataclass
class DriveReport:
    """A figure is None if it could not be measured, and then a note says why."""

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


MEANINGS = {
    "Top speed": "at full throttle",
    "Turn rate": "on the spot",
    "Braking": "from top speed, in full reverse",
    "Coasting": "from top speed, with the motors off",
    "Push": "at a standstill and full throttle",
}


class _Spoiled(Exception):
    """A test gave no figure. The message is a clause such as "It tips over"."""


def run_test_drive(robot_xml: str) -> DriveReport:
    """For a body's processed MJCF."""
    steering = find_steering(robot_xml)
    if steering.obstacle:
        return DriveReport(notes=[steering.obstacle])
    with open_bench(robot_xml) as bench:
        bench.reset()
        return _Driver(bench, steering).drive()


class _Driver:
    def __init__(self, bench: Bench, steering: Steering) -> None:
        self._bench, self._steering = bench, steering
        self._report = DriveReport(True, self._named(steering.forward), self._named(steering.left))

    def drive(self) -> DriveReport:
        report = self._report
        for start, doing in ((0.0, "at sudden full throttle"), (_GENTLE_START, "even from a gentle start")):
            if report.top_speed_m_s is None:
                report.top_speed_m_s = self._attempt(doing, self._run_and_stop, start)
        report.turn_rate_rad_s = self._attempt("on the spot", self._spin)
        report.pushing_force_n = self._attempt("when pushing", self._push)
        return report

    def _named(self, commands: Floats) -> dict[str, int]:
        return {name: int(command) for name, command in zip(self._bench.motors, commands, strict=True) if command}

    def _attempt(self, doing: str, test: Callable[..., float], *arguments: float) -> float | None:
        with self._bench.aside():
            try:
                return test(*arguments)
            except _Spoiled as reason:
                self._report.notes.append(f"{reason} {doing}.")
            except Breakdown:
                self._report.notes.append(f"Its motion becomes unstable {doing}, which loses a game.")
        return None

    def _driving(self, throttle: float, turn: float = 0.0, start: float = 0.0) -> Iterator[int]:
        """Yields after each step, for a limited time. The throttle opens over `start` seconds."""
        for tick in ticks(start + _LONGEST):
            opened = min(1.0, tick * GAME.control_dt / start) if start else 1.0
            self._bench.step(self._steering.commands(opened * throttle, turn))
            if self._bench.tipped:
                raise _Spoiled("It tips over")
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
        self._report.notes.append(f"Its {what} was still changing after {_LONGEST:g} s.")
        return float(np.mean(seen[-2 * _WINDOW :]))

    def _run_and_stop(self, start: float) -> float:
        speeds = (float(np.linalg.norm(self._bench.velocity)) for _ in self._driving(1, start=start))
        top_speed = self._steady("speed", speeds)
        self._report.braking_distance_m = self._attempt("when braking", self._stop, -1)
        self._report.coasting_distance_m = self._attempt("with its motors off", self._stop, 0)
        return top_speed

    def _stop(self, throttle: float) -> float:
        bench = self._bench
        origin, heading = bench.centre, bench.velocity
        for _ in self._driving(throttle):
            if bench.velocity @ heading <= _STOPPED * np.linalg.norm(heading):
                return float(np.linalg.norm((bench.centre - origin)[:2]))
        raise _Spoiled(f"It still rolls after {_LONGEST:g} s")

    def _spin(self) -> float:
        turns = self._steering.left.any()
        rate = self._steady("turn rate", (self._bench.turn_rate for _ in self._driving(0, 1))) if turns else 0.0
        if rate < _SLOWEST_TURN:
            raise _Spoiled("It cannot turn")
        return rate

    def _push(self) -> float:
        return self._steady("push", self._tether_forces())

    def _tether_forces(self) -> Iterator[float]:
        """A damped spring holds the robot back. A wall would also lift it or press it down, as its nose decided."""
        bench, anchor = self._bench, self._bench.centre[:2]
        for _ in self._driving(1):
            force = -bench.mass * _TETHER * (_TETHER * (bench.centre[:2] - anchor) + 2 * bench.velocity)
            bench.pull(force)
            yield float(np.linalg.norm(force))
