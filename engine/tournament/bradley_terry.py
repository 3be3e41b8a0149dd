"""The Bradley–Terry fit. Strengths are natural log odds, zero at Elo 1000."""

import math
from collections.abc import Callable

import numpy as np

from engine.tournament.pairs import Pairs
from engine.util.arrays import Floats, Ints

MEAN_ELO = 1000.0
ELO_PER_STRENGTH = 400 / math.log(10)
PRIOR_SPREAD = 800 / ELO_PER_STRENGTH
PRIOR_PRECISION = PRIOR_SPREAD**-2

_MAX_STEPS = 200  # Far more than any fit needs, but with millions of games rounding can exceed the tolerance.
_DIRECTIONS = 32
_RESIDUAL_LEFT = 0.05  # Newton's steps need not be exact: the next one corrects the last.


def to_elo(strength: Floats) -> Floats:
    return MEAN_ELO + ELO_PER_STRENGTH * strength


def win_chance(gap: Floats) -> Floats:
    chance: Floats = np.tanh(0.5 * gap)
    chance += 1
    chance *= 0.5
    return chance


def information(gap: Floats) -> Floats:
    """The precision that one game adds to the estimate of a gap in strength."""
    chance = win_chance(gap)
    return chance * (1 - chance)


def laplacian(weights: Floats) -> Floats:
    """The matrix of the quadratic form Σ weight × gap², from a symmetric matrix of weights."""
    matrix: Floats = np.diag(weights.sum(axis=1)) - weights
    return matrix


def covariance(pair_information: Floats) -> Floats:
    """The covariance of the strengths, from a symmetric matrix of each pair's information."""
    precision = laplacian(pair_information)
    precision[np.diag_indices_from(precision)] += PRIOR_PRECISION
    return np.linalg.inv(precision).astype(np.float64, copy=False)


def loosest_directions(covariance: Floats) -> Floats:
    """A few columns whose outer product is about the covariance's largest part, by power iteration."""
    basis: Floats = np.random.default_rng(0).standard_normal((len(covariance), _DIRECTIONS))
    for _ in range(3):
        basis = np.linalg.qr(covariance @ basis).Q.astype(np.float64, copy=False)
    return basis @ np.linalg.cholesky(basis.T @ covariance @ basis).astype(np.float64, copy=False)


def gap_variance(covariance: Floats, first: Ints, second: Ints) -> Floats:
    own = covariance.diagonal()
    variance: Floats = own[first] + own[second] - 2 * covariance[first, second]
    return variance


def solve(
    pairs: Pairs,
    points: Floats,
    games: Floats,
    *,
    start: Floats | float = 0.0,
    prior_mean: Floats | float = 0.0,
    tolerance: float = 1e-10,
    nearby_covariance: Floats | None = None,
    loosest: Floats | None = None,
) -> Floats:
    """The most probable strengths, by Newton's method. Rows of `points` and `games` are separate fits.

    `prior_mean` must average zero in each group. The covariance of a similar fit makes this one quicker, and so do
    its `loosest_directions`, which cost less where few of the pairs met.
    """
    strength = np.zeros((*points.shape[:-1], pairs.players)) + start
    if not len(pairs):
        return strength
    for _ in range(_MAX_STEPS):
        chance = win_chance(pairs.gaps(strength))
        expected = games * chance
        curvature = expected * (1 - chance)
        slope = pairs.net(points - expected) - PRIOR_PRECISION * (strength - prior_mean)
        step = _newton_step(pairs, curvature, slope, _preconditioner(pairs, curvature, nearby_covariance, loosest))
        reach = np.abs(pairs.gaps(step)).max(axis=-1, keepdims=True)
        # Curvature grows at most e-fold as a gap moves by 1, so a step cut to this length always climbs.
        strength = pairs.centred(strength + step * np.minimum(1, _ratio(np.log1p(2 * reach), reach)))
        if np.abs(step).max() <= tolerance:
            break
    return strength


def _preconditioner(
    pairs: Pairs, curvature: Floats, nearby_covariance: Floats | None, loosest: Floats | None
) -> Callable[[Floats], Floats]:
    if nearby_covariance is not None:
        return lambda residual: residual @ nearby_covariance
    diagonal = pairs.gross(curvature) + PRIOR_PRECISION
    if loosest is not None:
        return lambda residual: residual / diagonal + residual @ loosest @ loosest.T
    return lambda residual: residual / diagonal


def _newton_step(pairs: Pairs, curvature: Floats, slope: Floats, precondition: Callable[[Floats], Floats]) -> Floats:
    """Solve for a step by conjugate gradients: time follows the pairs that met, and fits share array operations."""
    step, residual = np.zeros_like(slope), slope
    direction = precondition(residual)
    size = _dot(residual, direction)
    goal = _RESIDUAL_LEFT**2 * size
    for _ in range(pairs.players):
        response = pairs.net(curvature * pairs.gaps(direction)) + PRIOR_PRECISION * direction
        length = _ratio(size, _dot(direction, response))
        step = step + length * direction
        residual = residual - length * response
        guess = precondition(residual)
        size, last_size = _dot(residual, guess), size
        if np.all(size <= goal):
            break
        direction = guess + _ratio(size, last_size) * direction
    return step


def _dot(left: Floats, right: Floats) -> Floats:
    product: Floats = (left * right).sum(axis=-1, keepdims=True)
    return product


def _ratio(above: Floats, below: Floats) -> Floats:
    """`above / below`, or zero for a fit that is already exact."""
    ratio: Floats = np.divide(above, below, out=np.zeros_like(above), where=below > 0)
    return ratio
