"""Making a legal bot from an MJCF or URDF file. The bot is written anew from what MuJoCo compiled."""

import re
import textwrap
from collections import defaultdict
from pathlib import Path

import mujoco
import numpy as np

from engine.bot import Bot
from engine.errors import InputError
from engine.findings import errors
from engine.physics.ghost_surfaces import find_ghosts
from engine.robot.body import verify_body
from engine.robot.finding_list import rounded_down
from engine.robot.mesh import mesh_volume
from engine.robot.node import Node
from engine.robot.overlaps import world_boxes
from engine.robot.rule_list import SIZE_LIMIT
from engine.robot.writer import authored_text
from engine.rules import BUILD
from engine.util.arrays import Floats
from engine.util.mjcf_compiler import shared_model
from studio.bots.body.source import comment_text
from studio.bots.importing.bodies import BodyTree
from studio.bots.importing.changes import Changes
from studio.bots.importing.joints import tendon_nodes
from studio.bots.importing.kept_parts import KeptParts
from studio.bots.importing.materials import choose_materials
from studio.bots.importing.motors import estimate_strengths, finish_motors, make_motors, motor_masses
from studio.bots.importing.options import ImportOptions
from studio.bots.importing.source_model import read_model
from studio.bots.importing.starter import starter_controller
from studio.bots.importing.wheels import find_wheels
from studio.bots.meshes.blunting import BLUNTNESS, blunted
from studio.bots.meshes.solid import mesh_attributes

_TRIPLES_A_LINE = re.compile(r"((?:\S+ \S+ \S+  ){3}\S+ \S+ \S+)  ")
_EQUALITY_PARTS = {mujoco.mjtEq.mjEQ_JOINT: "joint", mujoco.mjtEq.mjEQ_TENDON: "tendon"}
_MARGIN = 0.99  # of the scale at which the bot would just fit


def convert_model(path: Path, name: str, options: ImportOptions) -> tuple[Bot, tuple[str, ...]]:
    """A bot, and every way in which it differs from the file. Raises InputError, saying what must give."""
    changes = Changes()
    source = read_model(path, options, changes)
    try:
        robot = KeptParts(source, changes)
        xml, controller = _build(robot, name, options.scale)
    except InputError as error:
        raise InputError(f"{path.name} cannot become a bot as it is. {error}") from error
    sentences = changes.sentences()
    return Bot(name, xml.removesuffix("</mujoco>") + _record(path, sentences) + "</mujoco>\n", controller), sentences


def _build(robot: KeptParts, name: str, scale: float) -> tuple[str, str]:
    _refuse_if_far_too_large(robot, scale)
    wheels = find_wheels(robot)
    tree = BodyTree(robot, {geom: wheel for wheel in wheels.values() for geom in wheel.geoms})
    tendons = tendon_nodes(robot)
    motors = make_motors(robot, tree, tendons, wheels)
    sections = {
        "asset": list(tree.meshes.values()),
        "worldbody": [tree.root],
        "tendon": list(tendons.values()),
        "actuator": [motor.node for motor in motors],
    }
    forced = choose_materials(tree.solids, motor_masses(motors), scale)
    draft = _processed(_text(name, sections), scale)
    estimate_strengths(motors, shared_model(draft))
    if _blunt_ghosts(robot, tree, draft):
        forced = choose_materials(tree.solids, motor_masses(motors), scale)
    finish_motors(robot, motors)
    xml = _text(name, sections)
    model = shared_model(_processed(xml, scale))
    _note_masses(robot, tree, model, forced=forced)
    _note_contacts(robot)
    return xml, starter_controller(motors, model, robot.changes)


def _refuse_if_far_too_large(robot: KeptParts, scale: float) -> None:
    """Refuses a model in the wrong units before it is weighed, so that the advice is about its size."""
    centres, halves = (values[robot.geoms] for values in world_boxes(robot.model, robot.data))
    spans = (centres + halves).max(axis=0) - (centres - halves).min(axis=0)
    if not (spans < 10 * max(BUILD.max_spans)).all():
        raise InputError(
            f"{_too_large(spans, scale)} If it is only its mesh files that are too large, give their units."
        )


def _too_large(spans: Floats, scale: float) -> str:
    factor = rounded_down(scale * _MARGIN * float(min(BUILD.max_spans / spans)), 2)
    return (
        f"It spans {' × '.join(f'{span:.3g}' for span in spans)} m, and a bot must fit in {SIZE_LIMIT}. Its size must "
        f"give: shorten it, or import it with a scale of {factor} (--scale {factor})."
    )


