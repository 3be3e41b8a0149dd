"""Putting the fast collider into MuJoCo's table for as long as any model is registered with it."""

import ctypes
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache

import mujoco
import numpy as np

from engine.jit import c_address
from engine.native import library
from engine.physics import machine
from engine.physics.collider import MAX_MODELS, REGISTRY, SIGNATURE, collide
from engine.physics.contacts import function_addresses
from engine.physics.geoms import Geoms
from engine.physics.memos import MEMO
from engine.physics.primitives import BOX, CAPSULE, CYLINDER, ELLIPSOID, SDF, SPHERE
from engine.physics.tables import Unsupported

# Against a plane, MuJoCo uses the mesh's convex hull, which is quick already.
PARTNERS = [SPHERE, CAPSULE, ELLIPSOID, CYLINDER, BOX, SDF]

_MEMOS_A_GEOM = 32
_TYPES = int(mujoco.mjtGeom.mjNGEOMTYPES)
_colliders = np.ctypeslib.as_array((ctypes.c_int64 * _TYPES * _TYPES).in_dll(library(), "mjCOLLISIONFUNC"))
STOCK_COLLIDER = int(_colliders[SDF, SDF])

_registry = np.zeros(1, REGISTRY)
_registry["stock"], _registry["functions"] = STOCK_COLLIDER, function_addresses()
_entries = _registry["entries"][0]
_lock = threading.Lock()
machine.set_anchor(_registry.ctypes.data)


@cache
def fast_collider() -> int:
    return c_address(collide, SIGNATURE)


@contextmanager
def hooked(geoms: Geoms) -> Iterator[None]:
    """No other thread may be stepping the model at the moment the block ends."""
    memos = np.zeros(1 << (_MEMOS_A_GEOM * len(geoms.records)).bit_length(), MEMO)
    with _lock:
        collider, free = fast_collider(), np.flatnonzero(_entries["model"] == 0)
        if not len(free):
            raise Unsupported(f"{MAX_MODELS} models are accelerated already")
        entry = _entries[free[0]]
        entry["geoms"], entry["memos"], entry["memo_mask"] = (
            geoms.records.ctypes.data,
            memos.ctypes.data,
            len(memos) - 1,
        )
        entry["model"] = geoms.model._address
        _registry["used"] = np.maximum(_registry["used"], free[0] + 1)
        _colliders[PARTNERS, SDF] = collider
    try:
        yield
    finally:
        with _lock:
            entry["model"] = 0
            if not _entries["model"].any():
                _colliders[PARTNERS, SDF] = STOCK_COLLIDER
