"""The bodies that selected parts belong to, and finding the same parts again after an edit."""

from collections.abc import Iterable, Sequence

from engine.robot.node import Node
from studio.bots.body.assembly import Assembly
from studio.bots.body.references import Name, name_of
from studio.bots.body.source import Edit


def outermost(assembly: Assembly, nodes: Iterable[Node]) -> list[Node]:
    """The parts that lie inside none of the others, each once."""
    chosen = dict.fromkeys(nodes)
    return [node for node in chosen if not any(body in chosen for body in assembly.ancestors(node))]


def body_of(assembly: Assembly, node: Node | None) -> Node:
    """A body itself, the body that holds a part, or the one that a motor or a tendon moves. Otherwise the root."""
    if node is None:
        return assembly.root
    if node.tag == "body":
        return node
    holders = [assembly.parents[part] for part in (node, *assembly.joints_of(node))]
    return next((holder for holder in holders if holder.tag == "body"), assembly.root)


def carrier_of(assembly: Assembly, node: Node | None) -> Node:
    """The body that takes a ready-made part or a mesh: the selection's, unless that is a wheel."""
    body = body_of(assembly, node)
    while assembly.is_wheel(body):
        body = assembly.parents[body]
    return body


def with_names(assembly: Assembly, nodes: Sequence[Node]) -> tuple[Assembly, list[Node]]:
    """The robot with a name on each of these parts, by which they can be found after an edit, and those parts."""
    unnamed = [node for node in dict.fromkeys(nodes) if not name_of(node)[1]]
    if not unnamed:
        return assembly, list(nodes)
    edit = Edit(assembly.source)
    for node in unnamed:
        edit.set(node, "name", edit.unused_name(assembly.kind(node)))
    named = Assembly(edit.text())
    return named, [named.parts[assembly.parts.index(node)] for node in nodes]


def found_in(text: str, names: Iterable[Name]) -> tuple[Assembly, list[Node]]:
    """The robot of an edited text, and its parts of these names."""
    assembly = Assembly(text)
    parts = {name_of(part): part for part in assembly.parts}
    return assembly, [parts[name] for name in names]


def listed(nodes: Sequence[Node]) -> str:
    """How a message refers to some parts."""
    return " and ".join(map(str, nodes)) if len(nodes) <= 2 else f"{len(nodes)} parts"
