"""Choosing how finely to draw, from how long frames take."""

from collections import deque
from statistics import median
from typing import NamedTuple


class Quality(NamedTuple):
    """One level of drawing quality."""

    scale: float  # pixels drawn per pixel shown, along each side
    shadows: bool
    cost: float  # roughly, against the plain picture


LEVELS = (
    Quality(0.5, False, 0.45),
    Quality(0.75, False, 0.7),
    Quality(1.0, False, 1.0),
    Quality(1.0, True, 2.2),
    Quality(1.5, True, 4.0),
    Quality(2.0, True, 6.5),
)
BEST = LEVELS[-1]

_FRAME_SECONDS = 1 / 36  # leaves time to put the picture on the screen
_HEADROOM = 0.85
_FRAMES_JUDGED = 7


class AdaptiveQuality:
    """Picks the best quality that keeps 30 frames a second. It starts at one that software rendering can manage."""

    def __init__(self) -> None:
        self.quality = LEVELS[2]
        self._times: deque[float] = deque(maxlen=_FRAMES_JUDGED)

    def record(self, seconds: float) -> None:
        """Notes how long a frame took at the present quality."""
        self._times.append(seconds)
        if len(self._times) < _FRAMES_JUDGED:
            return
        level, usual = LEVELS.index(self.quality), median(self._times)
        if usual > _FRAME_SECONDS and level > 0:
            self._move(level - 1)
        elif self.quality != BEST and usual * LEVELS[level + 1].cost / self.quality.cost < _HEADROOM * _FRAME_SECONDS:
            self._move(level + 1)

    def _move(self, level: int) -> None:
        self.quality = LEVELS[level]
        self._times.clear()
