"""An episode that a worker plays and draws while its pictures gather here."""

import io
import math
import time
from concurrent.futures import Executor, Future
from functools import partial
from multiprocessing.connection import Connection
from typing import NamedTuple

import numpy as np

from engine.tasks.environment import Environment
from engine.tasks.episodes import Step, play, warm_environment
from engine.tasks.imports import check_imports
from engine.tasks.registry import require_playable
from engine.tasks.results import Outcome
from engine.tasks.task import Episode, Task
from studio.background.events import Event, Post
from studio.background.relay import Relay
from studio.util.failures import describe_failure

_BATCH_SECONDS = 0.03
_SHOWN_SEATS = 8
_MAX_FRAMES_A_SECOND = 30  # Drawing costs far more than stepping.


class Frame(NamedTuple):
    """The world after a step. Step 0 is the start."""

    picture: bytes  # PNG
    step: int
    reward: float
    score: float
    action: str


class _Batch(NamedTuple):
    frames: list[Frame]
    frame_seconds: float


class Film:
    """Connect to the events, then `start`. `ended` comes exactly once, and nothing comes after it.

    By then `outcome` is set, or `failure` is, or neither if it was stopped. The frames are evenly spaced steps, and
    the last. A policy that the import check refuses has none.
    """

    def __init__(self, post: Post) -> None:
        self.frames: list[Frame] = []
        self.frame_seconds, self.running, self.failure = 0.0, True, ""
        self.outcome: Outcome | None = None
        self.began: Event[[]] = Event()  # The first frame has come.
        self.ended: Event[[]] = Event()
        self._relay = Relay(post, self._receive, self._finish)

    def start(self, executor: Executor, task: Task, source: str, episode: Episode, *, sandboxed: bool = True) -> None:
        self._relay.start(executor, partial(_shoot, task, source, episode, sandboxed))

    def stop(self) -> None:
        if self.running:
            self.running = False
            self._relay.hang_up()
            self.ended.emit()

    def _receive(self, batch: _Batch) -> None:
        first, self.frame_seconds = not self.frames, batch.frame_seconds
        self.frames += batch.frames
        if first:
            self.began.emit()

    def _finish(self, future: Future[Outcome]) -> None:
        if error := future.exception():
            self.failure = describe_failure(error)
        else:
            self.outcome = future.result()
        self.stop()


class _Sender:
    """The worker's side. Once the other end is closed, sending raises and so stops the episode."""

    def __init__(self, world: Environment, pipe: Connection) -> None:
        self._world, self._pipe, self._due = world, pipe, 0.0
        self._stride = math.ceil(round(world.steps_a_second) / _MAX_FRAMES_A_SECOND)
        self._frames: list[Frame] = []
        self._skipped: Step | None = None

    def see(self, step: Step) -> None:
        # A step without actions is a fault's, and is drawn now because the world may then be replayed.
        self._skipped = step if step.actions and step.number % self._stride else None
        if not self._skipped:
            self._frames.append(_frame(self._world, step))
        if time.monotonic() >= self._due:
            self._send()

    def finish(self) -> None:
        if self._skipped:
            self._frames.append(_frame(self._world, self._skipped))
        self._send()

    def _send(self) -> None:
        self._pipe.send(_Batch(self._frames, self._stride / self._world.steps_a_second))
        self._frames, self._due = [], time.monotonic() + _BATCH_SECONDS


def _shoot(task: Task, source: str, episode: Episode, sandboxed: bool, pipe: Connection) -> Outcome:
    require_playable(task)
    text, fault, _ = check_imports(source)
    if fault:
        return Outcome(episode, 0.0, 0, 0.0, fault)
    with warm_environment(task) as world:
        world.reset(episode)
        (sender := _Sender(world, pipe)).see(Step(0, {}, {}, 0.0, 0.0))
        outcome = play(world, task, text, episode, sandboxed, sender.see, pipe.poll)
        sender.finish()
    return outcome


def _frame(world: Environment, step: Step) -> Frame:
    from PIL import Image

    picture = io.BytesIO()
    Image.fromarray(world.picture()).save(picture, "PNG", compress_level=1)
    actions = [str(np.round(action, 2).tolist()) for action in list(step.actions.values())[:_SHOWN_SEATS]]
    more = ", …" * (len(step.actions) > _SHOWN_SEATS)
    return Frame(picture.getvalue(), step.number, step.reward, step.score, ", ".join(actions) + more)
