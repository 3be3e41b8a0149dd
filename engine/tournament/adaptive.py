"""A schedule that spends games where the ranking is least sure."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import chain, count, islice, pairwise

import numpy as np

from engine.tournament.bradley_terry import ELO_PER_STRENGTH, MEAN_ELO, covariance, gap_variance, information, laplacian
from engine.tournament.outcomes import Outcomes
from engine.tournament.pairs import check_field_size, pair_up
from engine.tournament.ratings import fit, head_to_head
from engine.tournament.schedules import FIRST_SEED, Pairing, both_colours
from engine.util.arrays import Floats

_MIN_PAIRS = 16  # A batch is worth this many side-swapped pairs, to keep the cores busy.
_GROWTH = 0.1  # Or this share of the games so far, since it takes that many to change the picture.
_MAX_PICKS = 16  # Each pick inverts a matrix, so these two bound the planning for one batch.
_ENOUGH_PAIRS = 600
_PICKED_SHARE = 0.2  # Pairs in one pick, over the size of the field.
_MATCHUP_VARIANCE = 0.1  # How far one pair's log odds may stray from what their ratings say.


def next_round(outcomes: Outcomes, entrants: Sequence[int], budget: int, first_seed: int = FIRST_SEED) -> list[Pairing]:
    """The next side-swapped pairs, or none when no pair fits in `budget` games. The results' order does not matter.

    Neighbours in `entrants` meet first.
    """
    field = list(entrants)
    check_field_size(len(field))
    wanted = min((budget - len(outcomes)) // 2, max(_MIN_PAIRS, len(field), int(_GROWTH * len(outcomes) / 2)))
    if wanted <= 0 or len(field) < 2:
        return []
    strength = np.nan_to_num(fit(outcomes)[field] - MEAN_ELO) / ELO_PER_STRENGTH
    games = head_to_head(outcomes)[1][np.ix_(field, field)].astype(np.float64)
    links = _links(outcomes, field)
    for one, other in links:
        games[[one, other], [other, one]] += 2
    chosen = islice(chain(links, _best_pairs(strength, games)), wanted)
    return _on_fresh_seeds([(field[one], field[other]) for one, other in chosen], outcomes, first_seed)


def _links(outcomes: Outcomes, field: list[int]) -> list[tuple[int, int]]:
    """The fewest pairs that join the whole field. They come first, so that a small budget still rates everyone."""
    pairs = pair_up(outcomes)
    groups = -1 - np.arange(len(outcomes.names))
    groups[pairs.entrants] = pairs.groups
    return list(pairwise(sorted(np.unique(groups[field], return_index=True)[1].tolist())))


def _best_pairs(strength: Floats, games: Floats) -> Iterator[tuple[int, int]]:
    """Greedily yield the pairs whose games should correct the most misorderings, and add them to `games`."""
    size = len(strength)
    first, second = np.triu_indices(size, 1)
    gap = strength[:, None] - strength
    per_game = information(gap)
    spread = covariance(_known(games, per_game))
    variance = gap_variance(spread, first, second)
    # Two entrants end up misordered about as often as their gap's density at zero, times its final deviation.
    closeness = np.exp(-0.5 * gap[first, second] ** 2 / variance) / np.sqrt(variance)
    pick = max(1, int(_PICKED_SHARE * size))
    for _ in range(min(_MAX_PICKS, math.ceil(_ENOUGH_PAIRS / pick))):
        variance = gap_variance(spread, first, second)
        stakes = np.zeros((size, size))
        stakes[first, second] = stakes[second, first] = closeness / np.sqrt(variance)
        added = (_known(games + 2, per_game) - _known(games, per_game))[first, second]
        gain = gap_variance(spread @ laplacian(stakes) @ spread, first, second) * added / (1 + added * variance)
        gains = np.full((size, size), -np.inf)
        gains[first, second] = gains[second, first] = gain
        for one, other in _pair_off(gains, pick):
            games[[one, other], [other, one]] += 2
            yield one, other
        spread = covariance(_known(games, per_game))


def _known(games: Floats, per_game: Floats) -> Floats:
    """Each pair's information. Replays add less and less, because styles make matchups of their own."""
    total = games * per_game
    return total / (1 + _MATCHUP_VARIANCE * total)


def _pair_off(gains: Floats, pairs: int) -> Iterator[tuple[int, int]]:
    """Pairs with no entrant in common, the neediest entrants choosing first."""
    taken = np.zeros(len(gains), dtype=bool)
    free = (int(one) for one in np.argsort(-gains.max(axis=1), kind="stable") if not taken[one])
    for one in islice(free, pairs):
        other = int(np.where(taken, -np.inf, gains[one]).argmax())
        taken[[one, other]] = True
        yield min(one, other), max(one, other)


def _on_fresh_seeds(pairs: list[tuple[int, int]], outcomes: Outcomes, first_seed: int) -> list[Pairing]:
    used: defaultdict[tuple[int, int], set[int]] = defaultdict(set)
    for red, blue, seed in zip(outcomes.red.tolist(), outcomes.blue.tolist(), outcomes.seed.tolist(), strict=True):
        used[red, blue].add(seed)
    pairings: list[Pairing] = []
    for one, other in pairs:
        played = used[one, other] | used[other, one]
        seed = next(seed for seed in count(first_seed) if seed not in played)
        used[one, other].add(seed)
        pairings += both_colours(one, other, seed)
    return pairings
