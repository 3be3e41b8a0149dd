"""A robot's size in its root's frame, measured on every control step."""

from typing import NamedTuple

import mujoco
import numpy as np
from numpy.typing import NDArray

from engine.robot.shape import half_extents, mesh_vertices
from engine.util.arrays import Floats
from engine.util.jit import kernel


class Outlines(NamedTuple):
    """The shapes that the size rule measures, indexed by geom id, each in its geom's frame."""

    half_extents: Floats  # exact for a primitive; a bound for a mesh
    vertex_ranges: NDArray[np.int32]  # empty for a primitive
    vertices: NDArray[np.float32]

    @classmethod
    def of(cls, model: mujoco.MjModel) -> "Outlines":
        boxes, ranges = np.zeros((model.ngeom, 3)), np.zeros((model.ngeom, 2), np.int32)
        for geom, kind in enumerate(model.geom_type.tolist()):
            if kind == mujoco.mjtGeom.mjGEOM_SDF:
                vertices, start = mesh_vertices(model, geom), model.mesh_vertadr[model.geom_dataid[geom]]
                boxes[geom], ranges[geom] = np.abs(vertices).max(axis=0), (start, start + len(vertices))
            else:
                boxes[geom] = half_extents(model, geom)
        return cls(boxes, ranges, model.mesh_vert)


@kernel
def span(
    outlines: Outlines, positions: Floats, rotations: Floats, first: int, stop: int, root: Floats, axis: int
) -> float:
    """The extent of geoms `first` to `stop` along an axis of the rotation matrix `root`."""
    x, y, z = root[axis], root[3 + axis], root[6 + axis]
    low, high = np.inf, -np.inf
    for geom in range(first, stop):
        centre = positions[geom, 0] * x + positions[geom, 1] * y + positions[geom, 2] * z
        a = rotations[geom, 0] * x + rotations[geom, 3] * y + rotations[geom, 6] * z
        b = rotations[geom, 1] * x + rotations[geom, 4] * y + rotations[geom, 7] * z
        c = rotations[geom, 2] * x + rotations[geom, 5] * y + rotations[geom, 8] * z
        box, vertices = outlines.half_extents, outlines.vertices
        reach = abs(a) * box[geom, 0] + abs(b) * box[geom, 1] + abs(c) * box[geom, 2]
        if outlines.vertex_ranges[geom, 1] == 0:
            low, high = min(low, centre - reach), max(high, centre + reach)
        elif centre - reach < low or centre + reach > high:
            for vertex in range(outlines.vertex_ranges[geom, 0], outlines.vertex_ranges[geom, 1]):
                along = centre + a * vertices[vertex, 0] + b * vertices[vertex, 1] + c * vertices[vertex, 2]
                low, high = min(low, along), max(high, along)
    return high - low
