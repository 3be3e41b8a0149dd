"""Opponents on MAgent2's grid. Positions are (x, y) of a unit's top left cell."""

from dataclasses import dataclass
from random import Random

import numpy as np
from numpy.typing import NDArray

Cells = NDArray[np.int64]  # a row for each

# How often each thinks before it acts. Otherwise any action is as likely as another.
_CARE = {"novice": 0.0, "amateur": 0.5, "expert": 1.0}


@dataclass(frozen=True)
class Kind:
    """What a group's units can do. Their actions are the moves, then the attacks."""

    width: int
    moves: Cells
    attacks: Cells

    @property
    def actions(self) -> range:
        return range(len(self.moves) + len(self.attacks))

    @property
    def reach(self) -> float:
        """How far an attack reaches from the unit's centre."""
        return float(np.linalg.norm(self.attacks - (self.width - 1) / 2, axis=1).max())

    def covers(self, corners: Cells) -> Cells:
        """For each corner, the cells under a unit there."""
        return np.asarray(corners[..., None, :] + list(np.ndindex(self.width, self.width)))


def choose(
    opponent: str, kind: Kind, units: Cells, enemies: Cells, taken: NDArray[np.bool_], random: Random
) -> list[int]:
    """An action for each unit. `enemies` are the cells that they cover; `taken` is by [x, y]."""
    sensible = _sensible_actions(kind, units, enemies, taken, random)
    return [action if random.random() < _CARE[opponent] else random.choice(kind.actions) for action in sensible]


def _sensible_actions(kind: Kind, units: Cells, enemies: Cells, taken: NDArray[np.bool_], random: Random) -> list[int]:
    """Sensible actions: the armed gang up on an enemy in reach, or move to get one there. The unarmed keep away."""
    ends = units[:, None] + kind.moves
    gaps = np.linalg.norm(ends[:, :, None] + (kind.width - 1) / 2 - enemies, axis=-1).min(-1)
    costs = abs(gaps - kind.reach) if len(kind.attacks) else -gaps
    costs += np.reshape([random.random() for _ in range(costs.size)], costs.shape) / 100  # breaks ties
    cells = kind.covers(ends).clip(0, len(taken) - 1)
    within = cells - units[:, None, None]
    vacated = ((within >= 0) & (within < kind.width)).all(-1)
    costs[(taken[cells[..., 0], cells[..., 1]] & ~vacated).any(-1)] = np.inf
    if not len(kind.attacks):
        return list(costs.argmin(1).tolist())
    hits = ((units[:, None] + kind.attacks)[:, :, None] == enemies).all(-1)  # by unit, attack, enemy
    worth = hits @ hits.sum((0, 1))
    return list(np.where(worth.any(1), len(kind.moves) + worth.argmax(1), costs.argmin(1)).tolist())
