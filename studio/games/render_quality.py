"""How finely to draw, chosen from how long frames take."""

from collections import deque
from statistics import median
from typing import NamedTuple


class Quality(NamedTuple):
    scale: float  # pixels drawn per pixel shown, along each side
    shadows: bool
    cost: float  # roughly, against the plain picture


LADDER = (
    Quality(0.5, False, 0.45),
    Quality(0.75, False, 0.7),
    Quality(1.0, False, 1.0),
    Quality(1.0, True, 2.2),
    Quality(1.5, True, 4.0),
    Quality(2.0, True, 6.5),
)
BEST = LADDER[-1]

_FRAME_SECONDS = 1 / 36  # leaves time to put the picture on the screen
_HEADROOM = 0.85
_FRAMES_JUDGED = 7


class Governor:
    """Keeps moving pictures at 30 frames a second. It starts plain, which software rendering can manage."""

    def __init__(self) -> None:
        self.quality = LADDER[2]
        self._times: deque[float] = deque(maxlen=_FRAMES_JUDGED)

    def record(self, seconds: float) -> None:
        """A frame at the present quality took this long."""
        self._times.append(seconds)
        if len(self._times) < _FRAMES_JUDGED:
            return
        rung, usual = LADDER.index(self.quality), median(self._times)
        if usual > _FRAME_SECONDS and rung > 0:
            self._move(rung - 1)
        elif self.quality != BEST and usual * LADDER[rung + 1].cost / self.quality.cost < _HEADROOM * _FRAME_SECONDS:
            self._move(rung + 1)

    def _move(self, rung: int) -> None:
        self.quality = LADDER[rung]
        self._times.clear()
