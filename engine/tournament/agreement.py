"""Estimates whether other seeds would have given the same ranking."""

from dataclasses import dataclass

import numpy as np

from engine.tournament.bootstrap import central_range
from engine.tournament.bradley_terry import solve, to_elo
from engine.tournament.outcomes import UNKNOWN_SEED, Outcomes
from engine.tournament.pairs import pair_up
from engine.tournament.ranks import merge_ties, places
from engine.util.arrays import Floats, Ints

_RESAMPLES = 1000
_RANDOM_SEED = 42
_MIN_ENTRANTS = 3
_FISHER_VARIANCE = 1.06  # Over n − 3, the variance of artanh of Spearman's ρ.


@dataclass(frozen=True)
class Agreement:
    """Spearman's ρ between the rankings from two halves of the seeds, and what became of each pair's order."""

    rho: float
    low: float  # 95%, from resampling the entrants.
    high: float
    held: int
    flipped: int
    tied: int  # In either half.
    entrants: int

    def __str__(self) -> str:
        return (
            f"Two halves of the seeds rank {self.entrants:,} entrants with Spearman's ρ = {self.rho:.3f} "
            f"({self.low:.3f} to {self.high:.3f}). Pairs: {self.held:,} held their order, {self.flipped:,} flipped, "
            f"{self.tied:,} tied."
        )


def seed_agreement(outcomes: Outcomes) -> Agreement | None:
    """Compare the rankings from two halves of the seeds, or return None if they share under three entrants."""
    seeds = np.unique(outcomes.seed[outcomes.seed != UNKNOWN_SEED])
    if len(seeds) < 2:
        return None
    # Alternate seeds keep the halves alike when pairs played different numbers of them.
    first, first_group = _fit_half(outcomes, seeds[::2])
    second, second_group = _fit_half(outcomes, seeds[1::2])
    by_name = np.argsort(outcomes.names, kind="stable")
    rated = by_name[~np.isnan(first + second)[by_name]]
    if len(rated) < _MIN_ENTRANTS:
        return None
    _, together = np.unique(first_group[rated] * len(by_name) + second_group[rated], return_inverse=True)
    compared = rated[together == np.bincount(together).argmax()]  # Of groups that never met, the largest counts.
    return _compare(first[compared], second[compared]) if len(compared) >= _MIN_ENTRANTS else None


def _fit_half(outcomes: Outcomes, seeds: Ints) -> tuple[Floats, Floats]:
    half = outcomes.where(np.isin(outcomes.seed, seeds))
    pairs = pair_up(half)
    elo = merge_ties(to_elo(solve(pairs, *pairs.totals())))
    return pairs.by_entrant(elo, len(half.names)), pairs.by_entrant(pairs.groups.astype(np.float64), len(half.names))


def _compare(first: Floats, second: Floats) -> Agreement | None:
    count = len(first)
    rho = _spearman(first, second)
    if rho is None:
        return None
    draws: Ints = np.random.default_rng(_RANDOM_SEED).integers(count, size=(_RESAMPLES, count))
    resampled = [value for draw in draws if (value := _spearman(first[draw], second[draw])) is not None]
    low, high = central_range(np.array(resampled))
    low = min(low, _least_plausible(rho, count))
    order = np.concatenate([np.sign(first[:i] - first[i]) * np.sign(second[:i] - second[i]) for i in range(count)])
    held, flipped, tied = (int(np.count_nonzero(order == sign)) for sign in (1, -1, 0))
    return Agreement(rho, float(low), float(max(high, rho)), held, flipped, tied, count)


def _least_plausible(rho: float, count: int) -> float:
    """Fisher's lower bound on ρ. Resampling two equal rankings gives only 1, however few the entrants."""
    if count <= _MIN_ENTRANTS:
        return -1.0
    half_a_swap = 6 / (count**3 - count)
    centre = np.arctanh(np.clip(rho, half_a_swap - 1, 1 - half_a_swap))
    return min(rho, float(np.tanh(centre - 1.96 * np.sqrt(_FISHER_VARIANCE / (count - 3)))))


def _spearman(first: Floats, second: Floats) -> float | None:
    left, right = (places(values) - (len(values) + 1) / 2 for values in (first, second))
    scale = np.sqrt((left @ left) * (right @ right))
    return float(left @ right / scale) if scale else None
