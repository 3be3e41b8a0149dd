"""Turns ratings into places, allowing for ties."""

import numpy as np

from engine.util.arrays import Floats

TIED_ELO = 1e-9


def merge_ties(elo: Floats) -> Floats:
    """Make ratings equal where they differ only by rounding error."""
    order = np.argsort(elo)
    ascending = elo[order]
    starts = np.diff(ascending, prepend=-np.inf) > TIED_ELO
    merged = np.empty_like(elo)
    merged[order] = ascending[starts][np.cumsum(starts) - 1]
    return merged


def places(values: Floats) -> Floats:
    """Each value's place, with 1 for the highest. Equal values share the mean of their places."""
    _, level, counts = np.unique(-values, return_inverse=True, return_counts=True)
    return (np.cumsum(counts) - (counts - 1) / 2).astype(np.float64)[level]
