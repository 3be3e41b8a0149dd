"""The gap between a mesh and another geom."""

from math import inf

from engine.observation.proximity.containment import contains
from engine.observation.proximity.convex import OUT_OF_RANGE, TOUCHING, Gap, convex_gap, lower_bound
from engine.observation.proximity.scene import FIRST_SEED, LAST_SEED, MESH, NO_MESH
from engine.observation.proximity.solids import LINK, Solid, carried_by, load, seen_from, to_local, to_parent
from engine.observation.proximity.vectors import read
from engine.util.arrays import Floats, Ints
from engine.util.jit import kernel
from engine.util.vectors import dot

STACK_SHAPE = (128, 3)  # A row for each level of both trees: two nodes and their lower bound.


@kernel
def mesh_gap(
    a: Solid,
    b: Solid,
    i: int,
    j: int,
    parts: Ints,
    nodes: Floats,
    seeds: Floats,
    limit: float,
    stack: Floats,
    allowance: int,
) -> tuple[Gap, int]:
    """The gap in the world between geoms `a` and `b`, rows `i` and `j` of `parts`, of which one or both are meshes.

    It may be infinite beyond `limit`. Also returns what is left of `allowance`, counted in steps.
    """
    # Surfaces that do not meet leave each shell wholly inside or outside the other solid, so one point decides.
    for _ in range(2):
        a, b, i, j = b, a, j, i
        if parts[i, MESH] == NO_MESH:
            continue
        for seed in range(parts[j, FIRST_SEED], parts[j, LAST_SEED]):
            point = to_parent(b, read(seeds, seed, 0))
            allowance -= 1
            if contains(nodes, parts[i, MESH], to_local(a, point), stack):
                return (0.0, point, point), allowance
    swapped = parts[i, MESH] == NO_MESH
    if swapped:
        a, b, i, j = b, a, j, i
    gap, allowance = _surface_gap(nodes, parts[i, MESH], seen_from(a, b), parts[j, MESH], limit, stack, allowance)
    on_a, on_b = to_parent(a, gap[1]), to_parent(a, gap[2])
    return ((gap[0], on_b, on_a) if swapped else (gap[0], on_a, on_b)), allowance


@kernel
def _surface_gap(
    nodes: Floats, root: int, other: Solid, other_root: int, limit: float, stack: Floats, allowance: int
) -> tuple[Gap, int]:
    """The gap from a mesh's triangles to a primitive, or to the mesh that `other` places, in the first mesh's frame."""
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
