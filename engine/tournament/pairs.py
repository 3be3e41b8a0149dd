"""Who met whom: games gathered by pair, in an order that depends on names alone."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from engine.errors import InputError
from engine.tournament.outcomes import Outcomes
from engine.util.arrays import Floats, Ints
from engine.util.connected_components import lowest_connected

MAX_ENTRANTS = 5000


def check_field_size(entrants: int) -> None:
    if entrants > MAX_ENTRANTS:
        raise InputError(f"At most {MAX_ENTRANTS:,} entrants can be rated together, not {entrants:,}.")


def sum_by(index: Ints, values: Floats, size: int) -> Floats:
    """Adds up the last axis of `values` into `size` bins."""
    if values.ndim == 1:
        return np.bincount(index, values, size).astype(np.float64, copy=False)
    if len(values) < len(index):
        return np.stack([sum_by(index, row, size) for row in values])
    bins = index + size * np.arange(len(values))[:, None]
    return sum_by(bins.ravel(), values.ravel(), size * len(values)).reshape(-1, size)


@dataclass(frozen=True)
class Pairs:
    """The pairs that met. Players are the entrants with games, numbered by name. Methods work on the last axis."""

    entrants: Ints  # Each player's index in the outcomes' names.
    first: Ints  # Each pair's players.
    second: Ints
    of_game: Ints  # Each game's pair.
    score: Floats  # Each game's score for the first player of its pair.

    @property
    def players(self) -> int:
        return len(self.entrants)

    def __len__(self) -> int:
        return len(self.first)

    def totals(self, games: slice = slice(None)) -> tuple[Floats, Floats]:
        """The first player's points, and the number of games, in each pair."""
        pair, score = self.of_game[games], self.score[games]
        return sum_by(pair, score, len(self)), sum_by(pair, np.ones(len(pair)), len(self))

    def gaps(self, of_players: Floats) -> Floats:
        """The first player's value less the second's."""
        gaps: Floats = of_players.take(self.first, axis=-1, mode="clip")  # Clipping skips the bounds check.
        gaps -= of_players.take(self.second, axis=-1, mode="clip")
        return gaps

    def net(self, of_pairs: Floats) -> Floats:
        """Each player's sum, counting a pair's value for the first player and against the second."""
        return sum_by(self.first, of_pairs, self.players) - sum_by(self.second, of_pairs, self.players)

    def gross(self, of_pairs: Floats) -> Floats:
        """Each player's sum over its pairs."""
        return sum_by(self.first, of_pairs, self.players) + sum_by(self.second, of_pairs, self.players)

    @cached_property
    def groups(self) -> Ints:
        """Each player's group, counting from 0. Players share one when a chain of games joins them."""
        root = lowest_connected(self.first, self.second, self.players)
        return np.searchsorted(np.unique(root), root).astype(np.int64)

    def centred(self, of_players: Floats) -> Floats:
        """The values shifted to a mean of zero in each group."""
        sizes = np.bincount(self.groups)
        return of_players - (sum_by(self.groups, of_players, len(sizes)) / sizes)[..., self.groups]

    def by_entrant(self, of_players: Floats, entrants: int) -> Floats:
        """The values in the order of the outcomes' names, with NaN for entrants without games."""
        spread = np.full((*of_players.shape[:-1], entrants), np.nan)
        spread[..., self.entrants] = of_players
        return spread


def pair_up(outcomes: Outcomes) -> Pairs:
    sides = np.stack([outcomes.red, outcomes.blue]).astype(np.int64)
    playing = np.flatnonzero(np.bincount(sides.ravel())).tolist()
    check_field_size(len(playing))
    entrants = np.array(sorted(playing, key=outcomes.names.__getitem__), dtype=np.int64)
    player = np.zeros(len(outcomes.names), dtype=np.int64)
    player[entrants] = np.arange(len(entrants))
    red, blue = player[sides]
    # Sorted by diagonal, neighbouring pairs share no player, and sums by player run several times faster.
    keys, of_game = np.unique(np.abs(red - blue) * MAX_ENTRANTS + np.minimum(red, blue), return_inverse=True)
    distance, first = np.divmod(keys, MAX_ENTRANTS)
    return Pairs(entrants, first, first + distance, of_game, np.where(red < blue, outcomes.score, 1 - outcomes.score))
