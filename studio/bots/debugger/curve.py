"""The values of one plotted number over a whole game, fetched from coarse to fine."""

from collections.abc import Sequence

import numpy as np

from engine.util.arrays import Floats

_STRIDES = (256, 32, 4, 1)
_MAX_AT_ONCE = 4000


class Curve:
    def __init__(self, max_t: int) -> None:
        self._values, self._known = np.full(max_t + 1, np.nan), np.zeros(max_t + 1, bool)

    def missing(self, length: int) -> list[int]:
        """The ticks to fetch next, out of the first `length`."""
        for stride in _STRIDES:
            if len(ticks := np.flatnonzero(~self._known[:length:stride])):
                return [stride * int(tick) for tick in ticks[:_MAX_AT_ONCE]]
        return []

    def fill(self, ticks: Sequence[int], values: Sequence[float]) -> None:
        """Records fetched values. There may be values for only the first of the ticks."""
        answered = list(ticks[: len(values)])
        self._values[answered], self._known[answered] = values, True

    def values(self, length: int) -> Floats:
        """The value at each tick, or NaN if there is none. A tick that is not fetched yet repeats the one before."""
        return np.asarray(self._values[np.maximum.accumulate(np.arange(length) * self._known[:length])])
