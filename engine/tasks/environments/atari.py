"""Atari games. A seeded reset loads the ROM anew, which also reseeds the sticky actions and forgets the last one."""

from collections.abc import Mapping
from dataclasses import replace

from ale_py import ALEInterface, LoggerMode

from engine.tasks.environment import Action, Observations, Picture
from engine.tasks.environments.gymnasium_base import SoloWorld
from engine.tasks.task import Episode, Task


class AtariWorld(SoloWorld):
    """The option `patience` is how many steps in a row without a reward end an episode, as some games wait for ever."""

    steps_a_second = 15.0

    def __init__(self, task: Task) -> None:
        ALEInterface.setLoggerMode(LoggerMode.Error)  # or it prints a banner
        options = dict(task.options)
        self._patience: int = options.pop("patience")
        super().__init__(replace(task, options=options))

    def reset(self, episode: Episode) -> Observations:
        self._unpaid_steps = 0
        return super().reset(episode)

    def step(self, actions: Mapping[int, Action]) -> tuple[Observations, float]:
        observations, reward = super().step(actions)
        self._unpaid_steps = 0 if reward else self._unpaid_steps + 1
        return observations if self._unpaid_steps < self._patience else {}, reward

    def picture(self) -> Picture:
        screen: Picture = self._env.unwrapped.ale.getScreenRGB()
        return screen
