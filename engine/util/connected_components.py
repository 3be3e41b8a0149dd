"""Connected components of a graph. SciPy could find them, but takes longer to import than a check may."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from engine.util.arrays import Ints


def lowest_connected(first: NDArray[np.integer[Any]], second: NDArray[np.integer[Any]], count: int) -> Ints:
    """For each of `count` items, the lowest that it is connected to. `first[i]` is joined to `second[i]`."""
    leader = np.arange(count, dtype=np.int64)
    while not np.array_equal(one := leader[first], other := leader[second]):
        np.minimum.at(leader, np.maximum(one, other), np.minimum(one, other))
        while not np.array_equal(leader, leader[leader]):
            leader = leader[leader]
    return leader
