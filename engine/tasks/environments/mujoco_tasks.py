"""Gymnasium's MuJoCo bodies. A reset clears all of MuJoCo's data, the solver's warm start included."""

from functools import cached_property

import mujoco

from engine.tasks.environment import Picture
from engine.tasks.environments.camera import Camera
from engine.tasks.environments.gymnasium_base import GymnasiumEnvironment
from engine.tasks.task import Task


class MujocoEnvironment(GymnasiumEnvironment):
    def __init__(self, task: Task) -> None:
        mujoco.set_mju_user_warning(lambda _message: None)  # or it prints them, and writes a log file
        super().__init__(task)
        self.steps_a_second: float = 1 / self._env.unwrapped.dt

    def picture(self) -> Picture:
        return self._camera.picture(self._env.unwrapped.data)

    @cached_property
    def _camera(self) -> Camera:
        return Camera(self._env.unwrapped.model)
