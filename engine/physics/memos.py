"""Memos of each pair's clearance, which let the collider skip the pair until it has moved that far.

A memo states a fact about two shapes at a relative pose, so it is true for any MjData, and losing one costs only time.
"""

import math
from typing import Any

import numpy as np

from engine.physics.clearance import clearance
from engine.physics.objectives import Pair
from engine.physics.primitives import CAPSULE, CYLINDER, SPHERE
from engine.physics.simd import Vector
from engine.physics.vectors import Pose, inverse, matrix, vector
from engine.util.jit import kernel
from engine.util.vectors import dot, minus

MEMO = np.dtype(
    [
        ("lock", np.int64),
        ("pair", np.int64),
        ("clearance", np.float64),
        ("credit", np.int64),  # visits that searches may spend
        ("pose", np.float64, 12),
    ]
)

# Credit is counted in nodes that `clearance` visits, and a pair is searched only while its credit is not negative. So a
# search that pays for itself is repeated at once, and others take a small share of the time.
_EARNED_BY_SKIPPING = 300  # about what finding a pair's contacts costs
_EARNED_BY_FINDING = 10  # each time that the pair's contacts are computed with no search
_MAX_CREDIT = 1000
_COST_OF_FAILURE = 40


@kernel
def is_apart(memo: Any, key: int, pair: Pair) -> bool:
    """True only if the pair cannot have a contact. `key` tells it from the other pairs that share the memo."""
    if memo["pair"] != key:
        memo["pair"], memo["clearance"] = key, 0.0
    if memo["clearance"] > 0 and _drift(pair, (matrix(memo["pose"], 0), vector(memo["pose"], 9))) < memo["clearance"]:
        memo["credit"] = min(memo["credit"] + _EARNED_BY_SKIPPING, _MAX_CREDIT)
        return True
    if memo["credit"] < 0:
        memo["credit"] += _EARNED_BY_FINDING
        return False
    gap, visits = clearance(pair)
    memo["clearance"] = gap
    memo["credit"] += _EARNED_BY_SKIPPING - visits if gap > 0 else -_COST_OF_FAILURE - visits
    memo["credit"] = min(memo["credit"], _MAX_CREDIT)
    rotation, position = pair[2]
    for axis in range(3):
        memo["pose"][9 + axis] = position[axis]
        for column in range(3):
            memo["pose"][3 * axis + column] = rotation[axis][column]
    return gap > 0


@kernel
def _drift(pair: Pair, before: Pose) -> float:
    """The most by which the distance between the solids can have shrunk. Motion that a symmetry hides is free."""
    mesh, other, now = pair
    kind, tilt = other["kind"], _distance(now[0][2], before[0][2])
    if kind == CYLINDER and math.sqrt(before[1][0] ** 2 + before[1][1] ** 2) + mesh["radius"] < other["size"][0]:
        # Wholly over a cap, as on the platform, the clearance was from the cap's plane.
        return float(abs(now[1][2] - before[1][2]) + tilt * mesh["radius"])
    # For two rotations, this is the furthest that they take a unit vector apart.
    turn = math.sqrt((_distance(now[0][0], before[0][0]) ** 2 + _distance(now[0][1], before[0][1]) ** 2 + tilt**2) / 2)
    other_turn = 0.0 if kind == SPHERE else tilt if kind in (CYLINDER, CAPSULE) else turn
    of_mesh = _distance(now[1], before[1]) + turn * mesh["radius"]
    of_other = _distance(inverse(now)[1], inverse(before)[1]) + other_turn * other["radius"]
    return float(min(of_mesh, of_other))


@kernel
def _distance(a: Vector, b: Vector) -> float:
    offset = minus(a, b)
    return math.sqrt(dot(offset, offset))
