"""Moves the robots' trees of geoms to the present pose."""

from math import isfinite

from engine.observation.proximity.scene import GEOM, MESH, NO_MESH, ROOT_BODY
from engine.observation.proximity.solids import BOX, HALF, LINK, Solid, carried_by, load, seen_from, store_pose
from engine.observation.proximity.vectors import ORIGIN, Axes, Vector, out_of, read, read_axes, unsigned, write
from engine.util.arrays import Floats, Ints
from engine.util.jit import kernel
from engine.util.vectors import dot, minus, plus, scaled


@kernel
def at_geom(solid: Solid, geom: int, geom_xpos: Floats, geom_xmat: Floats) -> Solid:
    """`solid` moved to the geom's own frame, which differs from that of a mesh's box."""
    return Solid(solid.kind, read(geom_xpos, geom, 0), read_axes(geom_xmat, geom), solid.half, solid.radius, 0.0)


@kernel
def place(solids: Floats, parts: Ints, nodes: Floats, geom_xpos: Floats, geom_xmat: Floats, xmat: Floats) -> bool:
    """Moves the leaves to their geoms and fits the branches around them. False if any pose is not finite."""
    for row in range(len(solids) - 1, -1, -1):
        solid, link = load(solids, row), int(solids[row, LINK])
        if link:
            axes = read_axes(xmat, parts[row, ROOT_BODY])
            low, high = _span(load(solids, row + link), axes)
            low2, high2 = _span(load(solids, row + link + 1), axes)
            low = min(low[0], low2[0]), min(low[1], low2[1]), min(low[2], low2[2])
            high = max(high[0], high2[0]), max(high[1], high2[1]), max(high[2], high2[2])
            centre, half = out_of(axes, scaled(plus(low, high), 0.5)), scaled(minus(high, low), 0.5)
            solid = Solid(BOX, centre, axes, half, 0.0, 0.0)
        else:
            solid = at_geom(solid, parts[row, GEOM], geom_xpos, geom_xmat)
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
    reach = plus(out_of(unsigned(seen.axes), solid.half), (solid.radius, solid.radius, solid.radius))
    return minus(seen.centre, reach), plus(seen.centre, reach)
