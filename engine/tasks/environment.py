"""The interface that every task's environment implements, and its source of seeded random numbers."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from random import Random
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

from engine.tasks.task import Episode, Task

# By seat, for those of the policy's seats that must act now. Each is an array, or plain data that holds arrays.
Observations = dict[int, Any]
Action = int | NDArray[np.float64] | str
Picture = NDArray[np.uint8]  # rows, columns, RGB


@dataclass(frozen=True)
class Choices:
    """A discrete action space: the action is one of these whole numbers."""

    allowed: range | tuple[int, ...]


@dataclass(frozen=True)
class Controls:
    """A continuous action space: the action is `count` finite numbers, which are clipped to the range."""

    count: int
    low: float | tuple[float, ...]  # with `high`: one for all the numbers, or one for each
    high: float | tuple[float, ...]


@dataclass(frozen=True)
class Text:
    """An action that is a string, such as a program."""

    noun: str  # what it must be
    objection: Callable[[str], str]  # why a string is illegal, or ""
    draw: Callable[[np.random.Generator], str]  # a random legal one


Legal = Choices | Controls | Text


class Environment(Protocol):
    """What a policy acts in, opponents included. An episode depends only on its `Episode` and the actions."""

    steps_a_second: float  # a good pace to watch it at
    score_at_reset: float = 0.0  # what opponents' turns paid before the policy's first, which may never come

    def __init__(self, task: Task) -> None: ...

    def reset(self, episode: Episode) -> Observations: ...

    def legal(self, seat: int) -> Legal:
        """What a seat that must act now may do."""

    def step(self, actions: Mapping[int, Action]) -> tuple[Observations, float]:
        """Apply the actions. Returns the next observations, none at the end, and a reward that adds to the score."""

    def picture(self) -> Picture:
        """Draw the current state, without affecting how the episode goes on."""

    def close(self) -> None:
        """Frees what an unfinished episode holds. A `reset` may follow."""
        return


def random_action(legal: Legal, generator: np.random.Generator) -> Action:
    if isinstance(legal, Choices):
        return legal.allowed[int(generator.random() * len(legal.allowed))]
    return legal.draw(generator) if isinstance(legal, Text) else generator.uniform(legal.low, legal.high, legal.count)


def random_stream(purpose: str, seed: int) -> Random:
    """A separate generator for each purpose, so that what an opponent draws changes no deal or serve."""
    return Random(f"{purpose}:{seed}")
