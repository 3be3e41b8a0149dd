"""Elo intervals, seed agreement and history, which are slower than the ratings.

A worker computes them, so this module imports nothing heavier than NumPy.
"""

import hashlib
from dataclasses import dataclass

import numpy as np

from engine.tournament.agreement import Agreement, seed_agreement
from engine.tournament.outcomes import Outcomes
from engine.tournament.ratings import Rating, elo_history, rate
from engine.util.arrays import Floats, Ints

_HISTORY_POINTS = 60


@dataclass(frozen=True, eq=False)
class RatingDetails:
    digest: bytes  # of the outcomes that they were worked out from
    ratings: dict[str, Rating]  # by name, with intervals
    agreement: Agreement | None
    played: Ints  # how many games each point of the history rests on
    history: Floats  # a row for each of `played`, a column for each entrant


def compute_details(outcomes: Outcomes) -> RatingDetails:
    ratings = {row.name: row for row in rate(outcomes).rows}
    played, history = elo_history(outcomes, _HISTORY_POINTS)
    return RatingDetails(digest_of(outcomes), ratings, seed_agreement(outcomes), played, history)


def digest_of(outcomes: Outcomes) -> bytes:
    columns = np.stack([outcomes.red, outcomes.blue, outcomes.seed, outcomes.score])
    return hashlib.sha256(repr(outcomes.names).encode() + columns.tobytes()).digest()
