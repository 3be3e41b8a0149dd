"""What measurement asks of an environment."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

from engine.tasks.task import Episode, Task

# By seat, for those of the policy's seats that must act now. Each is an array, or plain data that holds arrays.
Observations = dict[int, Any]
Action = int | NDArray[np.float64]
Picture = NDArray[np.uint8]  # rows, columns, RGB


@dataclass(frozen=True)
class Choices:
    """The action is one of these whole numbers."""

    allowed: range | tuple[int, ...]


@dataclass(frozen=True)
class Controls:
    """The action is `count` finite numbers, which reach the world clipped to the range."""

    count: int
    low: float
    high: float


class Environment(Protocol):
    """Plays the opponents itself. An episode depends on its `Episode` and the actions, never on earlier episodes."""

    steps_a_second: float  # a good pace to watch it at

    def __init__(self, task: Task) -> None: ...

    def reset(self, episode: Episode) -> Observations: ...

    def legal(self, seat: int) -> Choices | Controls:
        """What a seat that must act now may do."""

    def step(self, actions: Mapping[int, Action]) -> tuple[Observations, float]:
        """The rewards add up to the episode's score. No observations means that it is over."""

    def picture(self) -> Picture:
        """Changes nothing about how the episode goes on."""

    def close(self) -> None:
        """Frees what an unfinished episode holds. A `reset` may follow."""
        return
