"""Builds the observation's nested records from the engine's flat arrays. Runs in the sandbox.

Each call hands out arrays and dicts of its own, so that a controller's edits never reach a later tick.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from engine.observation.wire import MOTION_WIDTH
from engine.util.arrays import Floats

Record = dict[str, Any]


class Table(NamedTuple):
    """What never changes about one kind of part."""

    names: list[str]
    plain: list[Record]  # per part, its immutable values
    vectors: dict[str, Floats]  # per key, a row for each part


class Blueprint(NamedTuple):
    """What never changes about a robot."""

    bodies: Table
    geoms: Table
    sites: Table
    joints: Table
    tendons: Table
    motors: Table
    meshes: list[tuple[NDArray[np.float32], NDArray[np.int32], list[str]]]  # vertices, faces, the geoms that use them
    joint_slots: list[tuple[int, int, Floats]]  # qpos address, dof address, rows of damping and frictionloss
    initial_qpos: Floats


def robot_parts(blueprint: Blueprint, motion: Floats, qpos: Floats, qvel: Floats) -> Record:
    """A robot's records. `motion` has a row for each body, centre of mass, geom, site and tendon, in that order."""
    rows = motion.reshape(-1, MOTION_WIDTH)
    bodies, geoms, sites = len(blueprint.bodies.names), len(blueprint.geoms.names), len(blueprint.sites.names)
    centres, first_geom = rows[bodies : 2 * bodies], 2 * bodies
    first_site = first_geom + geoms
    parts = {
        "bodies": _records(
            blueprint.bodies, **_moving(rows[:bodies]), com_position=centres[:, :3], com_velocity=centres[:, 7:10]
        ),
        "geoms": _records(blueprint.geoms, **_moving(rows[first_geom:first_site])),
        "joints": _joints(blueprint, qpos, qvel),
        "tendons": _tendons(blueprint.tendons, rows[first_site + sites :]),
        "motors": _records(blueprint.motors),
        "sites": _records(blueprint.sites, **_moving(rows[first_site : first_site + sites])) if sites else {},
    }
    # One copy a mesh. With one a geom, a bot could make whoever reads its record run out of memory.
    for vertices, faces, users in blueprint.meshes:
        mesh = {"vertices": vertices.copy(), "faces": faces.copy()}
        for name in users:
            parts["geoms"][name].update(mesh)
    return parts


def _moving(rows: Floats) -> dict[str, Floats]:
    return {
        "position": rows[:, :3],
        "quaternion": rows[:, 3:7],
        "linear_velocity": rows[:, 7:10],
        "angular_velocity": rows[:, 10:],
    }


def _records(table: Table, **changing: Floats) -> dict[str, Record]:
    records = list(map(dict.copy, table.plain))
    for key, rows in table.vectors.items():
        changing[key] = rows.copy()
    for key, rows in changing.items():
        for record, row in zip(records, rows, strict=False):
            record[key] = row
    return dict(zip(table.names, records, strict=False))


def _joints(blueprint: Blueprint, qpos: Floats, qvel: Floats) -> dict[str, Record]:
    joints = _records(blueprint.joints)
    initial = blueprint.initial_qpos.copy()
    for joint, (at, dof, passive) in zip(joints.values(), blueprint.joint_slots, strict=True):
        if joint["type"] == "ball":
            joint.update(position=qpos[at : at + 4].copy(), velocity=qvel[dof : dof + 3].copy())
            joint["reference"] = initial[at : at + 4]
        else:
            joint.update(position=qpos.item(at), velocity=qvel.item(dof), reference=initial[at : at + 1])
        joint["damping"], joint["frictionloss"] = passive[0].copy(), passive[1].copy()
    return joints


def _tendons(table: Table, rows: Floats) -> dict[str, Record]:
    if not table.names:
        return {}
    tendons = _records(table)
    for tendon, (length, velocity) in zip(tendons.values(), rows[:, :2].tolist(), strict=True):
        tendon.update(length=length, velocity=velocity, path=list(map(dict.copy, tendon["path"])))
    return tendons


class GeomNames(NamedTuple):
    """Each geom's name, and what the geom is to this side (self, opponent, platform or floor), by geom id."""

    names: Sequence[str]
    kinds: Sequence[str]


def contact_records(rows: Floats, geoms: GeomNames) -> list[Record]:
    names, kinds = geoms
    return [
        {
            "my_geom": names[int(mine)],
            "other_kind": kinds[int(other)],
            "other_geom": names[int(other)],
            "position": row[3:6],
            "normal_toward_me": row[12:],
            "force_on_me": row[6:9],
            "torque_on_me": row[9:12],
            "signed_distance": distance,
        }
        for (mine, other, distance), row in zip(rows[:, :3].tolist(), rows, strict=False)
    ]


def impulse_records(rows: Floats, geoms: GeomNames) -> list[Record]:
    names, kinds = geoms
    return [
        {
            "my_geom": names[int(mine)],
            "other_kind": kinds[int(other)],
            "other_geom": names[int(other)],
            "impulse_on_me": row[6:9],
            "torque_impulse_on_me": row[9:],
            "position": row[3:6] if weight else None,
        }
        for (mine, other, weight), row in zip(rows[:, :3].tolist(), rows, strict=False)
    ]


def proximity_records(rows: Floats, geoms: GeomNames, side: int) -> list[Record]:
    names, points = geoms.names, (rows[:, 3:6], rows[:, 6:9])
    return [
        {
            "my_geom": names[int(row[side])],
            "opponent_geom": names[int(row[1 - side])],
            "distance": row[2],
            "my_point": mine,
            "opponent_point": theirs,
            "closing_speed": row[9],
        }
        for row, mine, theirs in zip(rows.tolist(), points[side], points[1 - side], strict=False)
    ]
