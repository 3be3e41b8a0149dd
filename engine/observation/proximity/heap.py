"""A binary heap in the first rows of a table of (key, value), least key on top."""

from engine.util.arrays import Floats
from engine.util.jit import kernel


@kernel
def push(heap: Floats, size: int, key: float, value: float) -> None:
    """Adds an entry to a heap that has `size` of them."""
    hole = size
    while hole > 0:
        parent = (hole - 1) >> 1
        if heap[parent, 0] <= key:
            break
        heap[hole, 0], heap[hole, 1] = heap[parent, 0], heap[parent, 1]
        hole = parent
    heap[hole, 0], heap[hole, 1] = key, value


@kernel
def drop_top(heap: Floats, size: int) -> None:
    """Removes the least entry from a heap that has `size` of them."""
    last, hole, child = size - 1, 0, 1
    while child < last:
        child += int(heap[child + 1, 0] < heap[child, 0])
        if child == last:
            break
        heap[hole, 0], heap[hole, 1] = heap[child, 0], heap[child, 1]
        hole, child = child, 2 * child + 1
    push(heap, hole, heap[last, 0], heap[last, 1])
