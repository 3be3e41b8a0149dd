"""The nearest pairs of geoms, by a best-first walk down both robots' trees."""

from math import inf, isfinite, nan

from engine.jit import kernel
from engine.observation.proximity.convex import Gap, convex_gap, lower_bound
from engine.observation.proximity.heap import drop_top, push
from engine.observation.proximity.mesh_gap import NO_MESH, enclosed_seed, surface_gap
from engine.observation.proximity.ranking import DISTANCE, KEPT, rank, write_rows
from engine.observation.proximity.scene import FIRST_SEED, GEOM, LAST_SEED, MESH, ROOT_BODY
from engine.observation.proximity.solids import (
    BOX,
    HALF,
    LINK,
    Solid,
    carried_by,
    load,
    seen_from,
    store_pose,
    to_parent,
)
from engine.observation.proximity.vectors import (
    ORIGIN,
    Axes,
    Floats,
    Ints,
    Vector,
    add,
    dot,
    out_of,
    read,
    read_axes,
    scale,
    sub,
    unsigned,
    write,
)
from engine.rules import GAME

GAVE_UP = -1
HEAP_SHAPE = (4096, 2)
_HEAP_RESERVE = 128  # Rows for a depth-first walk, one for each level of both trees.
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
    if not _place(solids, parts, nodes, geom_xpos, geom_xmat, xmat):
        return nan, 0
    least, limit, count = inf, inf, 0
    heap[0, 0], heap[0, 1], size = 0.0, blue_root, 1
    while size and heap[0, 0] <= limit:
        pair = int(heap[0, 1])
        red, blue = pair >> 24, pair & 0xFFFFFF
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
                    push(heap, size, bound if size < len(heap) - _HEAP_RESERVE else -float(size), float(i << 24 | j))
                    size += 1
        else:
            if parts[red, MESH] == NO_MESH and parts[blue, MESH] == NO_MESH:
                gap = convex_gap(a, b, limit)
            else:
                a, b = (
                    _geom(a, parts[red, GEOM], geom_xpos, geom_xmat),
                    _geom(b, parts[blue, GEOM], geom_xpos, geom_xmat),
                )
                gap, allowance = _mesh_gap(a, b, red, blue, parts, nodes, seeds, limit, stack, allowance)
            least = min(least, gap[0])
            if gap[0] <= _CUTOFF:
                count = rank(found, count, parts, red, blue, gap)
            limit = (found[KEPT - 1, DISTANCE] if count == KEPT else max(least, _CUTOFF)) + _SLACK
        if allowance <= 0:
            return nan, GAVE_UP
    write_rows(rows, found, count, parts, cvel, subtree_com)
    return least, count


@kernel
def _geom(solid: Solid, geom: int, geom_xpos: Floats, geom_xmat: Floats) -> Solid:
    """`solid` at the geom's own frame, which a mesh's box is not."""
    return Solid(solid.kind, read(geom_xpos, geom, 0), read_axes(geom_xmat, geom), solid.half, solid.radius, 0.0)


@kernel
def _place(solids: Floats, parts: Ints, nodes: Floats, geom_xpos: Floats, geom_xmat: Floats, xmat: Floats) -> bool:
    """Moves the leaves to their geoms and fits the branches around them. False if any pose is not finite."""
    for row in range(len(solids) - 1, -1, -1):
        solid, link = load(solids, row), int(solids[row, LINK])
        if link:
            axes = read_axes(xmat, parts[row, ROOT_BODY])
            low, high = _span(load(solids, row + link), axes)
            low2, high2 = _span(load(solids, row + link + 1), axes)
            low = min(low[0], low2[0]), min(low[1], low2[1]), min(low[2], low2[2])
            high = max(high[0], high2[0]), max(high[1], high2[1]), max(high[2], high2[2])
            solid = Solid(BOX, out_of(axes, scale(add(low, high), 0.5)), axes, scale(sub(high, low), 0.5), 0.0, 0.0)
        else:
            solid = _geom(solid, parts[row, GEOM], geom_xpos, geom_xmat)
            if parts[row, MESH] != NO_MESH:
                solid = carried_by(solid, load(nodes, parts[row, MESH]))
        turned = out_of(solid.axes, solid.centre)
        if not isfinite(dot(turned, turned)):
            return False
        store_pose(solids, row, solid.centre, solid.axes)
        write(solids, row, HALF, solid.half)
    return True


@kernel
def _span(solid: Solid, axes: Axes) -> tuple[Vector, Vector]:
    """The least and greatest coordinates along `axes` of a solid's box."""
    seen = seen_from(Solid(BOX, ORIGIN, axes, ORIGIN, 0.0, 0.0), solid)
    reach = add(out_of(unsigned(seen.axes), solid.half), (solid.radius, solid.radius, solid.radius))
    return sub(seen.centre, reach), add(seen.centre, reach)


@kernel
def _mesh_gap(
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
    """The gap in the world between geoms `a` and `b`, rows `i` and `j` of `parts`. One or both are meshes."""
    for _ in range(2):
        a, b, i, j = b, a, j, i
        if parts[i, MESH] != NO_MESH:
            first, last = parts[j, FIRST_SEED], parts[j, LAST_SEED]
            enclosed, point = enclosed_seed(nodes, parts[i, MESH], seen_from(a, b), seeds, first, last, stack)
            if enclosed:
                return (0.0, to_parent(a, point), to_parent(a, point)), allowance
    swapped = parts[i, MESH] == NO_MESH
    if swapped:
        a, b, i, j = b, a, j, i
    gap, allowance = surface_gap(nodes, parts[i, MESH], seen_from(a, b), parts[j, MESH], limit, stack, allowance)
    on_a, on_b = to_parent(a, gap[1]), to_parent(a, gap[2])
    return ((gap[0], on_b, on_a) if swapped else (gap[0], on_a, on_b)), allowance
