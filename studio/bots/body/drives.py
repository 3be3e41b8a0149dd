"""Adding what moves a joint: a motor, a spring or a tendon. Each is sized for the parts that it moves."""

import math
from collections.abc import Sequence

import mujoco
import numpy as np

from engine.errors import InputError
from engine.robot.node import Node
from engine.rules import BUILD
from engine.util.arrays import Floats
from engine.util.mjcf_compiler import shared_model
from studio.bots.body.assembly import Assembly
from studio.bots.body.body_moves import stem_of
from studio.bots.body.frames import format_numbers, transformed
from studio.bots.body.outcome import UNBUILDABLE, Outcome, best_of
from studio.bots.body.references import name_of
from studio.bots.body.selection import body_of, listed, with_names
from studio.bots.body.source import Edit, element
from studio.bots.body.spare_mass import bearable_gear, spare_mass
from studio.bots.body.transforms import forget_masses, set_stiffness
from studio.bots.editing.preview import body_report

_TENDONS = ("fixed", "spatial")
# The gear to aim for, and the top speed in rad/s or m/s that a joint without damping is given.
_LIFTING, _SPINNING, _PUSHING = (1500, 5), (200, 20), (1500, 3)
_SPRING_RATE = math.tau * 3  # rad/s at which a new spring swings its load
_ANCHOR_HEIGHT = 0.15  # m above its joint at which a single part's tendon is anchored


def add_motor(assembly: Assembly, *nodes: Node, refills_ballast: bool = False) -> Outcome:
    """Gives a motor to each selected tendon, and to each joint that moves the selection, unless it has one."""
    targets = _joints_and_tendons(assembly, nodes)
    driven = {(kind, motor.get(kind).strip()) for motor in assembly.motors for kind in ("joint", "tendon")}
    wanted = [target for target in targets if not (target.get("name") and name_of(target) in driven)]
    if not wanted:
        raise InputError(f"{targets[0]} has a motor already. Select that to change its gear.")
    assembly, wanted = with_names(assembly, wanted)
    model, edit, names = _compiled(assembly), Edit(assembly.source), []
    spare_kg = spare_mass(assembly, refills_ballast=refills_ballast) / len(wanted)
    for target in wanted:
        kind, name = name_of(target)
        gear, speed = _gear_and_speed(assembly, model, target, spare_kg)
        _damp(assembly, edit, target, gear / speed)
        names.append(edit.unused_name(f"{stem_of(target)}_motor"))
        # A tendon's motor pulls, which shortens it.
        gears = format_numbers([-gear if target.tag == "spatial" else gear])
        values = {"name": names[-1], kind: name, "gear": gears, "description": f"Drives {name}"}
        edit.add_to_section("actuator", element("motor", **values))
    forget_masses(assembly, edit)
    outcome = Outcome(edit.text(), f"Added a motor to {listed(wanted)}.")
    return best_of(assembly.source.text, [outcome.selecting(("actuator", name) for name in names)])


def add_spring(assembly: Assembly, *nodes: Node) -> Outcome:
    """Stretches a spring between two parts, or makes joints or tendons springy. It is at rest as the robot is drawn."""
    if len(nodes) == 2 and all(node.tag in ("body", "geom", "site") for node in nodes):
        return _spatial_tendon(assembly, nodes, is_spring=True)
    targets = _joints_and_tendons(assembly, nodes)
    wanted = [target for target in targets if not assembly.numbers(target, "stiffness", 0)[0]]
    if not wanted:
        raise InputError(f"{targets[0]} has a spring already. Select it to change its stiffness.")
    assembly, wanted = with_names(assembly, wanted)
    model, edit = _compiled(assembly), Edit(assembly.source)
    for target in wanted:
        inertia = _inertia(model, target)
        set_stiffness(assembly, edit, target, _rounded(inertia * _SPRING_RATE**2))
        _damp(assembly, edit, target, inertia * _SPRING_RATE)
    outcome = Outcome(edit.text(), f"Added a spring to {listed(wanted)}.").selecting(map(name_of, wanted))
    return best_of(assembly.source.text, [outcome])


def add_tendon(assembly: Assembly, *nodes: Node) -> Outcome:
    """Couples the selected joints, or runs a cable through the selected parts, or from one to its parent."""
    if len(nodes) > 1 and all(node.tag == "joint" for node in nodes):
        return _fixed_tendon(assembly, nodes)
    return _spatial_tendon(assembly, nodes, is_spring=False)


def _fixed_tendon(assembly: Assembly, joints: Sequence[Node]) -> Outcome:
    if "ball" in map(assembly.kind, joints):
        raise InputError("A tendon can couple hinges and slides, but no ball joint.")
    assembly, joints = with_names(assembly, joints)
    edit, first_axis = Edit(assembly.source), assembly.placed(joints[0])[:3, 2]
    links = []
    for joint in joints:
        is_opposed = assembly.placed(joint)[:3, 2] @ first_axis < -0.5
        links.append(element("joint", joint=name_of(joint)[1], coef="-1" if is_opposed else "1"))
    name = edit.unused_name(f"{stem_of(joints[0])}_tendon")
    edit.add_to_section("tendon", element("fixed", *links, name=name, description="One motor here drives each joint"))
    outcome = Outcome(edit.text(), f"Added the tendon '{name}' to {listed(joints)}.", ("tendon", name))
    return best_of(assembly.source.text, [outcome])