def _processed(xml: str, scale: float) -> str:
    """The MJCF that would fight. Raises InputError if it is too large, or cannot be built."""
    report = verify_body(xml)
    failures = errors(report.findings)
    if report.extents_m and any(finding.rule == "size" for finding in failures):
        raise InputError(_too_large(np.array(report.extents_m), scale))
    if not report.xml:
        raise InputError(" ".join(finding.message for finding in failures[:3]))
    return report.xml


def _blunt_ghosts(robot: KeptParts, tree: BodyTree, processed: str) -> bool:
    """Blunts the meshes that would be solid far outside their surface, and returns whether there were any."""
    ghosts = {ghost.geom for ghost in find_ghosts(processed)}
    names = {solid.node.get("mesh") for solid in tree.solids if solid.node.get("name") in ghosts}
    meshes = [mesh for mesh, node in tree.meshes.items() if node.get("name") in names]
    for mesh in meshes:
        node, sharp = tree.meshes[mesh], tree.mesh_solids[mesh]
        if (blunt := blunted(sharp)) is sharp:
            continue
        node.attrib |= mesh_attributes(blunt)
        for solid in tree.solids:
            if solid.node.get("mesh") == node.get("name"):
                solid.volume = mesh_volume(node)
                sentence = f"Sharp edges got flats of {BLUNTNESS * 1000:g} mm, to prevent ghost surfaces"
                robot.changes.add(sentence, solid.node.get("name"))
    return bool(meshes)


def _note_masses(robot: KeptParts, tree: BodyTree, model: mujoco.MjModel, *, forced: bool) -> None:
    before = robot.model.body_mass[robot.bodies]
    limits = f"to come within {BUILD.min_mass:g} to {BUILD.max_mass:g} kg"
    robot.changes.add(
        f"Mass and inertia now come from shape and material, so it weighs {model.body_mass.sum():.4g} kg with motors, "
        f"where MuJoCo weighed the source at {before.sum():.4g} kg. "
        + (
            f"Materials were chosen {limits}."
            if forced
            else "Each geom has the material of nearest density, and any wheels are rubber."
        )
    )
    by_material = defaultdict(list)
    for solid in tree.solids:
        by_material[solid.node.get("material")].append(solid.node.get("name"))
    for material, names in by_material.items():
        robot.changes.add(f"Made of {material}", *names)
    for body, old in zip(robot.bodies, before, strict=True):
        name = robot.names["body"][body]
        if abs((new := model.body(name).mass[0]) - old) > max(0.01 * old, 0.001):
            robot.changes.add("Bodies' masses changed, in kg", f"{name} from {old:z.3f} to {new:.3f}")


def _note_contacts(robot: KeptParts) -> None:
    model, changes = robot.model, robot.changes
    changes.add("Colours and friction are now the materials', and contact settings are the game's.")
    masks = np.column_stack([model.geom_contype, model.geom_conaffinity])[robot.geoms]
    if model.nexclude or model.npair or not (masks[:, :1] & masks[:, 1]).all():
        changes.add("Contact filters were removed: all geoms collide, except within a body and with its parent.")
    for equality in range(model.neq):
        by_site = model.eq_objtype[equality] == mujoco.mjtObj.mjOBJ_SITE
        names = robot.names[_EQUALITY_PARTS.get(mujoco.mjtEq(model.eq_type[equality]), "site" if by_site else "body")]
        ends = [names[part] for part in (model.eq_obj1id[equality], model.eq_obj2id[equality]) if part >= 0]
        changes.add("A bot has no equality constraints, so these are no longer tied", " and ".join(ends))


def _text(name: str, sections: dict[str, list[Node]]) -> str:
    held = [Node(tag, children=children) for tag, children in sections.items() if children]
    root = Node("mujoco", {"model": name}, children=[Node("compiler", {"angle": "radian"}), *held])
    stack = [(root, "\n")]
    while stack:
        node, margin = stack.pop()
        node.lead, node.trail = margin, margin if node.children else ""
        stack += [(child, margin + "  ") for child in node.children]
        if "description" in node.attrib:
            node.attrib["description"] = node.attrib.pop("description")
    wrapped = re.sub(r'(?<= )(?:vertex|face)="[^"]*"', _wrapped, authored_text(root).lstrip())
    return wrapped.replace(" \n", "\n")


def _wrapped(attribute: re.Match[str]) -> str:
    return "\n      " + _TRIPLES_A_LINE.sub("\\1\n        ", attribute[0])


def _record(path: Path, sentences: tuple[str, ...]) -> str:
    """The changes as a comment, so that they stay with the bot."""
    lines = map(comment_text, [f"Imported from {path.name}, with these changes:", *sentences])
    paragraphs = [textwrap.fill(line, 116, initial_indent="    ", subsequent_indent="      ") for line in lines]
    return "  <!--\n" + "\n".join(paragraphs) + "\n  -->\n"
