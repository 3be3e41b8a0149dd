"""The gap between a mesh and another geom."""

from math import inf

from engine.jit import kernel
from engine.observation.proximity.containment import contains
from engine.observation.proximity.convex import OUT_OF_RANGE, TOUCHING, Gap, convex_gap, lower_bound
from engine.observation.proximity.solids import LINK, Solid, carried_by, load, to_parent
from engine.observation.proximity.vectors import Floats, Vector, dot, read

STACK_SHAPE = (128, 3)  # A row for each level of both trees: two nodes and their lower bound.
NO_MESH = -1


@kernel
def enclosed_seed(
    nodes: Floats, root: int, inner: Solid, seeds: Floats, first: int, last: int, stack: Floats
) -> tuple[bool, Vector]:
    """Whether one of a geom's seeds is inside the mesh at `root`, and where. `inner` places it in the mesh's frame."""
    for seed in range(first, last):
        point = to_parent(inner, read(seeds, seed, 0))
        if contains(nodes, root, point, stack):
            return True, point
    return False, inner.centre


@kernel
def surface_gap(
    nodes: Floats, root: int, other: Solid, other_root: int, limit: float, stack: Floats, allowance: int
) -> tuple[Gap, int]:
    """The gap from a mesh's triangles to a primitive, or to the triangles of the mesh that `other` places.

    All is in the first mesh's frame. Also returns what is left of `allowance`, counted in steps.
    """
    best = OUT_OF_RANGE
    stack[0, 0], stack[0, 1], stack[0, 2] = root, other_root, 0.0
    size = 1
    while size and allowance > 0:
        size -= 1
        if stack[size, 2] > limit:
            continue
        allowance -= 1
        i, j = int(stack[size, 0]), int(stack[size, 1])
        a = load(nodes, i)
        b = other if j == NO_MESH else carried_by(other, load(nodes, j))
        link_a, link_b = int(nodes[i, LINK]), 0 if j == NO_MESH else int(nodes[j, LINK])
        if link_a == 0 and link_b == 0:
            gap = convex_gap(a, b, limit)
            if gap[0] <= limit:
                # Ties are not worth a visit: parallel faces have thousands.
                best, limit = gap, gap[0] - TOUCHING
            continue
        split_a = link_b == 0 or (link_a != 0 and dot(a.half, a.half) >= dot(b.half, b.half))
        sibling = inf
        for child in range(2):
            child_i, child_j = (i + link_a + child, j) if split_a else (i, j + link_b + child)
            if split_a:
                a = load(nodes, child_i)
            else:
                b = carried_by(other, load(nodes, child_j))
            bound = lower_bound(a, b, limit)
            if bound > limit:
                continue
            row = size
            if bound > sibling:  # The nearer child goes on top.
                row -= 1
                stack[size, 0], stack[size, 1], stack[size, 2] = read(stack, row, 0)
            stack[row, 0], stack[row, 1], stack[row, 2] = child_i, child_j, bound
            size, sibling = size + 1, bound
    return best, allowance
