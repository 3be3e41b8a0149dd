"""Atari games. A seeded reset loads the ROM anew, which also reseeds the sticky actions and forgets the last one."""

from ale_py import ALEInterface, LoggerMode

from engine.tasks.task import Task
from engine.tasks.world import Picture
from engine.tasks.worlds.solo import SoloWorld


class AtariWorld(SoloWorld):
    steps_a_second = 15.0

    def __init__(self, task: Task) -> None:
        ALEInterface.setLoggerMode(LoggerMode.Error)  # or it prints a banner
        super().__init__(task)

    def picture(self) -> Picture:
        screen: Picture = self._env.unwrapped.ale.getScreenRGB()
        return screen