def _spatial_tendon(assembly: Assembly, nodes: Sequence[Node], *, is_spring: bool) -> Outcome:
    if any(node.tag in (*_TENDONS, "motor") for node in nodes):
        raise InputError("Select the parts that the tendon is to join, or the joints that it is to couple.")
    assembly, nodes = with_names(assembly, nodes)
    model, edit = _compiled(assembly), Edit(assembly.source)
    stops = [(node, _middle(assembly, node)) for node in nodes]
    if len(nodes) == 1:
        joint = _joints_moving(assembly, nodes[0])[0]
        anchor = assembly.placed(joint)[:3, 3] + (0, 0, _ANCHOR_HEIGHT)
        stops.append((assembly.parents[assembly.parents[joint]], anchor))
    bodies = [assembly.bodies.index(body_of(assembly, node)) + 1 for node, _ in stops]
    if len(set(model.body_weldid[bodies])) == 1:
        raise InputError("These parts cannot move against each other. Give one of them a joint first.")
    sites = [element("site", site=_site(assembly, edit, node, place)) for node, place in stops]
    what = "spring" if is_spring else "tendon"
    values = {"name": edit.unused_name(f"{stem_of(nodes[0])}_{what}"), "width": "0.006"}
    if is_spring:
        mass = float(model.body_subtreemass[model.body_weldid[bodies]].min())
        values["stiffness"] = format_numbers([_rounded(mass * _SPRING_RATE**2)])
        values["damping"] = format_numbers([_rounded(min(mass * _SPRING_RATE, BUILD.max_damping))])
    description = f"A {what} on {stem_of(nodes[0])}"
    edit.add_to_section("tendon", element("spatial", *sites, **values, description=description))
    message = f"Added the {what} '{values['name']}'. Drag its sites to move its ends."
    return best_of(assembly.source.text, [Outcome(edit.text(), message, ("tendon", values["name"]))])


def _site(assembly: Assembly, edit: Edit, node: Node, place: Floats) -> str:
    """The name of a site: the part itself, or a new one in its body at this place in the root body's frame."""
    if node.tag == "site":
        return name_of(node)[1]
    body, name = body_of(assembly, node), edit.unused_name(f"{stem_of(node)}_site")
    position = format_numbers(transformed(np.linalg.inv(assembly.placed(body)), place))
    edit.add_child(body, "site", element("site", name=name, pos=position, description="Holds a tendon"))
    return name


def _middle(assembly: Assembly, node: Node) -> Floats:
    geoms = body_of(assembly, node).all("geom") if node.tag in ("body", "joint") else assembly.geoms_of(node)
    return np.asarray(assembly.bounds(geoms[0]).mean(axis=0) if geoms else assembly.placed(node)[:3, 3])


def _joints_and_tendons(assembly: Assembly, nodes: Sequence[Node]) -> list[Node]:
    """The selected tendons, and the joints that move the other selected parts, each once."""
    found: list[Node] = []
    for node in nodes:
        found += [node] if node.tag in _TENDONS else _joints_moving(assembly, node)
    return list(dict.fromkeys(found))


def _joints_moving(assembly: Assembly, node: Node) -> list[Node]:
    """A joint itself, or the joints of the nearest body around a part that has any."""
    body = body_of(assembly, node)
    for part in (node, body, *assembly.ancestors(body)):
        if joints := [joint for joint in assembly.joints_of(part) if assembly.kind(joint) != "free"]:
            return joints
    raise InputError(f"{node} has no joint to move on. Give it a hinge or a slide first.")


def _compiled(assembly: Assembly) -> mujoco.MjModel:
    report = body_report(assembly.source.text)
    if not (report.xml and report.extents_m):
        raise InputError(UNBUILDABLE)
    return shared_model(report.xml)


def _gear_and_speed(assembly: Assembly, model: mujoco.MjModel, target: Node, spare_kg: float) -> tuple[int, float]:
    """The gear for a new motor, within what the robot can carry and its body can bear, and its top speed."""
    joints = assembly.joints_of(target)
    if not joints or assembly.kind(joints[0]) == "slide":
        gear, speed = _PUSHING
    else:
        gear, speed = _LIFTING if assembly.given(joints[0], "range") else _SPINNING
    bodies = [assembly.bodies.index(assembly.parents[joint]) + 1 for joint in joints] or [1]
    least_inertia = min(model.body_inertia[model.body_weldid == body].min(axis=1).max() for body in bodies)
    return bearable_gear(gear, least_inertia, spare_kg / len(bodies)), speed


def _inertia(model: mujoco.MjModel, target: Node) -> float:
    """The mass or moment that a joint or a tendon moves."""
    kind, name = name_of(target)
    if kind == "joint":
        return float(model.dof_M0[model.joint(name).dofadr[0]])
    inverse = float(model.tendon_invweight0[model.tendon(name).id])
    return 1 / max(inverse, 1 / BUILD.max_mass)


def _damp(assembly: Assembly, edit: Edit, target: Node, damping: float) -> None:
    """Gives a joint or a tendon damping, unless its author has."""
    if not assembly.given(target, "damping"):
        edit.set(target, "damping", format_numbers([_rounded(min(damping, BUILD.max_damping))]))


def _rounded(value: float) -> float:
    return float(f"{value:.2g}")
