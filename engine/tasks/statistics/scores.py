"""Finished runs, and their scores on a scale that tasks share."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from statistics import fmean
from typing import NamedTuple, TypeVar

import numpy as np

from engine.tournament.ranks import places
from engine.util.arrays import Floats

Item = TypeVar("Item")


class ScoredRun(NamedTuple):
    run: int
    author: str
    task: str
    attempts: Sequence[float | None]  # on the measurement seeds; None after a fault
    floor: float  # the task's
    self_score: float | None = None  # with `sloc`, the champion's
    sloc: int | None = None
    cost_usd: float | None = None
    stop: str = ""
    allowed: int = 0  # the attempts that its launch allowed; 0 for a person's run
    estimated: bool = False  # some of its cost is our estimate, since the server reported no usage

    @property
    def champion(self) -> int | None:
        return champion_of(self.attempts)

    @property
    def score(self) -> float:
        return max((score for score in self.attempts if score is not None), default=self.floor)

    def best_so_far(self, length: int = 0) -> Floats:
        """The best score after each attempt that it made or was allowed, and on to `length`. Until one, the floor."""
        scores = np.full(max(len(self.attempts), self.allowed, length, 1), np.nan)
        scores[: len(self.attempts)] = np.array(self.attempts, float)
        best = np.fmax.accumulate(scores)
        return np.where(np.isnan(best), self.floor, best)


class Scale(NamedTuple):
    mean: float
    sd: float  # the population's

    @classmethod
    def of(cls, scores: Floats) -> "Scale":
        # Equal scores can have a mean that differs from them by rounding, and so an sd that is not quite 0.
        return cls(float(scores.mean()), float(scores.std()) if np.ptp(scores) else 0.0)

    def z(self, scores: Floats) -> Floats:
        return (scores - self.mean) / self.sd if self.sd else np.zeros_like(scores)


def rounded_mean(scores: Iterable[float]) -> float:
    """The mean to 12 digits. Unrounded, the means of two and of three equal scores might not tie."""
    return float(f"{fmean(scores):.12g}")


def percentiles(scores: Floats) -> Floats:
    return 100 * (places(-scores) - 1) / (len(scores) - 1) if len(scores) > 1 else np.full_like(scores, 50)


def champion_of(attempts: Sequence[float | None]) -> int | None:
    """The number, from 1, of the best attempt, and the earliest of equals."""
    scores = {number: score for number, score in enumerate(attempts, 1) if score is not None}
    return max(scores, key=scores.__getitem__, default=None)


def grouped(items: Iterable[Item], key: Callable[[Item], str]) -> dict[str, list[Item]]:
    """The items grouped by key, in order of key."""
    groups = defaultdict(list)
    for item in items:
        groups[key(item)].append(item)
    return dict(sorted(groups.items()))
