"""Adding a joint to the selected parts, which get a body of their own if they need one. In the root body's frame."""

import math
from collections.abc import Sequence

import numpy as np

from engine.errors import InputError
from engine.robot.node import Node
from engine.util.arrays import Floats
from studio.bots.body.assembly import Assembly
from studio.bots.body.body_moves import in_new_body, stem_of
from studio.bots.body.deletion import require_geoms
from studio.bots.body.frames import format_numbers, frame, rotation_from, transformed
from studio.bots.body.outcome import Outcome, best_of
from studio.bots.body.placement import without_inheritance
from studio.bots.body.references import name_of
from studio.bots.body.selection import body_of
from studio.bots.body.source import Edit, element
from studio.bots.body.transforms import forget_masses, place

JOINT_KINDS = ("hinge", "slide", "ball")

_FORWARD, _LEFT, _UP = np.eye(3)
_SWING, _STROKE = round(math.radians(60), 6), 0.2  # the first range of a hinge on an edge, and of a slide
_ON_AXIS = 0.001  # m


def add_joint(assembly: Assembly, *nodes: Node, kind: str) -> Outcome:
    """Adds a joint at the middle of the parts. A hinge spins freely, about a cylinder's own axis or else sideways."""
    parts = _moving_parts(assembly, nodes)
    centre, geoms = _centre(assembly, parts), [geom for part in parts for geom in assembly.geoms_of(part)]
    axes = [_FORWARD, _UP, _LEFT] if kind == "slide" else [_LEFT, _UP, _FORWARD]
    if kind == "hinge" and len(geoms) == 1 and assembly.kind(geoms[0]) in ("cylinder", "capsule"):
        axes.insert(0, assembly.placed(geoms[0])[:3, 2])
    taken = [assembly.placed(joint)[:3, 2] for joint in _joints_on(parts) if assembly.kind(joint) == kind]
    axis = next((axis for axis in axes if all(abs(axis @ other) < 0.9 for other in taken)), None)
    if axis is None:
        raise InputError(f"{parts[0]} has a {kind} in every direction already.")
    axis = _signed(axis, centre) if kind == "hinge" else axis
    return _jointed(assembly, parts, kind, centre, axis, _STROKE if kind == "slide" else None)


def hinge_on_edge(assembly: Assembly, *nodes: Node, edge: Floats) -> Outcome:
    """Hinges the parts on the line between two points, or moves the one hinge that they have there.

    The hinge rests at 0 and lifts the parts by up to 60°. If the line passes through their middle, it spins freely.
    """
    parts = _moving_parts(assembly, nodes)
    anchor, centre = edge.mean(axis=0), _centre(assembly, parts)
    axis = (edge[1] - edge[0]) / np.linalg.norm(edge[1] - edge[0])
    velocity = np.cross(axis, centre - anchor)
    ways = (velocity[2], velocity[0], velocity[1] * _side(centre))  # up, or else forward, or else outward
    way = next((way for way in ways if abs(way) > _ON_AXIS), 0)
    axis = math.copysign(1, way) * axis if way else _signed(axis, centre)
    hinges = [joint for joint in _joints_on(parts) if assembly.kind(joint) == "hinge"]
    if len(hinges) != 1:
        return _jointed(assembly, parts, "hinge", anchor, axis, _SWING if way else None)
    edit, pose = Edit(assembly.source), frame(anchor, rotation_from("zaxis", axis))
    place(assembly, edit, hinges[0], np.linalg.inv(assembly.placed(parts[0])) @ pose)
    outcome = Outcome(edit.text(), f"Moved {hinges[0]} to that edge.", name_of(hinges[0]))
    return best_of(assembly.source.text, [outcome])


def _moving_parts(assembly: Assembly, nodes: Sequence[Node]) -> list[Node]:
    """What the joint is to move: one body, if the selection amounts to that, or else the parts themselves."""
    parts = [node if node.tag in ("geom", "site") else body_of(assembly, node) for node in nodes]
    if assembly.root in parts:
        raise InputError("The root body moves freely already. Select the part that should move on it.")
    geoms = {geom for part in parts for geom in assembly.geoms_of(part)}
    if not geoms:
        raise InputError("A joint needs something to move. Select a geom, or a body that has one.")
    body = body_of(assembly, parts[0])
    return [body] if body is not assembly.root and geoms == set(assembly.geoms_of(body)) else parts


def _is_one_body(parts: Sequence[Node]) -> bool:
    return len(parts) == 1 and parts[0].tag == "body"


def _joints_on(parts: Sequence[Node]) -> list[Node]:
    return parts[0].all("joint") if _is_one_body(parts) else []


def _centre(assembly: Assembly, parts: Sequence[Node]) -> Floats:
    corners = np.vstack([assembly.bounds(geom) for part in parts for geom in assembly.geoms_of(part)])
    return np.asarray((corners.min(axis=0) + corners.max(axis=0)) / 2)


def _side(place: Floats) -> int:
    return -1 if place[1] < -_ON_AXIS else 1


def _signed(axis: Floats, place: Floats) -> Floats:
    """A hinge's axis, pointing so that twins turn as mirror images and wheels roll forward."""
    main = int(abs(axis).round(3).argmax())
    return axis * math.copysign(1, axis[main]) * (1 if main == 1 else _side(place))


def _jointed(
    before: Assembly, parts: Sequence[Node], kind: str, anchor: Floats, axis: Floats, travel: float | None
) -> Outcome:
    if "ball" in map(before.kind, _joints_on(parts)):
        raise InputError(f"{parts[0]} has a ball joint, which turns every way already. Put it in a new body first.")
    assembly, body = (before, parts[0]) if _is_one_body(parts) else in_new_body(before, parts, anchor)
    edit, inward, stem = Edit(assembly.source), np.linalg.inv(assembly.placed(body)), stem_of(body)
    name = edit.unused_name(f"{stem}_{kind}")
    values = {"name": name, "type": kind}
    if (position := format_numbers(transformed(inward, anchor))) != "0 0 0":
        values["pos"] = position
    if kind != "ball":
        values["axis"] = format_numbers(inward[:3, :3] @ axis)
    if travel:
        values["range"] = format_numbers([0, travel])
    verb = "slide" if kind == "slide" else "turn"
    edit.add_child(body, "joint", element("joint", **values, description=f"Lets {stem} {verb}"))
    forget_masses(assembly, edit)
    text = without_inheritance(assembly, edit.text())
    require_geoms(before, text, "Leave one out of the selection.")
    outcome = Outcome(text, f"Added the {kind} '{name}'. It moves freely until it has a motor or a spring.")
    return best_of(before.source.text, [outcome.selecting([("joint", name)])])
