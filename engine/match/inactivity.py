"""Measures how long a robot has stayed in one place, for the inactivity rule."""

from engine.rules import GAME
from engine.util.arrays import Floats
from engine.util.jit import kernel

SAMPLES = GAME.inactivity_ticks + 1
_LIMIT_SQUARED = GAME.inactivity_distance**2


@kernel
def still_ticks(trail: Floats, tick: int, before: int, x: float, y: float, z: float) -> int:
    """Add a sample. Returns the ticks spanned by the longest run, ending now, whose pairs are all close together.

    `trail` is a ring buffer of the latest SAMPLES centres of mass, indexed by tick modulo its length.
    `before` is the previous answer. Pairs within that run are known to be close, so only the new sample is compared.
    """
    slot, count = tick % SAMPLES, 0
    trail[slot, 0], trail[slot, 1], trail[slot, 2] = x, y, z
    while count < min(before + 1, tick, SAMPLES - 1):
        slot = slot - 1 if slot else SAMPLES - 1
        if (trail[slot, 0] - x) ** 2 + (trail[slot, 1] - y) ** 2 + (trail[slot, 2] - z) ** 2 >= _LIMIT_SQUARED:
            break
        count += 1
    return count
