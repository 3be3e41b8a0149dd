"""MiniGrid's rooms."""

from typing import Any

import minigrid  # noqa: F401  Registers its environments.

from engine.tasks.environment import Picture
from engine.tasks.environments.gymnasium_base import GymnasiumEnvironment

_PICTURE_WIDTH = 480


class MiniGridEnvironment(GymnasiumEnvironment):
    steps_a_second = 6.0

    def picture(self) -> Picture:
        """The whole grid, lighter where the agent sees."""
        grid = self._env.unwrapped
        picture: Picture = grid.get_frame(highlight=True, tile_size=_PICTURE_WIDTH // grid.width)
        return picture

    def _plain(self, observation: Any) -> Any:
        return observation | {"direction": int(observation["direction"])}
