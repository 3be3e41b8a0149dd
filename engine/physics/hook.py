"""Installs the fast collider in MuJoCo's table of colliders for as long as any model is registered with it."""

import ctypes
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache

import mujoco
import numpy as np
from numba.core.errors import NumbaError
from numpy.typing import NDArray

from engine.physics import intrinsics
from engine.physics.collider import MAX_MODELS, REGISTRY, SIGNATURE, collide
from engine.physics.contacts import function_addresses
from engine.physics.geoms import Geoms
from engine.physics.memos import MEMO
from engine.physics.primitives import BOX, CAPSULE, CYLINDER, ELLIPSOID, SDF, SPHERE
from engine.physics.tables import Unsupported
from engine.util.jit import c_address
from engine.util.native import library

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
intrinsics.set_anchor(_registry.ctypes.data)


@dataclass
class _Registration:
    """One accelerated model. It keeps alive what its entry points to, while any block on any thread uses the model."""

    entry: np.void
    geoms: Geoms
    memos: NDArray[np.void]
    blocks: int = 0


_registrations: dict[int, _Registration] = {}


@cache
def fast_collider() -> int:
    """The address of the compiled collider."""
    try:
        return c_address(collide, SIGNATURE)
    except NumbaError as error:
        raise Unsupported(f"the fast ones do not compile here ({error})") from error


@contextmanager
def hooked(geoms: Geoms) -> Iterator[None]:
    """Use the fast collider for the geoms' model inside the block. Blocks may nest, and overlap across threads."""
    address = geoms.model._address
    with _lock:
        registration = _registrations[address] = _registrations.get(address) or _register(geoms)
        registration.blocks += 1
    try:
        yield
    finally:
        with _lock:
            registration.blocks -= 1
            if not registration.blocks:
                _registrations.pop(address).entry["model"] = 0
            if not _registrations:
                _colliders[PARTNERS, SDF] = STOCK_COLLIDER


def is_hooked(model: mujoco.MjModel) -> bool:
    return model._address in _registrations


def _register(geoms: Geoms) -> _Registration:
    collider = fast_collider()
    free = np.flatnonzero(_entries["model"] == 0)
    if not len(free):
        raise Unsupported(f"{MAX_MODELS} models are accelerated already")
    entry = _entries[free[0]]
    memos = np.zeros(1 << (_MEMOS_A_GEOM * len(geoms.records)).bit_length(), MEMO)
    entry["geoms"], entry["memos"], entry["memo_mask"] = geoms.records.ctypes.data, memos.ctypes.data, len(memos) - 1
    entry["model"] = geoms.model._address
    _registry["used"] = np.maximum(_registry["used"], free[0] + 1)
    _colliders[PARTNERS, SDF] = collider
    return _Registration(entry, geoms, memos)
