"""The search: CMA-ES, whose candidates are ranked by a model of all the games so far.

A generation's candidates play the same layout, and only the best of them play a second. Candidates that the model
expects to be poor are dropped before they play at all.
"""

from collections.abc import Iterator, Sequence
from typing import Protocol

import numpy as np
from cmaes import CMA
from numpy.typing import NDArray

from engine.errors import InputError
from engine.util.arrays import Floats
from studio.bots.tuning.model import Model, Point, Sample

POPULATION = 18

_FIRST_STEP = 0.28  # of each range
_SECOND_ROUND_SHARE = 1 / 3
_SECOND_ROUNDS = 100_001  # Second rounds start this many passes over the opponents later, so no layout repeats.
_DRAWS = 2  # for each place in a generation
_OWN_GAMES_DISCOUNT = 2.5  # The model's prediction weighs as much as this many of a candidate's own games.
_MAX_REDRAWS = 8
_BEST_SHARE = 0.1
_LEAST_GAIN, _LEAST_ERRORS = 0.004, 0.25  # A change must add this much signal, and so many of its standard errors.

_Indexes = NDArray[np.intp]
_Round = tuple[_Indexes, Floats]  # the candidates that played one layout, and their signals


class Games(Protocol):
    """What the search asks of the games."""

    @property
    def spent(self) -> bool:
        """Whether the budget is used up."""

    def legal(self, points: Sequence[Point]) -> list[bool]: ...

    def play(self, points: Sequence[Point], layout: int) -> list[float]:
        """The signal at each point, or at the first few if the budget ends."""


class NoLegalCandidate(InputError):
    def __str__(self) -> str:
        return "No candidate within the ranges is legal."


class Search:
    """One search from the point `start`. `samples` are its games so far, and `model` is fitted to them."""

    def __init__(self, start: Point, games: Games, opponents: int, seed: int, population: int = POPULATION) -> None:
        self.start, self.samples = start, list[Sample]()
        self.model: Model | None = None
        self._games, self._opponents = games, opponents
        self._random = np.random.default_rng(seed)
        bounds = np.tile([0.0, 1.0], (len(start), 1))
        self._optimiser = CMA(np.array(start), _FIRST_STEP, bounds, 10, seed, population)

    def generations(self) -> Iterator[None]:
        """Plays one generation for each step of the iteration, until the budget is spent."""
        while not self._games.spent:
            points = self._candidates()
            first, second = self._layouts()
            rounds = [self._play(points, np.arange(len(points)), first)]
            if not self._games.spent:
                best = np.argsort(-self._estimates(points, rounds), kind="stable")
                rounds.append(self._play(points, best[: round(len(points) * _SECOND_ROUND_SHARE)], second))
            costs = -self._estimates(points, rounds)
            self._optimiser.tell([(np.array(point), cost) for point, cost in zip(points, costs, strict=True)])
            yield

    def best(self) -> Point:
        """The middle of the most promising points, with each number that makes no clear difference left as it was."""
        assert self.model
        best = list(self.finalists()[0])
        for index, original in enumerate(self.start):
            gain, error = self.model.difference(tuple(best), (*best[:index], original, *best[index + 1 :]))
            if gain <= max(_LEAST_GAIN, _LEAST_ERRORS * error):
                best[index] = original
        return tuple(best)

    def finalists(self) -> list[Point]:
        """The middle of the most promising points that were played, and then the first of them, which is legal."""
        assert self.model
        points = np.array([sample.point for sample in self.samples])
        ranked = points[np.argsort(-self.model.predict(points), kind="stable")]
        middle = ranked[: max(round(_BEST_SHARE * len(ranked)), 3)].mean(axis=0)
        return [tuple(middle.tolist()), tuple(ranked[0].tolist())]

    def _layouts(self) -> tuple[int, int]:
        """This generation's two layouts. Each opponent has its turn in the first round, and the next in the second."""
        generation = self._optimiser.generation
        return generation, (_SECOND_ROUNDS * self._opponents) + generation + 1

    def _candidates(self) -> list[Point]:
        size, chosen = int(self._optimiser.population_size), list[Point]()
        for redraw in range(_MAX_REDRAWS):
            drawn = [self._draw() for _ in range(size - len(chosen))]
            if redraw >= _MAX_REDRAWS // 2:
                drawn = [self._towards_legal(point, 2 ** (_MAX_REDRAWS // 2 - redraw - 1)) for point in drawn]
            chosen += [point for point, legal in zip(drawn, self._games.legal(drawn), strict=True) if legal]
            if len(chosen) == size:
                return chosen
        chosen = chosen or [sample.point for sample in self.samples[-size:]]
        if not chosen:
            raise NoLegalCandidate
        return (chosen * size)[:size]

    def _draw(self) -> Point:
        if not self.model:
            return tuple(self._optimiser.ask().tolist())
        drawn = np.array([self._optimiser.ask() for _ in range(_DRAWS)])
        return tuple(drawn[self.model.predict(drawn).argmax()].tolist())

    def _towards_legal(self, point: Point, share: float) -> Point:
        """The point with only a share of its numbers moved from the start, for ranges that are mostly illegal."""
        moved = self._random.random(len(point)) < share
        moved[self._random.integers(len(point))] = True
        return tuple(np.where(moved, point, self.start).tolist())

    def _play(self, points: Sequence[Point], chosen: _Indexes, layout: int) -> _Round:
        """Plays the chosen candidates on one layout."""
        signals = self._games.play([points[index] for index in chosen], layout)
        played = chosen[: len(signals)]
        self.samples += [Sample(points[index], layout, signal) for index, signal in zip(played, signals, strict=True)]
        self.model = Model(self.samples, self._opponents)
        return played, np.array(signals)

    def _estimates(self, points: Sequence[Point], rounds: Sequence[_Round]) -> Floats:
        """The model's prediction for each candidate, moved towards its own results, which show what the model lacks."""
        assert self.model
        predicted = self.model.predict(points)
        surprises, counts = np.zeros(len(points)), np.zeros(len(points))
        for played, signals in rounds:
            residuals = signals - predicted[played]
            surprises[played] += residuals - residuals.mean()
            counts[played] += 1
        return np.asarray(predicted + surprises / (counts + _OWN_GAMES_DISCOUNT))
