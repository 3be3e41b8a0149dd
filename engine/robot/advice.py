"""Warnings about what is legal but probably not what the author meant."""

import math

import mujoco

from engine.robot.finding_list import FindingList
from engine.robot.node import Node, numbers, quoted
from engine.robot.parts import Parts
from engine.robot.transmissions import Drive
from engine.rules import BUILD

FULL_TURN = math.tau + 0.001  # Leaves room for 2π rounded up.


def advise_on_text(parts: Parts, notes: FindingList) -> None:
    inner_joints = [joint for joint in parts.joints if parts.joint_type(joint) != "free"]
    for node in parts.document.walk():
        _check_degrees(node, "euler", notes)
        _check_degrees(node, "axisangle", notes, first=3)
    for joint in inner_joints:
        if parts.joint_type(joint) != "slide":
            _check_degrees(parts.defaults.giver(joint, "range"), "range", notes)
    described = parts.bodies + parts.geoms + inner_joints + parts.motors + parts.meshes + parts.sites + parts.tendons
    if missing := [node for node in described if not node.get("description").strip()]:
        first = min(missing, key=lambda node: node.line)
        who = f"{first} and {len(missing) - 1} more have" if len(missing) > 1 else f"{first} has"
        notes.add("description", first, f'{who} no description. The competition asks for description="…" on each.')


def advise_on_model(model: mujoco.MjModel, parts: Parts, drives: list[Drive], notes: FindingList) -> None:
    ids = {body: index for index, body in enumerate(parts.bodies, start=1)}
    if parts.root and abs(model.body_quat[ids[parts.root], 1:]).max() > 1e-9:
        message = "A match discards the root body's rotation. Rotate a body or the geoms inside it instead."
        notes.add("root-rotation", parts.root, message)
    for drive in drives:
        if carrier := parts.carrier.get(drive.mount):
            body = parts.body_of[carrier]
            ceiling = BUILD.max_gear_per_inertia * model.body_inertia[ids[body]].min()
            if drive.gear > ceiling:
                message = (
                    f"The gear of {drive.motor} is {drive.gear:g}, and over {ceiling:.3g} it may make {body} unstable, "
                    "which loses the match. Lower the gear, or make that body larger or denser."
                )
                notes.add("gear-inertia", drive.motor, message)


def _check_degrees(node: Node, attribute: str, notes: FindingList, first: int = 0) -> None:
    if attribute not in node.attrib:
        return
    angles = (numbers(node.get(attribute)) or [])[first:][:3]
    if any(FULL_TURN < abs(angle) < math.inf for angle in angles):
        radians = " ".join(f"{math.radians(angle):.6g}" for angle in angles)
        message = f"The {attribute} {quoted(node.get(attribute))} looks like degrees. In radians it is {radians}."
        notes.add("degrees", node, message)
