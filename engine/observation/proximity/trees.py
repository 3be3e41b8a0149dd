"""Balanced binary trees, built a whole level at a time so that no compiled code is needed."""

from collections.abc import Callable

import numpy as np

from engine.observation.proximity.solids import LINK, WIDTH
from engine.util.arrays import Floats, Ints

# Given items in runs, where each run starts and its length: a row for each run, and where each item lies.
Fit = Callable[[Ints, Ints, Ints], tuple[Floats, Floats]]


def grow_tree(leaves: Floats, fit: Fit) -> tuple[Floats, Ints]:
    """A table of solids, root first and parents before children, and the row that each of `leaves` went to."""
    table = np.zeros((2 * len(leaves) - 1, WIDTH))
    leaf_rows = np.zeros(len(leaves), np.int64)
    items, sizes, first = np.arange(len(leaves)), np.array([len(leaves)]), 0
    while True:
        rows = first + np.arange(len(sizes))
        first += len(sizes)
        single = np.repeat(sizes == 1, sizes)
        leaf_rows[items[single]] = rows[sizes == 1]
        items, rows, sizes = items[~single], rows[sizes > 1], sizes[sizes > 1]
        if not len(items):
            table[leaf_rows] = leaves
            return table, leaf_rows
        starts = np.cumsum(sizes) - sizes
        table[rows], places = fit(items, starts, sizes)
        table[rows, LINK] = first + 2 * np.arange(len(rows)) - rows
        items = items[_along_widest_axis(places, starts, sizes)]
        sizes = np.column_stack([sizes // 2, sizes - sizes // 2]).ravel()


def _along_widest_axis(places: Floats, starts: Ints, sizes: Ints) -> Ints:
    widest = (np.maximum.reduceat(places, starts) - np.minimum.reduceat(places, starts)).argmax(axis=1)
    run = np.repeat(np.arange(len(sizes)), sizes)
    return np.asarray(np.lexsort((places[np.arange(len(run)), widest[run]], run)))
