"""Rotations as MJCF writes them, and frames as 4 × 4 matrices. Metres and radians."""

import math
from collections.abc import Sequence

import mujoco
import numpy as np

from engine.util.arrays import Floats

# The attributes that turn an element, with how many numbers each has. MuJoCo lets the others overrule quat.
ORIENTATIONS = {"euler": 3, "axisangle": 4, "zaxis": 3, "xyaxes": 6, "quat": 4}
MIRROR = np.diag([1.0, -1.0, 1.0, 1.0])  # left to right
CLOSE = 2e-6  # Values this near each other are written alike.


def frame(position: Floats | Sequence[float], rotation: Floats | None = None) -> Floats:
    made = np.eye(4)
    made[:3, 3] = position
    if rotation is not None:
        made[:3, :3] = rotation
    return made


def transformed(matrix: Floats, points: Floats) -> Floats:
    return np.asarray(points @ matrix[:3, :3].T + matrix[:3, 3])


def same(first: Floats, second: Floats) -> bool:
    return bool(abs(first - second).max() < CLOSE)


def rotation_from(form: str, values: Floats | Sequence[float]) -> Floats:
    """The rotation matrix of an attribute in ORIENTATIONS. Values that give no direction give no rotation."""
    given, quat, matrix = np.array(values, float), np.array([1.0, 0, 0, 0]), np.empty(9)
    if form == "xyaxes":
        x = _unit(given[:3])
        y = _unit(given[3:] - x * (x @ given[3:]))
        return np.column_stack([x, y, np.cross(x, y)]) if x.any() and y.any() else np.eye(3)
    if form == "euler":
        mujoco.mju_euler2Quat(quat, given, "xyz")
    elif form == "zaxis":
        mujoco.mju_quatZ2Vec(quat, given)
    elif form == "axisangle":
        mujoco.mju_axisAngle2Quat(quat, _unit(given[:3]), given[3])
    else:
        quat = given
    mujoco.mju_normalize4(quat)
    mujoco.mju_quat2Mat(matrix, quat)
    return matrix.reshape(3, 3)


def rotation_as(form: str, rotation: Floats) -> Floats:
    """A rotation matrix as the values of an attribute in ORIENTATIONS. A zaxis loses the turn about that axis."""
    if form == "zaxis":
        return rotation[:, 2]
    if form == "xyaxes":
        return rotation.T[:2].ravel()
    if form == "euler":
        return euler_angles(rotation)
    quat = np.empty(4)
    mujoco.mju_mat2Quat(quat, rotation.ravel())
    quat *= math.copysign(1, quat[0])
    if form == "quat":
        return quat
    sine = float(np.linalg.norm(quat[1:]))
    return np.array([*(quat[1:] / sine if sine else (0, 0, 1)), 2 * math.atan2(sine, quat[0])])


def euler_angles(rotation: Floats, locked: float = CLOSE / 2) -> Floats:
    """Angles about X, the turned Y and the turned Z. The last is 0 if Y's is within `locked` of a right angle."""
    level = math.hypot(rotation[0, 0], rotation[0, 1])
    pitch = math.atan2(rotation[0, 2], level)
    if level < locked:  # The first and last turns share an axis.
        return np.array([math.atan2(rotation[2, 1], rotation[1, 1]), pitch, 0])
    return np.array([math.atan2(-rotation[1, 2], rotation[2, 2]), pitch, math.atan2(-rotation[0, 1], rotation[0, 0])])


def format_numbers(values: Floats | Sequence[float], old: str = "", decimals: int = 6) -> str:
    """Numbers as an attribute's text. Those that `old` has already keep their spelling."""
    words = [np.format_float_positional(round(float(value), decimals) + 0.0, trim="-") for value in values]
    for index, word in enumerate(old.split()[: len(words)]):
        if abs(float(word) - values[index]) < 10.0**-decimals:
            words[index] = word
    return " ".join(words)


def _unit(vector: Floats) -> Floats:
    return vector / (np.linalg.norm(vector) or 1)
