"""The function that MuJoCo calls in place of its SDF collider, and the records through which it finds its model."""

from typing import Any

import numpy as np

from engine.physics import intrinsics
from engine.physics.batches import MAX_STARTS
from engine.physics.contacts import FUNCTIONS, Placement, find_contacts
from engine.physics.geoms import GEOM
from engine.physics.memos import MEMO, is_apart
from engine.physics.vectors import Pose, matrix, transposed, vector
from engine.util.jit import array_at, kernel
from engine.util.native import offset_of, struct
from engine.util.vectors import dot, minus, rotated

SIGNATURE = "int32(int64, int64, int64, int32, int32, float64)"
MAX_MODELS = 256

# One for each accelerated model. All but `memo_mask` are addresses; `model` is 0 in a free entry.
ENTRY = np.dtype([("model", np.int64), ("geoms", np.int64), ("memos", np.int64), ("memo_mask", np.int64)])
REGISTRY = np.dtype([("stock", np.int64), ("functions", FUNCTIONS), ("used", np.int64), ("entries", ENTRY, MAX_MODELS)])

_OPTION = struct("mjOption")
_OPTION_OFFSET = offset_of("mjModel", "opt")
_POSITIONS_OFFSET, _ROTATIONS_OFFSET = offset_of("mjData", "geom_xpos"), offset_of("mjData", "geom_xmat")
_GEOM_BYTES, _MEMO_BYTES = GEOM.itemsize, MEMO.itemsize
_MAX_DISTANCE = 1e6  # m: past this, rounding outgrows the allowances made for it
_SCATTER = 40_503  # odd, so that neighbouring pairs get different memos


@kernel
def collide(model: int, data: int, contacts: int, first: int, second: int, margin: float) -> int:
    """Collide two geoms, with the signature of MuJoCo's mjfCollision. The second geom is an SDF."""
    registry = array_at(intrinsics.anchor(), 1, REGISTRY)[0]
    options = array_at(model + _OPTION_OFFSET, 1, _OPTION)[0]
    for index in range(registry["used"]):
        entry = registry["entries"][index]
        if entry["model"] != model or options["sdf_initpoints"] > MAX_STARTS:
            continue
        mesh_at, other_at = _placement(data, second), _placement(data, first)
        if not (_is_ordinary(mesh_at) and _is_ordinary(other_at)):
            break
        mesh, other = _geom(entry, second), _geom(entry, first)
        if _is_skipped(entry, first, second, (mesh, other, _relative_pose(mesh_at, other_at))):
            return 0
        return find_contacts(registry["functions"], options, mesh, mesh_at, other, other_at, contacts)
    return int(intrinsics.call_collider(registry["stock"], model, data, contacts, first, second, margin))


@kernel
def _geom(entry: Any, geom: int) -> Any:
    return array_at(entry["geoms"] + geom * _GEOM_BYTES, 1, GEOM)[0]


@kernel
def _placement(data: int, geom: int) -> Placement:
    positions = array_at(data + _POSITIONS_OFFSET, 1, np.int64)[0]
    rotations = array_at(data + _ROTATIONS_OFFSET, 1, np.int64)[0]
    return positions + 24 * geom, rotations + 72 * geom


@kernel
def _pose(placement: Placement) -> Pose:
    return matrix(array_at(placement[1], 9, np.float64), 0), vector(array_at(placement[0], 3, np.float64), 0)


@kernel
def _is_ordinary(placement: Placement) -> bool:
    """Whether a pose is near the origin and has a true rotation. False for NaN."""
    (x, y, z), position = _pose(placement)
    is_near = dot(position, position) < _MAX_DISTANCE * _MAX_DISTANCE
    return bool(is_near and abs(dot(x, x) + dot(y, y) + dot(z, z) - 3) < 1e-9)


@kernel
def _relative_pose(mesh_at: Placement, other_at: Placement) -> Pose:
    """The pose from the mesh's frame to the other's. Quicker than MuJoCo's way, and equal but for rounding."""
    (mesh_rotation, mesh_position), (other_rotation, other_position) = _pose(mesh_at), _pose(other_at)
    mesh_axes, other_axes = transposed(mesh_rotation), transposed(other_rotation)
    rotation = rotated(mesh_axes, other_axes[0]), rotated(mesh_axes, other_axes[1]), rotated(mesh_axes, other_axes[2])
    return rotation, rotated(other_axes, minus(mesh_position, other_position))


@kernel
def _is_skipped(entry: Any, first: int, second: int, pair: Any) -> bool:
    address = entry["memos"] + ((first * _SCATTER + second) & entry["memo_mask"]) * _MEMO_BYTES
    # Threads that step the same model share its memos.
    if not intrinsics.try_lock(address):
        return False
    apart = is_apart(array_at(address, 1, MEMO)[0], (first << 32) + second, pair)
    intrinsics.unlock(address)
    return apart
