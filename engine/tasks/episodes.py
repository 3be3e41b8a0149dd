"""Plays one episode of a task, with a sandboxed policy or with random actions."""

import threading
from collections.abc import Callable, Iterator, Mapping
from contextlib import closing, contextmanager, suppress
from typing import NamedTuple

import numpy as np

from engine.sandbox.errors import ControllerError
from engine.tasks.descriptions import describe_legal
from engine.tasks.environment import Action, Environment, Observations, random_action
from engine.tasks.player import Illegal, Player
from engine.tasks.registry import open_environment
from engine.tasks.results import Fault, Outcome
from engine.tasks.task import Episode, Task

_MAX_WARM_ENVIRONMENTS = 4
_thread = threading.local()


class Step(NamedTuple):
    """One step of an episode. `number` counts from 1, and `score` includes the reward. A fault leaves no actions."""

    number: int
    observations: Observations
    actions: Mapping[int, Action]
    reward: float
    score: float


@contextmanager
def warm_environment(task: Task) -> Iterator[Environment]:
    """Lend an environment for the task, reusing this thread's last few. One that raised is never used again."""
    environments: dict[tuple[str, str], Environment] = vars(_thread).setdefault("environments", {})
    key = task.tag, task.adapter
    env = environments.pop(key, None) or open_environment(task)
    with closing(env):
        yield env
    environments[key] = env
    if len(environments) > _MAX_WARM_ENVIRONMENTS:
        del environments[next(iter(environments))]


def play(
    env: Environment,
    task: Task,
    text: str,
    episode: Episode,
    sandboxed: bool,
    on_step: Callable[[Step], None] | None = None,
    abandoned: Callable[[], bool] = lambda: False,
) -> Outcome:
    """Play an episode with `text`, which passed the import check. SandboxFailure means our fault, or `abandoned`."""
    failure: Illegal | ControllerError | None = None
    with Player(task, text, episode, sandboxed) as player:
        player.end_when(abandoned)
        started = player.cpu_seconds()
        observations = env.reset(episode)
        score, steps = env.score_at_reset, 0
        while observations:
            try:
                actions = player.act(env, observations)
            except (Illegal, ControllerError) as error:
                failure = error
                break
            following, reward = env.step(actions)
            score, steps = score + float(reward), steps + 1
            if on_step:
                on_step(Step(steps, observations, actions, float(reward), score))
            observations = following
        seconds = max(0.0, player.cpu_seconds() - started)
    if failure and on_step:
        on_step(Step(steps + 1, observations, {}, 0.0, score))
    fault = None
    if isinstance(failure, Illegal):
        with Player(task, text, episode, sandboxed, probe=(steps + 1, failure.seat)) as probed:
            line, shown = _find_return(env, probed, episode, steps, failure.seat)
        who = f"The policy of seat {failure.seat}" if len(observations) > 1 else "The policy"
        message = f"{who} returned {shown or 'an illegal action'}. The action must be {describe_legal(failure.legal)}"
        message += f". {failure.objection}" if failure.objection else ""
        fault = Fault("IllegalAction", message, line, step=steps + 1)
    elif failure:
        fault = _fault(failure, task, steps + 1)
    return Outcome(episode, score, steps, seconds, fault, "".join(printed for _, printed in player.output))


def play_at_random(env: Environment, episode: Episode, seed: int) -> float:
    """The score of uniformly random legal actions."""
    generator = np.random.default_rng([seed, episode.seed, episode.side])
    observations = env.reset(episode)
    score = env.score_at_reset
    while observations:
        observations, reward = env.step({seat: random_action(env.legal(seat), generator) for seat in observations})
        score += float(reward)
    return score


def _find_return(env: Environment, player: Player, episode: Episode, steps: int, seat: int) -> tuple[int | None, str]:
    """Find an illegal action's line and value by replaying, since watching all along would slow every policy."""
    # A policy that goes by the clock may not repeat itself. Its fault then has no line.
    with suppress(Illegal, ControllerError):
        observations = env.reset(episode)
        for _ in range(steps):
            if observations:
                observations, _ = env.step(player.act(env, observations))
        if seat in observations:
            return player.returned(observations)
    return None, ""


def _fault(error: ControllerError, task: Task, step: int) -> Fault:
    message, traceback = error.message, error.traceback
    if error.limit in ("call_cpu_seconds", "game_cpu_seconds"):
        message = f"The policy ran past the limit of {task.seconds:g} CPU-seconds an episode"
        traceback = traceback.replace(error.message, message)
    return Fault(error.kind, message, error.line, traceback, step)
