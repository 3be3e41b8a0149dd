"""The combat score, which is feedback and never decides a game."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from engine.arena.sides import BLUE, RED
from engine.rules import GAME

_MOVED = 1e-4


@dataclass(frozen=True)
class Combat:
    """The terms of one side's combat score, each from 0 to 1."""

    engagement: float
    dominant_contact: float
    displacement: float
    destabilization: float
    self_stability: float

    @property
    def composite(self) -> float:
        return self.engagement + self.dominant_contact + self.displacement + self.destabilization + self.self_stability


class Tally:
    """Accumulates both sides' combat scores from what was observed before each step."""

    def __init__(self) -> None:
        self.first_contact: int | None = None
        self.last_contact: int | None = None
        self._steps = self._touching = 0
        self._previous: Sequence[Sequence[float]] = ()
        self._shoves, self._shoved = [0, 0], [0.0, 0.0]
        self._tipping = [0.0, 0.0]

    def add(self, touching: bool, centres: Sequence[Sequence[float]], red_tipping: float, blue_tipping: float) -> None:
        if touching:
            self._add_contact(centres, self._previous or centres)
        if red_tipping > self._tipping[RED]:
            self._tipping[RED] = red_tipping
        if blue_tipping > self._tipping[BLUE]:
            self._tipping[BLUE] = blue_tipping
        self._previous = centres
        self._steps += 1

    def _add_contact(self, now: Sequence[Sequence[float]], before: Sequence[Sequence[float]]) -> None:
        self._touching += 1
        self.last_contact = self._steps
        if self.first_contact is None:
            self.first_contact = self._steps
        # The competition measures the two sides differently.
        moved = (round(math.dist(now[BLUE], before[BLUE]), 4), math.dist(now[RED][:2], before[RED][:2]))
        for side, distance in enumerate(moved):
            self._shoves[side] += distance > _MOVED
            self._shoved[side] += distance

    def combat(self, side: int) -> Combat:
        return Combat(
            engagement=self._touching / max(1, self._steps),
            dominant_contact=self._shoves[side] / max(1, self._touching),
            displacement=min(1.0, self._shoved[side] / (2 * GAME.ring_radius)),
            destabilization=self._tipping[1 - side],
            self_stability=1 - self._tipping[side],
        )
