"""Strengths refitted to reweighted games: a Bayesian bootstrap whose unit is one pair's games on one seed."""

from functools import partial

import numpy as np

from engine.tournament import bradley_terry
from engine.tournament.outcomes import UNKNOWN_SEED
from engine.tournament.pairs import Pairs, sum_by
from engine.util.arrays import Floats, Ints

_RANDOM_SEED = 42
_TOLERANCE = 0.05  # The error left after a step this small is a fraction of an Elo point.
_BATCH_VALUES = 100_000  # Enough to hide Python's overhead, few enough to stay in the processor's cache.
_SPARSE = 25  # Past this many cells of the covariance for each pair, using it takes longer than the steps it saves.
_VIRTUAL_UNITS = 0.5  # Won, and as many lost, for each free rating: Jeffreys' prior.


def resample(pairs: Pairs, seeds: Ints, strength: Floats, resamples: int) -> Floats:
    """One row of strengths for each resample, around the fitted `strength`.

    Reweighting alone cannot move an entrant whose results are all alike, such as an unbeaten one. So each resample
    also draws the prior's means afresh, and adds a few virtual wins and losses to the pairs that the fit leans on.
    """
    random = np.random.default_rng(_RANDOM_SEED)
    unit_pair, unit_points, unit_games = _units(pairs, seeds)
    _, games = pairs.totals()
    unit_size = games / np.bincount(unit_pair)
    spread, leverage = _covariance_and_leverage(pairs, games, strength)
    sparse = spread.size > _SPARSE * len(pairs)
    loosest = bradley_terry.loosest_directions(spread) if sparse else None
    nearby = None if sparse else spread
    refit = partial(
        bradley_terry.solve, pairs, start=strength, tolerance=_TOLERANCE, loosest=loosest, nearby_covariance=nearby
    )
    batch = max(_BATCH_VALUES // len(unit_pair), 1 if sparse else pairs.players // 200, 1)
    fits = []
    for done in range(0, resamples, batch):
        rows = min(batch, resamples - done)
        weights = random.standard_exponential((rows, len(unit_pair)))
        points = sum_by(unit_pair, weights * unit_points, len(pairs))
        played = sum_by(unit_pair, weights * unit_games, len(pairs))

        chosen = random.choice(len(pairs), (rows, 2 * pairs.players), p=leverage / leverage.sum())
        share = _VIRTUAL_UNITS * leverage.sum() / chosen.shape[1]
        won, lost = random.standard_gamma(share, (2, *chosen.shape)) * unit_size[chosen]
        np.add.at(points, (np.arange(rows)[:, None], chosen), won)
        np.add.at(played, (np.arange(rows)[:, None], chosen), won + lost)

        mean = pairs.centred(random.normal(0, bradley_terry.PRIOR_SPREAD, (rows, pairs.players)))
        fits.append(refit(points, played, prior_mean=mean))
    return np.concatenate(fits)


def central_range(samples: Floats | Ints) -> Floats:
    """The two ends of the middle 95% of each column."""
    tail = int(0.025 * len(samples))
    return np.sort(samples, axis=0)[[tail, -1 - tail]].astype(np.float64)


def _units(pairs: Pairs, seeds: Ints) -> tuple[Ints, Floats, Floats]:
    """Each unit's pair, points and games, whatever the games' order. A game of unknown seed is a unit alone."""
    order = np.lexsort((pairs.score, pairs.of_game, seeds))
    pair, seed = pairs.of_game[order], seeds[order]
    starts = (np.diff(pair, prepend=-1) != 0) | (np.diff(seed, prepend=UNKNOWN_SEED) != 0) | (seed == UNKNOWN_SEED)
    unit = np.cumsum(starts) - 1
    count = int(starts.sum())
    return pair[starts], sum_by(unit, pairs.score[order], count), sum_by(unit, np.ones(len(unit)), count)


def _covariance_and_leverage(pairs: Pairs, games: Floats, strength: Floats) -> tuple[Floats, Floats]:
    """The covariance, and each pair's leverage: the share of what is known of its gap that its own games give."""
    known = games * bradley_terry.information(pairs.gaps(strength))
    matrix = np.zeros((pairs.players, pairs.players))
    matrix[pairs.first, pairs.second] = matrix[pairs.second, pairs.first] = known
    spread = bradley_terry.covariance(matrix)
    return spread, known * bradley_terry.gap_variance(spread, pairs.first, pairs.second)
