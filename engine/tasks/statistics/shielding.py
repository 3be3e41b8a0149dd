"""Shielded against unshielded runs of the same author on the same task."""

import math
from collections.abc import Sequence
from statistics import fmean, stdev
from typing import NamedTuple

import numpy as np

from engine.tasks.statistics.scores import Scale, ScoredRun, grouped, rounded_mean


class Pair(NamedTuple):
    """One author's mean scores on one task. Both z are on one scale: that of all the task's paired runs."""

    author: str
    task: str
    shielded_runs: int
    unshielded_runs: int
    shielded: float
    unshielded: float
    shielded_z: float
    unshielded_z: float

    @property
    def gain(self) -> float:
        return self.unshielded_z - self.shielded_z


def pair_runs(shielded: Sequence[ScoredRun], unshielded: Sequence[ScoredRun]) -> list[Pair]:
    """A pair for each author and task that has runs of both kinds."""
    pairs, others = [], grouped(unshielded, lambda run: run.task)
    for task, runs in grouped(shielded, lambda run: run.task).items():
        sides = [grouped(own, lambda run: run.author) for own in (runs, others.get(task, []))]
        scores = {
            author: [[run.score for run in side[author]] for side in sides] for author in sides[0] if author in sides[1]
        }
        if scores:
            scale = Scale.of(np.array([score for both in scores.values() for side in both for score in side], float))
            for author, (first, second) in scores.items():
                means = [rounded_mean(first), rounded_mean(second)]
                z = scale.z(np.array(means)).tolist()
                pairs.append(Pair(author, task, len(first), len(second), means[0], means[1], z[0], z[1]))
    return pairs


def mean_interval(values: Sequence[float]) -> tuple[float, float] | None:
    """Student's 95% interval for the mean, unless the values are too few or too alike to give one."""
    from scipy.special import stdtrit

    if len(values) < 2 or stdev(values) < 1e-9:
        return None
    reach = float(stdtrit(len(values) - 1, 0.975)) * stdev(values) / math.sqrt(len(values))
    return fmean(values) - reach, fmean(values) + reach
