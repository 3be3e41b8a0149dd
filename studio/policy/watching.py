"""One episode as compressed pictures, made on a worker."""

import io
import math
from functools import partial
from typing import NamedTuple

import numpy as np

from engine.tasks.episodes import Step, play, warm_world
from engine.tasks.imports import check_imports
from engine.tasks.results import Outcome
from engine.tasks.task import Episode, Task
from engine.tasks.thinning import Thinned
from engine.tasks.world import World
from studio.jobs import Control, Pool, run_jobs
from studio.policy.measuring import or_raise, require_playable

_MOST_BYTES, _MOST_FRAMES = 64 << 20, 2000
_SHOWN_SEATS = 8
_MOST_FRAMES_A_SECOND = 25  # Drawing costs far more than stepping.


class Frame(NamedTuple):
    """The world after a step. Step 0 is the start."""

    picture: bytes  # PNG
    step: int
    reward: float
    score: float
    action: str


class Film(NamedTuple):
    """A long episode's frames are evenly spaced steps, and its last. A policy that the check refuses has none."""

    frames: list[Frame]
    frames_a_second: float
    outcome: Outcome


def film(pool: Pool, control: Control, task: Task, source: str, episode: Episode, *, sandboxed: bool = True) -> Film:
    require_playable(task)
    text, fault, _ = check_imports(source)
    if fault:
        return Film([], 1.0, Outcome(episode, 0.0, 0, 0.0, fault))
    ((_, result),) = run_jobs(pool, [(None, partial(_shoot, task, text, episode, sandboxed))], control)
    return or_raise(result)


def _shoot(task: Task, text: str, episode: Episode, sandboxed: bool) -> Film:
    reel = Thinned[Frame](_MOST_BYTES, lambda frame: max(len(frame.picture), _MOST_BYTES // _MOST_FRAMES))
    skipped: Step | None = None
    ending: list[Frame] = []

    def see(step: Step) -> None:
        nonlocal skipped
        if step.number and not step.actions:  # a fault, after which the world may be replayed
            ending.append(_frame(world, step))
            skipped = None
        else:
            skipped = None if reel.offer(partial(_frame, world, step)) else step

    with warm_world(task) as world:
        reel.stride = math.ceil(world.steps_a_second / _MOST_FRAMES_A_SECOND)
        world.reset(episode)
        see(Step(0, {}, {}, 0.0, 0.0))
        outcome = play(world, task, text, episode, sandboxed, see)
        if skipped:
            ending.append(_frame(world, skipped))
    return Film([*reel.items, *ending], world.steps_a_second / reel.stride, outcome)


def _frame(world: World, step: Step) -> Frame:
    from PIL import Image

    picture = io.BytesIO()
    Image.fromarray(world.picture()).save(picture, "PNG", compress_level=1)
    actions = [str(np.round(action, 2).tolist()) for action in list(step.actions.values())[:_SHOWN_SEATS]]
    more = ", …" * (len(step.actions) > _SHOWN_SEATS)
    return Frame(picture.getvalue(), step.number, step.reward, step.score, ", ".join(actions) + more)
