"""Bring the sections of a file into the one form that every reader of it agrees on. Export shares this step."""

from engine.robot.defaults import fold_defaults
from engine.robot.finding_list import FindingList
from engine.robot.node import Node

_TRIMMED = ("material", "name", "joint", "class")
_LEFT_OUT = ("extension", "deformable", "keyframe", "custom", "size", "visual", "statistic")
_MERGED = ("asset", "worldbody", "tendon", "actuator", "sensor")
_RADIANS = {"angle": "radian"}


def tidy_sections(root: Node, notes: FindingList) -> None:
    """Merge and drop sections, leaving one <compiler> and at most one of every other section."""
    for node in root.walk():
        _tidy_attributes(node, notes)
    for option in root.take(lambda node: node.tag == "option"):
        notes.add("option", option, "<option> is removed, since the game sets the physics. You can delete it.")
    for section in root.take(lambda node: node.tag in _LEFT_OUT):
        notes.add("ignored", section, f"A match leaves <{section.tag}> out. You can delete it.")
    _reset_compiler(root, notes)
    for tag in _MERGED:
        _merge(root, tag)
    for world in root.all("worldbody"):
        for loose in world.take(lambda node: node.tag != "body"):
            notes.add("ignored", loose, f"{loose} is in no body, so a match leaves it out. Move it or delete it.")
    fold_defaults(root, notes)


def dropped_settings(compiler: Node) -> list[str]:
    return [name for name in compiler.attrib if name not in ("angle", "eulerseq", "description")]


def _tidy_attributes(node: Node, notes: FindingList) -> None:
    for name, value in list(node.attrib.items()):
        if name.partition(":")[0] == "xmlns":
            notes.add("wrapper", node, f"The {name} attribute is dropped. MJCF has no namespaces.")
            del node.attrib[name]
        elif name in _TRIMMED and value != value.strip():
            node.attrib[name] = value.strip()
            notes.add("wrapper", node, f"The spaces around the {name} of {node} are dropped.")


def _reset_compiler(root: Node, notes: FindingList) -> None:
    if not root.all("compiler"):
        indent = root.children[0].lead.rpartition("\n")[2] if root.children else ""
        root.children.insert(0, Node("compiler", line=root.line, lead="\n" + (indent if indent.isspace() else "")))
    for compiler in root.all("compiler"):
        if dropped := dropped_settings(compiler):
            notes.add("compiler", compiler, f'Only angle="radian" is kept. You can delete {", ".join(dropped[:9])}.')
        compiler.attrib, compiler.children = dict(_RADIANS), []
    _merge(root, "compiler")


def _merge(root: Node, tag: str) -> None:
    if sections := root.all(tag):
        for later in root.take(lambda node: node.tag == tag and node is not sections[0]):
            sections[0].children += later.children
