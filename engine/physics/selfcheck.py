"""Compares the fast collider with MuJoCo's own on this machine, for each new mesh against each type of geom."""

import ctypes
from itertools import product

import mujoco
import numpy as np

from engine.physics.batches import MAX_STARTS
from engine.physics.contacts import PRE_CONTACT
from engine.physics.geoms import Geoms
from engine.physics.hook import PARTNERS, STOCK_COLLIDER, fast_collider
from engine.physics.primitives import SDF
from engine.physics.tables import Unsupported
from engine.robot.shape import half_extents, mesh_vertices
from engine.util.arrays import Floats
from engine.util.native import struct

_POSES = 3
_COLLIDER = ctypes.CFUNCTYPE(ctypes.c_int, *[ctypes.c_void_p] * 3, ctypes.c_int, ctypes.c_int, ctypes.c_double)


class PosedGeoms:
    """Calls colliders on poses set by hand. They read nothing else of an mjData, so this is all that it holds."""

    def __init__(self, model: mujoco.MjModel) -> None:
        self.model = model
        self.positions, self.rotations = np.zeros((model.ngeom, 3)), np.zeros((model.ngeom, 3, 3))
        self._data = np.zeros(1, struct("mjData"))
        self._data["geom_xpos"], self._data["geom_xmat"] = self.positions.ctypes.data, self.rotations.ctypes.data

    def contacts(self, collider: int, other: int, mesh: int) -> bytes:
        found = np.zeros(self.model.opt.sdf_initpoints, PRE_CONTACT)
        count = _COLLIDER(collider)(self.model._address, self._data.ctypes.data, found.ctypes.data, other, mesh, 0.0)
        return found[:count].tobytes()

    def press_together(self, other: int, mesh: int, random: np.random.Generator) -> None:
        """Turn both geoms at random, and put a point of one's surface on a point of the other's."""
        for geom in (other, mesh):
            quat = random.normal(size=4)
            mujoco.mju_quat2Mat(self.rotations[geom].ravel(), quat / np.linalg.norm(quat))
            self.positions[geom] = 1.0 - self.rotations[geom] @ self._surface_point(geom, random)

    def _surface_point(self, geom: int, random: np.random.Generator) -> Floats:
        if self.model.geom_type[geom] == SDF:
            return np.asarray(0.9 * random.choice(mesh_vertices(self.model, geom)), np.float64)
        return np.array([0, 0, half_extents(self.model, geom)[2]])


def check(geoms: Geoms) -> None:
    """Compare the colliders on a hooked model, and raise Unsupported if a single bit differs."""
    if not 0 < geoms.model.opt.sdf_initpoints <= MAX_STARTS:
        raise Unsupported(f"the fast ones take 1 to {MAX_STARTS} starting points")
    posed = None
    kinds = geoms.model.geom_type
    partners = {kind: np.flatnonzero(kinds == kind)[:2].tolist() for kind in PARTNERS}
    for (mesh, tables), kind in product(geoms.tables.items(), PARTNERS):
        other = next((geom for geom in partners[kind] if geom != mesh), None)
        if other is None or kind in tables.checked_against:
            continue
        posed = posed or PosedGeoms(geoms.model)
        random = np.random.default_rng(kind)
        for _ in range(_POSES):
            posed.press_together(other, mesh, random)
            if posed.contacts(fast_collider(), other, mesh) != posed.contacts(STOCK_COLLIDER, other, mesh):
                raise Unsupported("the fast collider's contacts differ from MuJoCo's on this machine")
        tables.checked_against.add(kind)
