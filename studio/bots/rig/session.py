"""The rig driven by hand: a worker simulates in real time, takes orders and sends back readings."""

import time
from concurrent.futures import Executor, Future
from dataclasses import dataclass
from functools import partial
from multiprocessing.connection import Connection

import numpy as np

from engine.rules import GAME
from engine.util.arrays import Floats
from studio.background.events import Event, Post
from studio.background.relay import Relay
from studio.bots.rig.bench import Bench, Breakdown, open_bench
from studio.bots.rig.steering import Steering, find_steering
from studio.util.failures import describe_failure

_FRAME_SECONDS = 0.03
_STILL = 1e-3  # m/s and rad/s: slower than this, with the motors off, there is nothing to simulate


@dataclass(frozen=True, eq=False)
class Setup:
    model_xml: str
    motors: tuple[str, ...]


@dataclass(frozen=True, eq=False)
class Reading:
    """`centre` is that of mass, in the frame of `qpos`. `pace` is simulated over real time, at most 1."""

    qpos: Floats
    centre: Floats
    speed: float
    turn_rate: float
    spans: Floats
    pace: float
    trouble: str


@dataclass(frozen=True)
class Restart:
    held: bool


class Session:
    """Connect to the events, then `start`. After `stop` nothing more is reported."""

    def __init__(self, post: Post) -> None:
        self.set_up: Event[Setup] = Event()
        self.steering_found: Event[Steering] = Event()
        self.read: Event[Reading] = Event()
        self.failed: Event[str] = Event()
        self._relay = Relay(post, self._receive, self._finish)

    def start(self, executor: Executor, robot_xml: str, *, held: bool) -> None:
        self._relay.start(executor, partial(_run, robot_xml, held))

    def order(self, order: Floats | Restart) -> None:
        """A command for each motor, which holds until the next, or a fresh start. This never waits."""
        self._relay.send(order, type(order).__name__)

    def stop(self) -> None:
        self._relay.hang_up()

    def _receive(self, message: Setup | Steering | Reading) -> None:
        match message:
            case Setup():
                self.set_up.emit(message)
            case Steering():
                self.steering_found.emit(message)
            case Reading():
                self.read.emit(message)

    def _finish(self, future: Future[None]) -> None:
        if error := future.exception():
            self.failed.emit(describe_failure(error))


def _run(robot_xml: str, held: bool, pipe: Connection) -> None:
    with open_bench(robot_xml) as bench:
        pipe.send(Setup(bench.xml, bench.motors))
        loop = _Loop(bench, pipe)
        loop.obey(Restart(held))
        pipe.send(find_steering(robot_xml))
        loop.run()


class _Loop:
    def __init__(self, bench: Bench, pipe: Connection) -> None:
        self._bench, self._pipe = bench, pipe
        self._commands = np.zeros(len(bench.motors))
        self._trouble, self._pace = "", 1.0

    def run(self) -> None:
        """Until the window hangs up, which makes the pipe raise."""
        due = time.monotonic()
        while True:
            while self._pipe.poll(None if self._idle else max(0.0, due - time.monotonic())):
                self.obey(self._pipe.recv())
            due = time.monotonic() + _FRAME_SECONDS
            self._advance(due)

    def obey(self, order: Floats | Restart) -> None:
        if not isinstance(order, Restart):
            self._commands = order
            return
        self._trouble = ""
        try:
            self._bench.reset(held=order.held)
        except Breakdown as breakdown:
            self._trouble = str(breakdown)
        self._report()

    @property
    def _idle(self) -> bool:
        return bool(self._trouble) or not (self._commands.any() or np.abs(self._bench.data.qvel).max() > _STILL)

    def _advance(self, due: float) -> None:
        """One frame's worth, or as much as there is time for."""
        simulated = 0.0
        try:
            while simulated < _FRAME_SECONDS - 1e-9 and (not simulated or time.monotonic() < due):
                self._bench.step(self._commands)
                simulated += GAME.control_dt
        except Breakdown as breakdown:
            self._trouble = str(breakdown)
        self._pace += 0.1 * (simulated / (_FRAME_SECONDS + max(0.0, time.monotonic() - due)) - self._pace)
        self._report()

    def _report(self) -> None:
        bench = self._bench
        motion = (float(np.linalg.norm(bench.velocity)), bench.turn_rate)
        pose = (bench.data.qpos, bench.data.subtree_com[bench.root])
        self._pipe.send(Reading(*pose, *motion, bench.spans, self._pace, self._trouble))
