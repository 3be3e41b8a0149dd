"""Atari games. A seeded reset loads the ROM anew, which also reseeds the sticky actions and forgets the last one."""

from collections.abc import Mapping
from dataclasses import replace

from ale_py import ALEInterface, LoggerMode

from engine.tasks.environment import Action, Observations, Picture
from engine.tasks.environments.gymnasium_base import GymnasiumEnvironment
from engine.tasks.task import Episode, Task


class AtariEnvironment(GymnasiumEnvironment):
    """An Atari game. Some wait for ever, so an episode ends after the option `patience` steps without a reward."""

    steps_a_second = 15.0

    def __init__(self, task: Task) -> None:
        ALEInterface.setLoggerMode(LoggerMode.Error)  # or it prints a banner
        options = dict(task.options)
        self._patience: int = options.pop("patience")
        super().__init__(replace(task, options=options))

    def reset(self, episode: Episode) -> Observations:
        self._steps_without_reward = 0
        return super().reset(episode)

    def step(self, actions: Mapping[int, Action]) -> tuple[Observations, float]:
        observations, reward = super().step(actions)
        self._steps_without_reward = 0 if reward else self._steps_without_reward + 1
        return observations if self._steps_without_reward < self._patience else {}, reward

    def picture(self) -> Picture:
        screen: Picture = self._env.unwrapped.ale.getScreenRGB()
        return screen
