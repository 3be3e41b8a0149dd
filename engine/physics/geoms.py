"""A model's geoms as records that kernels can read."""

from dataclasses import dataclass

import mujoco
import numpy as np
from numpy.typing import NDArray

from engine.physics.bound_grid import BoundGrid, bound_grid_of
from engine.physics.tables import Octree, Tables, Unsupported, tables_of

GEOM = np.dtype(
    [
        ("kind", np.int64),
        ("size", np.float64, 3),
        ("bounds", np.float64, 6),  # centre, half-sizes
        ("radius", np.float64),  # holds every point where the field is at most zero
        # For meshes only. The integers are the addresses of the arrays of an Octree, its Tables and its BoundGrid.
        ("nodes", np.int64),
        ("corners", np.int64),
        ("grid", np.int64),
        ("families", np.int64),
        ("bound_grid", np.int64),
        ("step", np.float64),
        ("steepest", np.float64, 3),
    ]
)
_MESH_FIELDS = list(GEOM.names or ())[3:]


@dataclass(frozen=True)
class Geoms:
    """A model's GEOM records. They point into the model and the tables, so they are valid while this object lives."""

    model: mujoco.MjModel
    records: NDArray[np.void]
    tables: dict[int, Tables]  # by the first geom of each mesh
    bound_grids: dict[int, BoundGrid]  # likewise; held only to keep their memory alive

    @classmethod
    def of(cls, model: mujoco.MjModel) -> "Geoms":
        records = np.zeros(model.ngeom, GEOM)
        records["kind"], records["size"] = model.geom_type, model.geom_size
        records["bounds"], records["radius"] = model.geom_aabb, model.geom_rbound
        meshes = np.where(model.geom_type == int(mujoco.mjtGeom.mjGEOM_SDF), model.geom_dataid, -1)
        if (model.geom_plugin >= 0).any():
            raise Unsupported("a geom takes its field from a plugin")
        tables, grids = {}, {}
        for mesh, geom in zip(*np.unique(meshes, return_index=True), strict=True):
            if mesh >= 0:
                tables[int(geom)], grids[int(geom)] = tables_of(model, geom), bound_grid_of(model, geom)
                records[_MESH_FIELDS][meshes == mesh] = _mesh_fields(Octree.of(model, geom), tables[geom], grids[geom])
        return cls(model, records, tables, grids)


def _mesh_fields(tree: Octree, tables: Tables, bound_grid: BoundGrid) -> tuple[object, ...]:
    arrays = (tree.nodes, tree.corners, tables.grid, tables.families, bound_grid.vertices)
    return tables.radius, *(array.ctypes.data for array in arrays), tables.step, bound_grid.steepest
