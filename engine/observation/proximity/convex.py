"""The gap between two convex solids, exactly or as a quick lower bound."""

from math import inf, sqrt

from engine.observation.proximity.simplex import Corner, Simplex, grown
from engine.observation.proximity.solids import TRIANGLE, Solid, near_point, seen_from, support, to_local, to_parent
from engine.observation.proximity.vectors import ORIGIN, Vector, add_scaled, clamp, into, out_of, unsigned
from engine.util.jit import kernel
from engine.util.vectors import dot, minus, plus, scaled

# A distance, the point on the first solid and the point on the second. Overlapping solids share a point.
Gap = tuple[float, Vector, Vector]

OUT_OF_RANGE = (inf, ORIGIN, ORIGIN)
TOUCHING = 1e-10  # A smaller gap counts as none.
_TOLERANCE = 1e-9
_MAX_STEPS = 128
_MAX_STALLS = 8  # A step that gains less than rounding often opens the way for one that gains much.


@kernel
def lower_bound(a: Solid, other: Solid, limit: float) -> float:
    """A lower bound on the gap. It is refined no further once it exceeds `limit`."""
    b = seen_from(a, other)
    radii = a.radius + b.radius
    spread = unsigned(b.axes)
    centre_from_b = into(b.axes, b.centre)
    from_a = minus(b.centre, clamp(b.centre, plus(a.half, out_of(spread, b.half))))
    from_b = minus(centre_from_b, clamp(centre_from_b, plus(b.half, into(spread, a.half))))
    bound = sqrt(max(dot(from_a, from_a), dot(from_b, from_b)))
    if bound - radii <= limit:
        apart = _close_points(a, b)[0]
        length = sqrt(dot(apart, apart))
        if length > 0.0:
            bound = max(bound, dot(apart, _farthest_against(a, b, apart)[0]) / length)
    return max(bound - radii, 0.0)


@kernel
def convex_gap(a: Solid, other: Solid, limit: float) -> Gap:
    """The gap, in the solids' parent frame. It may be OUT_OF_RANGE beyond `limit`, which changes nothing else."""
    b = seen_from(a, other)
    radii = a.radius + b.radius
    start = _close_points(a, b)
    if a.kind == TRIANGLE or b.kind == TRIANGLE:
        start = _farthest_against(a, b, start[0])
    simplex = Simplex(1, start[0], start[1], start, start, start)
    nearest, witness = start
    distance = length = sqrt(dot(nearest, nearest))
    stalls = 0
    for _ in range(_MAX_STEPS):
        if not distance - radii >= TOUCHING or stalls > _MAX_STALLS:
            break
        corner = _farthest_against(a, b, simplex.nearest)
        bound = dot(simplex.nearest, corner[0]) / length
        if bound - radii > limit:
            return OUT_OF_RANGE
        if distance - bound <= _TOLERANCE:
            break
        simplex = grown(simplex, corner)
        length = sqrt(dot(simplex.nearest, simplex.nearest))
        if length < distance:
            nearest, witness, distance = simplex.nearest, simplex.witness, length
        else:
            stalls += 1
    towards_b = scaled(nearest, -1.0 / distance if distance > 0.0 else 0.0)
    on_a = to_parent(a, add_scaled(witness, towards_b, min(a.radius, distance)))
    if distance - radii < TOUCHING:
        return 0.0, on_a, on_a
    return distance - radii, on_a, to_parent(a, add_scaled(witness, towards_b, distance - b.radius))


@kernel
def _close_points(a: Solid, b: Solid) -> Corner:
    """A first guess, by hopping from core to core. `b` is in the frame of `a`."""
    on_a = near_point(a.kind, a.half, b.centre)
    on_b = to_parent(b, near_point(b.kind, b.half, to_local(b, on_a)))
    on_a = near_point(a.kind, a.half, on_b)
    return minus(on_a, on_b), on_a


@kernel
def _farthest_against(a: Solid, b: Solid, way: Vector) -> Corner:
    """The corner of core `a` less core `b` that is least along `way`. `b` is in the frame of `a`."""
    on_a = support(a.kind, a.half, a.apex, scaled(way, -1.0))
    return minus(on_a, to_parent(b, support(b.kind, b.half, b.apex, into(b.axes, way)))), on_a
