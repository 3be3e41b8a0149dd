"""What kind of machine a design is, measured on its compiled body."""

from dataclasses import dataclass
from functools import lru_cache

import mujoco
import numpy as np

from engine.bot import Bot
from engine.robot.body import verify_body
from engine.robot.shape import lowest_point
from engine.robot.spans import starting_pose
from engine.util.mjcf_compiler import shared_model

_NEAR_THE_FLOOR = 0.01  # m
_LEVEL = 0.5  # the sine of an axle's steepest slope
_JOINTS, _DRIVES = mujoco.mjtJoint, mujoco.mjtTrn


@dataclass(frozen=True)
class Traits:
    mass_kg: float
    wheels: int  # parts that turn without limit, on a level axle or a ball, and reach the floor
    meshes: int
    tendons: int
    motors: int
    powered_mechanisms: int  # motors that drive something other than wheels
    controller_lines: int  # without blank lines and comments


@lru_cache(maxsize=4096)
def traits_of(bot: Bot) -> Traits | None:
    """Measures a bot's traits. None if its body breaks the rules."""
    report = verify_body(bot.xml)
    if report.robot is None or report.mass_kg is None:
        return None
    model = shared_model(report.robot.xml)
    wheels = _wheels(model)
    mechanisms = sum(not _drives_only(model, motor, wheels) for motor in range(model.nu))
    lines = sum(line.strip()[:1] not in ("", "#") for line in (bot.controller or "").splitlines())
    return Traits(report.mass_kg, len(wheels), model.nmesh, model.ntendon, model.nu, mechanisms, lines)


def _wheels(model: mujoco.MjModel) -> set[int]:
    """The joints of a body's wheels."""
    data = starting_pose(model)
    lowest = {}
    for joint in np.flatnonzero(model.jnt_limited == 0).tolist():
        kind = model.jnt_type[joint]
        rolls = kind == _JOINTS.mjJNT_BALL or (kind == _JOINTS.mjJNT_HINGE and abs(data.xaxis[joint, 2]) < _LEVEL)
        geoms = np.flatnonzero(model.body_weldid[model.geom_bodyid] == model.jnt_bodyid[joint]).tolist()
        if rolls and geoms:
            lowest[joint] = lowest_point(model, data, geoms)
    # A skid may hang lower than the wheels, but what clears the floor by much more is a weapon.
    floor = min([*lowest.values(), lowest_point(model, data, range(model.ngeom)) + 4 * _NEAR_THE_FLOOR])
    return {joint for joint, height in lowest.items() if height <= floor + _NEAR_THE_FLOOR}


def _drives_only(model: mujoco.MjModel, motor: int, joints: set[int]) -> bool:
    kind, target = model.actuator_trntype[motor], int(model.actuator_trnid[motor, 0])
    if kind == _DRIVES.mjTRN_TENDON:
        path = slice(model.tendon_adr[target], model.tendon_adr[target] + model.tendon_num[target])
        only_joints = bool((model.wrap_type[path] == mujoco.mjtWrap.mjWRAP_JOINT).all())
        return only_joints and {*model.wrap_objid[path]} <= joints
    return kind in (_DRIVES.mjTRN_JOINT, _DRIVES.mjTRN_JOINTINPARENT) and target in joints
