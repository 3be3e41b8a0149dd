"""A sequential test of whether a new version is better. It may be asked after every result, and stops early.

It bets against each possible mean. No fair bet multiplies its stake by 1/α with a chance above α, however long it
runs (Ville's inequality), so the error rate holds for any spread of results, none at all included.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum

import numpy as np
from numpy.typing import NDArray

from engine.errors import InputError
from engine.util.arrays import Floats

_STAKES = np.array([0.05, 0.1, 0.2, 0.35, 0.5, 0.75, 0.99])  # Shares of its wealth that each bettor risks.
_MEANS = np.arange(-199, 200) / 200


class Verdict(StrEnum):
    BETTER = "better"
    WORSE = "worse"
    NO_CLEAR_DIFFERENCE = "no clear difference"
    UNDECIDED = "undecided"


@dataclass(frozen=True)
class Evidence:
    verdict: Verdict
    observations: int  # Those that the verdict rests on. Later ones change nothing.
    mean: float
    low: float  # Holds the true mean, at whatever moment it is read, but for the test's error rate.
    high: float


@dataclass(frozen=True)
class SequentialTest:
    """A test that calls equal versions different, or ones `margin` apart alike, at most `error_rate` of the time."""

    error_rate: float = 0.05
    margin: float = 0.1

    def __post_init__(self) -> None:
        if not (0 < self.error_rate < 1 and 0 < self.margin < 1):
            raise InputError("The error rate and the margin must be between 0 and 1.")

    def judge(self, differences: Sequence[float], cycle: int = 1) -> Evidence:
        """Weighs the new version's score less the old one's, from −1 to 1, in the order scheduled.

        Pass them in that order and not as games finish, since quick games are no fair sample. Head to head, a
        difference is that of the two mean scores over a side-swapped pair. When opponents take turns, `cycle` is
        the number of differences in one pass over them all, and only whole passes count.
        """
        values = np.array(differences[: len(differences) // cycle * cycle], dtype=np.float64)
        if not np.all(np.abs(values) <= 1):
            raise ValueError("A score difference must be between -1 and 1.")
        if not len(values):
            return Evidence(Verdict.UNDECIDED, 0, 0.0, -1.0, 1.0)

        def exceeds(sample: Floats, mean: float) -> NDArray[np.bool_]:
            return self._wins(np.cumsum(_log_returns(sample, mean), axis=0)[cycle - 1 :: cycle])

        reached = {
            Verdict.BETTER: exceeds(values, 0),
            Verdict.WORSE: exceeds(-values, 0),
            Verdict.NO_CLEAR_DIFFERENCE: exceeds(values, -self.margin) & exceeds(-values, -self.margin),
        }
        stops = {verdict: int(passes.argmax()) + 1 for verdict, passes in reached.items() if passes.any()}
        verdict = min(stops, key=stops.__getitem__, default=Verdict.UNDECIDED)
        used = values[: stops[verdict] * cycle] if stops else values
        return Evidence(verdict, len(used), float(used.mean()), self._lower_bound(used), -self._lower_bound(-used))

    def _wins(self, log_wealth: Floats) -> NDArray[np.bool_]:
        """Whether the bettors together have won enough. Each direction has half of the error rate."""
        return np.asarray(np.logaddexp.reduce(log_wealth, axis=-1) >= np.log(len(_STAKES) * 2 / self.error_rate))

    def _lower_bound(self, values: Floats) -> float:
        levels, counts = np.unique(values, return_counts=True)
        refuted = self._wins(counts @ _log_returns(levels, _MEANS[:, None]))
        return float(_MEANS[refuted].max(initial=-1))


def _log_returns(values: Floats, mean: Floats | float) -> Floats:
    """The log returns of betting that values exceed `mean`, with a last axis of stakes. −1 loses the whole stake."""
    returns: Floats = np.log1p(((values - mean) / (1 + mean))[..., None] * _STAKES)
    return returns
