"""Moving parts into another body, while they stay where they are and keep what they inherit."""

from collections.abc import Mapping, Sequence

import numpy as np

from engine.errors import InputError
from engine.robot.node import Node
from engine.util.arrays import Floats
from studio.bots.body.assembly import Assembly
from studio.bots.body.deletion import require_geoms
from studio.bots.body.frames import format_numbers, transformed
from studio.bots.body.outcome import Outcome, best_of
from studio.bots.body.references import name_of
from studio.bots.body.selection import found_in, listed, outermost, with_names
from studio.bots.body.source import Edit, element
from studio.bots.body.symmetry import is_central, pairs, twin_of
from studio.bots.body.transforms import forget_masses, place


def reparent(assembly: Assembly, body: Node, *nodes: Node, symmetric: bool = False) -> Outcome:
    """Moves parts into `body`. With `symmetric`, their twins go to that body's twin, or to it if it is central."""
    if reason := obstacle(assembly, body, nodes):
        raise InputError(reason)
    parts = [node for node in outermost(assembly, nodes) if assembly.parents[node] is not body]
    homes = dict.fromkeys(parts, body)
    if symmetric:
        homes = _twins_homes(assembly, body, parts) | homes
    text = moved(assembly, homes)
    require_geoms(assembly, text, f"Move the whole body instead of {listed(parts)}.")
    twins = ", and did the same on the other side" if len(homes) > len(parts) else ""
    outcome = Outcome(text, f"Moved {listed(parts)} into {body}{twins}.").selecting(map(name_of, parts))
    return best_of(assembly.source.text, [outcome])


def obstacle(assembly: Assembly, body: Node, nodes: Sequence[Node]) -> str:
    """Why these parts cannot go into a body, or nothing if they can."""
    holders = {body, *assembly.ancestors(body)}
    for node in nodes:
        if node is assembly.root or assembly.kind(node) == "free":
            return "The root body and its free joint stay where they are."
        if assembly.parents[node].tag != "body":
            return f"{node} belongs to no body, so it cannot be moved into one."
        if node in holders:
            return f"{node} cannot go inside itself."
        if node.tag == "joint" and body is assembly.root:
            return "The root body has its free joint, and can have no other."
    return f"The selection is in {body} already." if all(assembly.parents[node] is body for node in nodes) else ""


def possible_parents(assembly: Assembly, nodes: Sequence[Node]) -> list[Node]:
    return [body for body in assembly.bodies if not obstacle(assembly, body, nodes)]


def group(assembly: Assembly, *nodes: Node) -> Outcome:
    """Puts parts into a new body, which is welded where they are."""
    grouped, body = in_new_body(assembly, nodes)
    require_geoms(assembly, grouped.source.text, "Select the whole body instead.")
    return Outcome(grouped.source.text, f"Put {listed(nodes)} into the new {body}.", name_of(body))


def in_new_body(assembly: Assembly, nodes: Sequence[Node], origin: Floats | None = None) -> tuple[Assembly, Node]:
    """The robot with these parts in a new body, and that body. `origin` is in the root body's frame."""
    if any(node is assembly.root or node.tag not in ("body", "geom", "site") for node in nodes):
        raise InputError("Select geoms, sites or bodies other than the root.")
    assembly, nodes = with_names(assembly, outermost(assembly, nodes))
    shared = set.intersection(*(set(assembly.ancestors(node)) for node in nodes))
    parent = next(body for body in assembly.ancestors(nodes[0]) if body in shared)
    if origin is None:
        origin = np.mean([assembly.placed(node)[:3, 3] for node in nodes], axis=0)
    edit, stem = Edit(assembly.source), stem_of(nodes[0])
    name, position = edit.unused_name(f"{stem}_body"), transformed(np.linalg.inv(assembly.placed(parent)), origin)
    edit.append(parent, element("body", name=name, pos=format_numbers(position), description=f"Carries {stem}"))
    assembly, (body, *nodes) = found_in(edit.text(), [("body", name), *map(name_of, nodes)])
    assembly, (body,) = found_in(moved(assembly, dict.fromkeys(nodes, body)), [("body", name)])
    return assembly, body


def stem_of(node: Node) -> str:
    """What to name a new part after: the scoop of scoop_body."""
    stem, _, last = name_of(node)[1].rpartition("_")
    return stem if stem and last in ("body", "hinge", "slide", "ball", "tendon") else name_of(node)[1] or node.tag


def moved(assembly: Assembly, homes: Mapping[Node, Node]) -> str:
    """The text with each part in the body that it maps to. No such body may be inside one of the parts."""
    edit, draft = Edit(assembly.source), Edit(assembly.source)
    for changes in (edit, draft):
        forget_masses(assembly, changes)  # Another geom may now carry a body's motors.
    for node, home in homes.items():
        place(assembly, draft, node, np.linalg.inv(assembly.placed(home)) @ assembly.placed(node))
        attribute = "childclass" if node.tag == "body" else "class"
        old_class = _class_within(assembly, assembly.parents[node])
        if attribute not in node.attrib and old_class != _class_within(assembly, home):
            draft.set(node, attribute, old_class)
        edit.add_child(home, node.tag, edit.cut(node, draft.text_of(node)))
    return edit.text()


def _class_within(assembly: Assembly, body: Node) -> str:
    """The default class of the parts in a body that name none."""
    holders = (body, *assembly.ancestors(body))
    return next((holder.get("childclass") for holder in holders if "childclass" in holder.attrib), "main")


def _twins_homes(assembly: Assembly, body: Node, parts: Sequence[Node]) -> dict[Node, Node]:
    home = twin_of(assembly, body) or (body if is_central(assembly, body) else None)
    twins = [twin for twin in pairs(assembly, parts, symmetric=True).values() if twin and twin not in parts]
    everything = [*parts, *twins]
    if not home or len(outermost(assembly, everything)) < len(everything):
        return {}
    if any(obstacle(assembly, target, everything) for target in (body, home)):
        return {}
    return {twin: home for twin in twins if assembly.parents[twin] is not home}
