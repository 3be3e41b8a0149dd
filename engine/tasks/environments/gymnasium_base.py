"""The base adapter for single-player libraries that follow Gymnasium's interface."""

from collections.abc import Mapping
from typing import Any

import gymnasium

from engine.tasks.environment import Action, Choices, Controls, Environment, Observations
from engine.tasks.task import Episode, Task


class GymnasiumEnvironment(Environment):
    def __init__(self, task: Task) -> None:
        self._env = gymnasium.make(task.environment, disable_env_checker=True, **task.options)
        self._legal = _legal(self._env.action_space)

    def reset(self, episode: Episode) -> Observations:
        observation, _ = self._env.reset(seed=episode.seed)
        return {0: self._plain(observation)}

    def legal(self, seat: int) -> Choices | Controls:
        return self._legal

    def step(self, actions: Mapping[int, Action]) -> tuple[Observations, float]:
        observation, reward, ended, cut_off, _ = self._env.step(actions[0])
        return {} if ended or cut_off else {0: self._plain(observation)}, float(reward)

    def _plain(self, observation: Any) -> Any:
        return observation


def _legal(space: Any) -> Choices | Controls:
    if isinstance(space, gymnasium.spaces.Discrete):
        return Choices(range(space.n))
    # The bounds are float32, in which 0.4 is a little more.
    return Controls(len(space.low), round(float(space.low[0]), 6), round(float(space.high[0]), 6))
