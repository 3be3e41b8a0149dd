"""Connected pieces of a mesh. SciPy could find them, but takes longer to import than a check may."""

from typing import Any

import numpy as np
from numpy.typing import NDArray


def lowest_connected(groups: NDArray[np.integer[Any]], count: int) -> NDArray[np.int64]:
    """For each of `count` items, the lowest that it is connected to. Each row of `groups` joins its items."""
    leader = np.arange(count, dtype=np.int64)
    while True:
        leaders = leader[groups]
        lowest = leaders.min(axis=1, keepdims=True)
        if (leaders == lowest).all():
            return leader
        np.minimum.at(leader, leaders, lowest)
        while (leader != leader[leader]).any():
            leader = leader[leader]
