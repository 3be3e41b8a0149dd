"""The rating fit that adds one drawn game to every pair, and so needs no prior."""

import numpy as np

from engine.tournament.outcomes import Outcomes
from engine.util.arrays import Floats

_MAX_ROUNDS = 1000
_SETTLED = 1e-14


def virtual_draw_elo(outcomes: Outcomes) -> Floats:
    """A rating for each name, with mean 1000."""
    count = len(outcomes.names)
    if count < 2:
        return np.full(count, 1000.0)
    points = (1 - np.eye(count)) / 2
    np.add.at(points, (outcomes.red, outcomes.blue), outcomes.score)
    np.add.at(points, (outcomes.blue, outcomes.red), 1 - outcomes.score)
    games, totals, strength = points + points.T, points.sum(axis=1), np.ones(count)
    for _ in range(_MAX_ROUNDS):
        before, strength = strength, totals / (games / np.add.outer(strength, strength)).sum(axis=1)
        strength /= np.exp(np.log(strength).mean())
        if np.abs(strength / before - 1).max() < _SETTLED:
            break
    return np.asarray(1000 + 400 * np.log10(strength), np.float64)
