"""The references by name between the elements of robot.xml."""

from collections.abc import Iterator

from engine.robot.node import Node
from studio.bots.body.assembly import Assembly

Name = tuple[str, str]  # Each kind of element has names of its own.

_KINDS = {"freejoint": "joint", "fixed": "tendon", "spatial": "tendon", "motor": "actuator", "xbody": "body"}
_NAMED_BY = {
    "joint": ("joint", "jointinparent"),
    "site": ("site", "refsite", "cranksite", "slidersite", "sidesite"),
    "geom": ("geom", "geom1", "geom2"),
    "body": ("body", "body1", "body2", "target"),
    "tendon": ("tendon",),
    "actuator": ("actuator",),
    "camera": ("camera",),
}
_REFERENCES = {attribute: kind for kind, attributes in _NAMED_BY.items() for attribute in attributes}
_TYPED = {"objname": "objtype", "refname": "reftype"}


def name_of(node: Node) -> Name:
    return _KINDS.get(node.tag, node.tag), node.get("name").strip()


def references(node: Node) -> Iterator[tuple[str, Name]]:
    """Each attribute that names another element, and that element's name."""
    for attribute, value in node.attrib.items():
        kind = node.get(_TYPED[attribute]) if attribute in _TYPED else _REFERENCES.get(attribute)
        if kind and value.strip():
            yield attribute, (_KINDS.get(kind, kind), value.strip())


def names_within(nodes: list[Node]) -> dict[Name, Node]:
    return {name_of(part): part for node in nodes for part in node.walk() if part.get("name").strip()}


def dependants(assembly: Assembly, nodes: list[Node]) -> list[Node]:
    """The elements outside `nodes` that cannot do without them: motors, sensors, tendons or single joints of one."""
    inside = {part for node in nodes for part in node.walk()}
    users = [node for node in assembly.source.elements if node not in inside and any(references(node))]
    names, found = set(names_within(nodes)), list[Node]()
    while broken := {user for user in users if any(name in names for _, name in references(user))}:
        for user in [user for user in users if user in broken]:
            parent = assembly.parents[user]
            whole = parent.tag == "spatial" or (parent.tag == "fixed" and broken.issuperset(parent.children))
            found.append(parent if whole else user)
        names |= set(names_within(found))
        users = [user for user in users if user not in broken]
    return list(dict.fromkeys(found))
