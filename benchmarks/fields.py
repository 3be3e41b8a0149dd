"""Simulated fields of known strength, for measuring ratings and schedules."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from engine.tournament.adaptive import next_round
from engine.tournament.bradley_terry import ELO_PER_STRENGTH, to_elo, win_chance
from engine.tournament.outcomes import Outcomes
from engine.tournament.ranks import places
from engine.tournament.ratings import fit
from engine.tournament.schedules import Pairing, round_robin
from engine.util.arrays import Floats


@dataclass(frozen=True)
class Style:
    spread: float  # Standard deviation of the true Elo.
    matchups: float = 0.0  # Standard deviation, in Elo, of each pair's own departure from the ratings.
    draws: float = 0.05  # Their share between equals.
    echo: float = 0.0  # The chance that a seed's second colour repeats the first's result.


class Field:
    def __init__(self, size: int, style: Style, seed: int) -> None:
        self.style = style
        self.names = tuple(f"bot-{number:04}" for number in range(size))
        self._random = np.random.default_rng(seed)
        strength = self._random.normal(0, style.spread / ELO_PER_STRENGTH, size)
        matchups = np.triu(self._random.normal(0, style.matchups / ELO_PER_STRENGTH, (size, size)), 1)
        self.elo = to_elo(strength - strength.mean())
        self._expected = win_chance(strength[:, None] - strength + matchups - matchups.T)

    def play(self, fixtures: Sequence[Pairing]) -> Outcomes:
        """The fixtures come in side-swapped pairs."""
        red, blue, seed = np.array(fixtures, dtype=np.int64).reshape(-1, 3).T
        expected = self._expected[red, blue]
        half_draw = 2 * self.style.draws * expected * (1 - expected)
        luck = self._random.random(len(red))
        luck[1::2] = np.where(self._random.random(len(red) // 2) < self.style.echo, 1 - luck[::2], luck[1::2])
        score = 0.5 * (luck < expected - half_draw) + 0.5 * (luck < expected + half_draw)
        return Outcomes(self.names, red, blue, seed, score)

    def round_robin(self, seeds: int) -> Outcomes:
        return self.play(round_robin(range(len(self.names)), seeds))

    def adaptive(self, budget: int) -> Outcomes:
        outcomes = self.play([])
        while fixtures := next_round(outcomes, range(len(self.names)), budget):
            new = self.play(fixtures)
            columns = ("red", "blue", "seed", "score")
            outcomes = Outcomes(self.names, *(np.append(getattr(outcomes, c), getattr(new, c)) for c in columns))
        return outcomes

    def true_places(self) -> Floats:
        """The order of an endless round robin."""
        return places(self._expected.sum(axis=1))

    def rank_error(self, outcomes: Outcomes) -> float:
        """How many places an entrant is from its true one, on average."""
        return float(np.abs(places(fit(outcomes)) - self.true_places()).mean())
