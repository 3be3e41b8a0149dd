"""The nearest pairs of geoms, by a best-first walk down both robots' trees."""

from math import inf, nan

from engine.observation.proximity.convex import convex_gap, lower_bound
from engine.observation.proximity.heap import drop_top, push
from engine.observation.proximity.mesh_gap import mesh_gap
from engine.observation.proximity.placement import at_geom, place
from engine.observation.proximity.ranking import DISTANCE, KEPT, rank, write_rows
from engine.observation.proximity.scene import GEOM, MESH, NO_MESH
from engine.observation.proximity.solids import LINK, load
from engine.rules import GAME
from engine.util.arrays import Floats, Ints
from engine.util.jit import kernel
from engine.util.vectors import dot

GAVE_UP = -1
HEAP_SHAPE = (4096, 2)
_HEAP_RESERVE = 128  # Rows for a depth-first walk, one for each level of both trees.
_PAIR_BASE = 2**24  # A heap entry holds two rows as one number.
_CUTOFF = GAME.proximity_cutoff
_SLACK = 1e-7  # m: more than any rounding in a bound, so pruning never decides a tie.


@kernel
def nearest_pairs(
    solids: Floats,
    parts: Ints,
    blue_root: int,
    nodes: Floats,
    seeds: Floats,
    geom_xpos: Floats,
    geom_xmat: Floats,
    xmat: Floats,
    cvel: Floats,
    subtree_com: Floats,
    heap: Floats,
    stack: Floats,
    found: Floats,
    rows: Floats,
    allowance: int,
) -> tuple[float, int]:
    """Fills `rows` and returns the least gap and the number of pairs within the cutoff, counting up to KEPT.

    The number is GAVE_UP if `allowance` steps were too few. A pose that is not finite gives a NaN and no pairs.
    """
    if not place(solids, parts, nodes, geom_xpos, geom_xmat, xmat):
        return nan, 0
    least, limit, count = inf, inf, 0
    heap[0, 0], heap[0, 1], size = 0.0, blue_root, 1
    while size and heap[0, 0] <= limit:
        pair = int(heap[0, 1])
        red, blue = divmod(pair, _PAIR_BASE)
        drop_top(heap, size)
        size, allowance = size - 1, allowance - 1
        a, b = load(solids, red), load(solids, blue)
        red_link, blue_link = int(solids[red, LINK]), int(solids[blue, LINK])
        if red_link or blue_link:
            split_red = blue_link == 0 or (red_link != 0 and dot(a.half, a.half) >= dot(b.half, b.half))
            for child in range(2):
                i, j = (red + red_link + child, blue) if split_red else (red, blue + blue_link + child)
                bound = lower_bound(load(solids, i), load(solids, j), limit)
                if bound <= limit:
                    # A crowded heap serves its newest entries first, which stops it growing.
                    push(heap, size, bound if size < len(heap) - _HEAP_RESERVE else -float(size), i * _PAIR_BASE + j)
                    size += 1
        else:
            if parts[red, MESH] == NO_MESH and parts[blue, MESH] == NO_MESH:
                gap = convex_gap(a, b, limit)
            else:
                a = at_geom(a, parts[red, GEOM], geom_xpos, geom_xmat)
                b = at_geom(b, parts[blue, GEOM], geom_xpos, geom_xmat)
                gap, allowance = mesh_gap(a, b, red, blue, parts, nodes, seeds, limit, stack, allowance)
            least = min(least, gap[0])
            if gap[0] <= _CUTOFF:
                count = rank(found, count, parts, red, blue, gap)
            limit = (found[KEPT - 1, DISTANCE] if count == KEPT else max(least, _CUTOFF)) + _SLACK
        if allowance <= 0:
            return nan, GAVE_UP
    write_rows(rows, found, count, parts, cvel, subtree_com)
    return least, count
