"""Changing a property of several parts at once: the selection, its twins, or a whole default class."""

from collections.abc import Mapping, Sequence

from engine.robot.node import Node
from studio.bots.body.assembly import Assembly
from studio.bots.body.frames import format_numbers
from studio.bots.body.outcome import Outcome
from studio.bots.body.properties import POSE_KEYS, Property, property_of, read_number
from studio.bots.body.source import Edit
from studio.bots.body.symmetry import moves_alike, pairs

Typed = Mapping[int, str]  # the texts that the user entered, by the index of their box


def change_property(
    assembly: Assembly, *nodes: Node, key: str, typed: Typed, symmetric: bool = False, whole_class: bool = False
) -> Outcome:
    """Changes a property of the last part, which the inspector shows, and of each other that has one like it.

    With `whole_class`, a value that it inherits is changed for all that inherit it, and written on the default.
    """
    edit, shown = Edit(assembly.source), property_of(assembly, nodes[-1], key)
    if not shown:
        return Outcome(assembly.source.text)
    default = shown.default if whole_class else None
    members = heirs(assembly, default, shown.attribute) if default else []
    twins: set[Node] = set()
    selected, in_class = set(nodes), set(members)
    for node, twin in pairs(assembly, dict.fromkeys([*nodes[::-1], *members]), symmetric=symmetric).items():
        if twin and twin in in_class:  # A class gives both sides the same value.
            _change(assembly, edit, twin, None, shown, typed)
            twin = None
        twins.update(_change(assembly, edit, node, twin, shown, typed))
        if twin and twin in selected and twin not in twins:  # It had a value of its own, but was selected too.
            _change(assembly, edit, twin, None, shown, typed)
    if default:
        _write_on_defaults(assembly, edit, nodes[-1])
        return Outcome(edit.text(), f"Changed all {len(members)} that inherit this from {shown.origin}.")
    return Outcome(edit.text(), f"Changed its twin too, {twins.pop()}." if len(twins) == 1 else "")


def heirs(assembly: Assembly, default: Node, attribute: str) -> list[Node]:
    """The parts that take an attribute from this element of a default class."""
    return [part for part in assembly.parts if assembly.defaults.giver(part, attribute) is default]


def _change(assembly: Assembly, edit: Edit, node: Node, twin: Node | None, shown: Property, typed: Typed) -> list[Node]:
    """Changes one part, and returns its twin if that followed."""
    key = shown.key
    row = property_of(assembly, node, key, twin)
    if not (row and row.is_like(shown)):
        return []
    values = [typed.get(index, value) for index, value in enumerate(row.values)]
    row.change(edit, values)
    if twin and key not in POSE_KEYS and (twins_row := property_of(assembly, twin, key)):
        if key == "range" and node.tag == "joint" and not moves_alike(assembly, node, twin):
            mirrored = _reversed_range(values) if _reversed_range(row.values) == list(twins_row.values) else None
        else:
            mirrored = _mirrored_values(row, twins_row, values)
        if mirrored:
            twins_row.change(edit, mirrored)
    return [twin] if twin and edit.changes(twin) else []


def _mirrored_values(row: Property, twins_row: Property, values: Sequence[str]) -> list[str] | None:
    """The twin's new values, with the signs that it had. None if the two already differed."""
    if [value.lstrip("-") for value in row.values] != [value.lstrip("-") for value in twins_row.values]:
        return None
    boxes = zip(row.values, twins_row.values, values, strict=True)
    return [new if mine == theirs else _negated(new) for mine, theirs, new in boxes]


def _reversed_range(ends: Sequence[str]) -> list[str]:
    return [_negated(end) for end in ends[::-1]]


def _negated(text: str) -> str:
    return format_numbers([-read_number(text)]) if text else ""


def _write_on_defaults(assembly: Assembly, edit: Edit, node: Node) -> None:
    """Moves each new value from the parts to the default that they inherit from, if they all agree on it."""
    for attribute, value in edit.changes(node).items():
        default = assembly.defaults.giver(node, attribute)
        parts = heirs(assembly, default, attribute) if default is not node else []
        if parts and all(edit.changes(part).get(attribute) == value for part in parts):
            edit.set(default, attribute, value)
            for part in parts:
                edit.set(part, attribute, None)
