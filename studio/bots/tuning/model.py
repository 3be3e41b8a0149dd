"""A regression of the games' signal on the marked numbers, which lets every game inform every candidate's estimate.

Each number has a smooth curve of its own, and the curves add up. How much a curve may bend is estimated from the games
(automatic relevance determination), so the curve of a number that does nothing stays nearly flat.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from engine.util.arrays import Floats

Point = tuple[float, ...]  # for each parameter, its place in its range, from 0 to 1

_CENTRES = np.linspace(0, 1, 5)
_BUMP_WIDTH = 0.22
_TERMS = 1 + len(_CENTRES)
_PRIOR_VARIANCE = 0.06**2  # of a term's weight, until the games say otherwise
_PRIOR_STRENGTH = 0.5
_LAYOUT_VARIANCE = 0.3  # between layouts, as a share of the noise within one
_LEAST_NOISE = 1e-3
_FITTING_PASSES = 6


class Sample(NamedTuple):
    """One game of the search. `layout` numbers its seed, colour and opponent."""

    point: Point
    layout: int
    signal: float


class Model:
    """A Bayesian linear regression, fitted to all the samples so far."""

    def __init__(self, samples: Sequence[Sample], opponents: int) -> None:
        points = np.array([sample.point for sample in samples])
        layouts = np.array([sample.layout for sample in samples])
        table = np.column_stack([_features(points), [sample.signal for sample in samples]])
        table = _without_layout_effects(table, layouts, opponents)
        features, signals = table[:, :-1], table[:, -1]
        gram, moments = features.T @ features, features.T @ signals
        variances = np.full(points.shape[1], _PRIOR_VARIANCE)
        noise = max(float(signals.var()), _LEAST_NOISE)
        for _ in range(_FITTING_PASSES):  # MacKay's updates
            prior = np.repeat(variances, _TERMS)
            self._covariance = np.linalg.inv(gram / noise + np.diag(1 / prior))
            self._weights = self._covariance @ moments / noise
            determined = (1 - np.diag(self._covariance) / prior).reshape(-1, _TERMS).sum(axis=1)
            squares = (self._weights**2).reshape(-1, _TERMS).sum(axis=1)
            variances = (squares + _PRIOR_STRENGTH * _PRIOR_VARIANCE) / (determined + _PRIOR_STRENGTH)
            residual = float(((signals - features @ self._weights) ** 2).sum())
            noise = max(residual / max(len(signals) - determined.sum(), 1), _LEAST_NOISE)

    def predict(self, points: Sequence[Point] | Floats) -> Floats:
        """The expected signal at each point, up to one constant."""
        return np.asarray(_features(np.array(points)) @ self._weights)

    def difference(self, point: Point, other: Point) -> tuple[float, float]:
        """How much higher the signal is at `point` than at `other`, and the standard error of that."""
        ours, theirs = _features(np.array([point, other]))
        gap = ours - theirs
        return float(gap @ self._weights), float(np.sqrt(max(gap @ self._covariance @ gap, 0)))


def _features(points: Floats) -> Floats:
    """For each number, a slope and a row of bell curves across its range."""
    places = points[:, :, None]
    bumps = np.exp(-0.5 * ((places - _CENTRES) / _BUMP_WIDTH) ** 2)
    features: Floats = np.concatenate([2 * (places - 0.5), bumps], axis=2)
    return features.reshape(len(points), -1)


def _without_layout_effects(table: Floats, layouts: Floats, opponents: int) -> Floats:
    """Removes each opponent's mean, and as much of each layout's as a random effect accounts for."""
    means, _ = _group_means(table, layouts % opponents)
    table = table - means
    means, counts = _group_means(table, layouts)
    return np.asarray(table - (1 - 1 / np.sqrt(1 + _LAYOUT_VARIANCE * counts)) * means)


def _group_means(table: Floats, groups: Floats) -> tuple[Floats, Floats]:
    """For each row, the mean of the rows in its group, and their count."""
    _, index, counts = np.unique(groups, return_inverse=True, return_counts=True)
    sums = np.zeros((len(counts), table.shape[1]))
    np.add.at(sums, index, table)
    return (sums / counts[:, None])[index], counts[index, None].astype(float)
