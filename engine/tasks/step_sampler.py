"""Keeps evenly spaced steps of an episode whose length is not known in advance."""

from collections.abc import Callable
from typing import Generic, TypeVar

Item = TypeVar("Item")


class StepSampler(Generic[Item]):
    """Holds every `stride`th item offered. The stride doubles whenever their sizes add up to more than `room`."""

    def __init__(self, room: int, size: Callable[[Item], int]) -> None:
        self.items: list[Item] = []
        self.stride = 1
        self._room, self._size = room, size
        self._offered = self._used = 0

    def offer(self, make: Callable[[], Item]) -> bool:
        """Make and keep the next item if it is due. Returns whether it is now the last one held."""
        index, self._offered = self._offered, self._offered + 1
        if index % self.stride:
            return False
        self.items.append(make())
        self._used += self._size(self.items[-1])
        while self._used > self._room and len(self.items) > 1:
            self.items, self.stride = self.items[::2], self.stride * 2
            self._used = sum(map(self._size, self.items))
        return index % self.stride == 0
