"""Playing one episode."""

import threading
from collections.abc import Callable, Iterator, Mapping
from contextlib import closing, contextmanager, suppress
from typing import NamedTuple

import numpy as np

from engine.sandbox.errors import ControllerError
from engine.tasks.descriptions import describe_legal
from engine.tasks.environment import Action, Choices, Controls, Environment, Observations
from engine.tasks.player import Illegal, Player
from engine.tasks.registry import open_environment
from engine.tasks.results import Fault, Outcome
from engine.tasks.task import Episode, Task

_WARM_WORLDS = 4
_thread = threading.local()


class Step(NamedTuple):
    """`number` counts from 1, and `score` includes the reward. A step that had a fault has no actions."""

    number: int
    observations: Observations
    actions: Mapping[int, Action]
    reward: float
    score: float


@contextmanager
def warm_environment(task: Task) -> Iterator[Environment]:
    """One of the last few that this thread used, if it can be. A world that raised is never used again."""
    worlds: dict[tuple[str, str], Environment] = vars(_thread).setdefault("worlds", {})
    key = task.tag, task.adapter
    world = worlds.pop(key, None) or open_environment(task)
    with closing(world):
        yield world
    worlds[key] = world
    if len(worlds) > _WARM_WORLDS:
        del worlds[next(iter(worlds))]


def play(
    world: Environment,
    task: Task,
    text: str,
    episode: Episode,
    sandboxed: bool,
    see: Callable[[Step], None] | None = None,
    abandoned: Callable[[], bool] = lambda: False,
) -> Outcome:
    """`text` has passed the import check. Raises SandboxFailure for what is not the policy's fault, or if abandoned."""
    score, steps = 0.0, 0
    trouble: Illegal | ControllerError | None = None
    with Player(task, text, episode, sandboxed) as player:
        player.end_when(abandoned)
        started = player.cpu_seconds()
        observations = world.reset(episode)
        while observations:
            try:
                actions = player.act(world, observations)
            except (Illegal, ControllerError) as error:
                trouble = error
                break
            following, reward = world.step(actions)
            score, steps = score + float(reward), steps + 1
            if see:
                see(Step(steps, observations, actions, float(reward), score))
            observations = following
        seconds = max(0.0, player.cpu_seconds() - started)
    if trouble and see:
        see(Step(steps + 1, observations, {}, 0.0, score))
    fault = None
    if isinstance(trouble, Illegal):
        line, shown = _find_return(world, task, text, episode, sandboxed, (steps + 1, trouble.seat))
        who = f"The policy of seat {trouble.seat}" if len(observations) > 1 else "The policy"
        message = f"{who} returned {shown or 'an illegal action'}. The action must be {describe_legal(trouble.legal)}"
        fault = Fault("IllegalAction", message, line, step=steps + 1)
    elif trouble:
        fault = _fault(trouble, task, steps + 1)
    return Outcome(episode, score, steps, seconds, fault, "".join(printed for _, printed in player.output))


def play_at_random(world: Environment, episode: Episode, seed: int) -> float:
    """The score of uniformly random legal actions."""
    generator, score = np.random.default_rng([seed, episode.seed, episode.side]), 0.0

    def draw(legal: Choices | Controls) -> Action:
        if isinstance(legal, Choices):
            return legal.allowed[int(generator.random() * len(legal.allowed))]
        return generator.uniform(legal.low, legal.high, legal.count)

    observations = world.reset(episode)
    while observations:
        observations, reward = world.step({seat: draw(world.legal(seat)) for seat in observations})
        score += float(reward)
    return score


def _find_return(
    world: Environment, task: Task, text: str, episode: Episode, sandboxed: bool, probe: tuple[int, int]
) -> tuple[int | None, str]:
    """Plays up to the step again, since watching for returns all along would slow every policy."""
    # A policy that goes by the clock may not repeat itself. Its fault then has no line.
    with Player(task, text, episode, sandboxed, probe) as player, suppress(Illegal, ControllerError):
        observations = world.reset(episode)
        for _ in range(probe[0] - 1):
            observations = observations and world.step(player.act(world, observations))[0]
        if probe[1] in observations:
            return player.returned(observations)
    return None, ""


def _fault(error: ControllerError, task: Task, step: int) -> Fault:
    message, traceback = error.message, error.traceback
    if error.limit in ("call_cpu_seconds", "game_cpu_seconds"):
        message = f"The policy ran past the limit of {task.seconds:g} CPU-seconds an episode"
        traceback = traceback.replace(error.message, message)
    return Fault(error.kind, message, error.line, traceback, step)
