"""Rules about which parts there are and how they are arranged."""

from engine.robot.finding_list import FindingList
from engine.robot.node import Node, quoted
from engine.robot.parts import JOINT_TAGS, Parts
from engine.robot.transmissions import Drive
from engine.rules import BUILD


def check_structure(parts: Parts, notes: FindingList, *, needs_motor: bool) -> None:
    _check_root(parts, notes)
    for kind, nodes in (("bodies", parts.bodies), ("geoms", parts.geoms), ("motors", parts.motors)):
        if len(nodes) > BUILD.max_parts:
            message = f"There are {len(nodes)} {kind}, and the limit is {BUILD.max_parts}. Merge or delete some."
            notes.add("count", nodes[BUILD.max_parts], message)
    if needs_motor and not parts.motors:
        message = 'A robot needs a motor. Add <motor name="…" joint="…" gear="…"/> to an <actuator> block.'
        notes.add("count", parts.actuator, message)
    for node in parts.geoms + parts.motors:
        if not node.get("name"):
            notes.add("names", node, f'This {node.tag} has no name. Add name="…", different from the others.')
    for nodes in (parts.bodies, parts.geoms, parts.joints, parts.sites, parts.meshes, parts.tendons, parts.motors):
        _check_unique(nodes, notes)


def check_moving_bodies(parts: Parts, drives: list[Drive], notes: FindingList) -> None:
    mounts = {drive.mount for drive in drives}
    for body in parts.bodies:
        if body not in parts.carrier and (body in mounts or body.all(*JOINT_TAGS)):
            role = "has a joint" if body.all(*JOINT_TAGS) else "carries a motor"
            notes.add("moving-geom", body, f"{body} {role} but no geom. Add one to it or to a body welded to it.")


def _check_root(parts: Parts, notes: FindingList) -> None:
    root = parts.root
    if root is None:
        notes.add("root", parts.world, "There is no root body. Put one <body> with a <freejoint/> in <worldbody>.")
        return
    if not any(parts.joint_type(joint) == "free" for joint in root.all(*JOINT_TAGS)):
        notes.add("root", root, f"The root, {root}, is not free to move. Give it a <freejoint/> as its only joint.")
    for body in parts.world.children:
        if body is not root:
            rule = "compose" if body.get("mocap") == "true" and body is not parts.world.children[0] else "root"
            notes.add(rule, body, f"{body} stands beside the root, {root}. Nest it inside the root, or delete it.")


def _check_unique(nodes: list[Node], notes: FindingList) -> None:
    """Report and remove every repeated name, since MuJoCo would stop at the first."""
    first: dict[str, Node] = {}
    for node in nodes:
        name = node.get("name")
        if name and first.setdefault(name, node) is not node:
            message = f"The name {quoted(name)} is already used on line {first[name].line}. Change one."
            notes.add("compile", node, message)
            del node.attrib["name"]
