"""Plays a researcher's task at random, so that its faults show before anything is spent on it."""

from itertools import islice

import numpy as np

from engine.errors import InputError
from engine.tasks.environment import Choices, Controls, Environment, random_action
from engine.tasks.registry import open_environment
from engine.tasks.task import Episode, Task
from engine.tasks.traces import as_text

_MAX_STEPS = 300  # of each episode


def check_task(task: Task) -> str:
    """Raises what is wrong with the task. Returns a legal action for its starter, as Python."""
    env = open_environment(task)
    pairings = task.episode_count // task.seeds
    episodes = task.episodes("authoring", 2 * pairings)
    played = [_play(env, episode) for episode in episodes]
    # In another order, and in a new environment, as happens when episodes are shared among workers.
    again = open_environment(task)
    for episode, first in islice(reversed(list(zip(episodes, played, strict=True))), pairings + 1):
        if _play(again, episode) != first:
            raise InputError(
                f"Two episodes of {task.name} with the same seed and actions differed, so its scores would not repeat. "
                "Draw random numbers from the seed that reset is given, and keep nothing from an earlier episode."
            )
    return _starter(env, task)


def _play(env: Environment, episode: Episode) -> list[object]:
    generator, observations = np.random.default_rng(0), env.reset(episode)
    history: list[object] = [(as_text(observations), env.score_at_reset)]
    while observations and len(history) <= _MAX_STEPS:
        observations, reward = env.step({seat: random_action(env.legal(seat), generator) for seat in observations})
        history.append((as_text(observations), reward))
    return history


def _starter(env: Environment, task: Task) -> str:
    observations = next(filter(None, map(env.reset, task.episodes("authoring"))), None)
    if not observations:
        raise InputError("Every episode ends before the policy has a turn.")
    seat, observation = next(iter(observations.items()))
    legal = env.legal(seat)
    if isinstance(legal, Controls):
        return f"[0.0] * {legal.count}"
    assert isinstance(legal, Choices)
    if isinstance(legal.allowed, range):
        return str(legal.allowed[0])
    start = legal.allowed[0] - int(np.flatnonzero(observation["action_mask"])[0])
    return f'list(obs["action_mask"]).index(1){f" + {start}" if start else ""}'
