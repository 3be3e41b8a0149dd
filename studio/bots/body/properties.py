"""What the inspector shows of a part, and the edit that each of its fields makes. Angles are in degrees here."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from engine.errors import InputError
from engine.robot.node import Node, quoted
from engine.robot.volume import SIZES
from engine.rules import BUILD, MATERIALS
from engine.util.arrays import Floats
from studio.bots.body.assembly import Assembly
from studio.bots.body.frames import MIRROR, format_numbers, frame, rotation_as, rotation_from
from studio.bots.body.references import name_of, names_within, references
from studio.bots.body.source import Edit
from studio.bots.body.transforms import carry, forget_masses, place, resize, set_numbers, set_stiffness
from studio.util.arithmetic import evaluate

POSE_KEYS = ("pos", "euler", "axis")

_Change = Callable[[Edit, Sequence[str]], None]
_SetNumbers = Callable[[Edit, Floats], None]
_SIZE_TITLES = {"box": "Half-sizes", "sphere": "Radius", "ellipsoid": "Radii"}


@dataclass(frozen=True)
class Property:
    """A row of the inspector, with a text for each box. A `step` marks numbers.

    An inherited value is the `attribute` of the element `default`, whose class `origin` names for the user.
    """

    key: str
    title: str
    values: tuple[str, ...]
    change: _Change
    choices: tuple[str, ...] = ()
    step: float = 0
    attribute: str = ""
    default: Node | None = None
    origin: str = ""

    @property
    def inherited(self) -> bool:
        return self.default is not None

    def is_like(self, other: "Property") -> bool:
        """Whether a value for the one suits the other: it has the same choices, or the same unit in its title."""
        return self.choices == other.choices and self.title.partition(", ")[2] == other.title.partition(", ")[2]


def properties(assembly: Assembly, node: Node) -> list[Property]:
    return _PartProperties(assembly, node).rows()


def property_of(assembly: Assembly, node: Node, key: str, twin: Node | None = None) -> Property | None:
    """One row, if the part has it. A change to one of POSE_KEYS also moves `twin`, as a mirror image."""
    return next((row for row in _PartProperties(assembly, node, twin).rows() if row.key == key), None)


def set_property(assembly: Assembly, node: Node, key: str, values: Sequence[str]) -> str:
    """The new text of robot.xml. Raises InputError for a value that the field cannot take."""
    edit = Edit(assembly.source)
    next(row for row in properties(assembly, node) if row.key == key).change(edit, values)
    return edit.text()


def read_number(text: str) -> float:
    """The value of a field, which may be arithmetic."""
    value = evaluate(text)
    if not abs(value) < 1e9:
        raise InputError(f"{quoted(text)} is not a number that a robot can use.")
    return value


class _PartProperties:
    """Builds one part's rows, each with the function that edits the text."""

    def __init__(self, assembly: Assembly, node: Node, twin: Node | None = None) -> None:
        self._assembly, self._node, self._kind, self._twin = assembly, node, assembly.kind(node), twin

    def rows(self) -> list[Property]:
        return [self._with_origin(row) for row in self._rows()]

    def _with_origin(self, row: Property) -> Property:
        assembly, node = self._assembly, self._node
        attribute = assembly.orientation(node) or row.key if row.key == "euler" else row.key
        if row.key in POSE_KEYS and assembly.ends(node) is not None:
            attribute = "fromto"
        default = assembly.defaults.giver(node, attribute)
        if default is node or (row.key == "size" and assembly.mesh(node)):
            return row
        name = assembly.parents[default].get("class")
        origin = f"class {quoted(name)}" if name else "the defaults"
        return replace(row, attribute=attribute, default=default, origin=origin)

    def _rows(self) -> list[Property]:
        node = self._node
        name = Property("name", "Name", (node.get("name"),), self._rename)
        if node is self._assembly.root or self._kind == "free":
            return [name]  # A match sets the root's place and heading.
        match node.tag:
            case "body" | "site":
                return [name, *self._pose()]
            case "geom":
                return [name, *self._geom()]
            case "joint":
                return [name, *self._joint()]
            case "motor":
                count = min(max(len(self._assembly.given(node, "gear").split()), 1), 6)
                return [name, self._plain("gear", "Gear", (1, 0, 0, 0, 0, 0)[:count], 10)]
            case "fixed" | "spatial":
                return [name, *self._coefficients(), self._range(), *self._spring()]
        return [name]

    def _geom(self) -> list[Property]:
        assembly, node, mesh = self._assembly, self._node, self._assembly.mesh(self._node)
        material = assembly.given(node, "material") or BUILD.default_material
        size = assembly.numbers(mesh, "scale", 1, 1, 1) if mesh else assembly.size(node)
        title = "Scale" if mesh else _SIZE_TITLES.get(self._kind, "Radius and half-length") + ", m"
        kinds = tuple(SIZES) if self._kind in SIZES else (self._kind,)
        return [
            Property("type", "Type", (self._kind,), self._reshape, kinds),
            Property("material", "Material", (material,), self._recast, (*MATERIALS,)),
            *self._pose(),
            self._numbers("size", title, size, 0.005, lambda edit, new: resize(assembly, edit, node, new)),
        ]

    def _pose(self) -> list[Property]:
        assembly, node, pose = self._assembly, self._node, self._assembly.local(self._node)

        def move(edit: Edit, position: Floats) -> None:
            self._place(edit, frame(position, pose[:3, :3]))

        def turn(edit: Edit, degrees: Floats) -> None:
            self._place(edit, frame(pose[:3, 3], rotation_from("euler", np.radians(degrees))))

        position = self._numbers("pos", "Position, m", pose[:3, 3], 0.005, move)
        if node.tag == "joint":
            return [position]
        form = assembly.orientation(node) or "euler"
        own = form == "euler" and assembly.ends(node) is None
        angles = assembly.numbers(node, form, 0, 0, 0) if own else rotation_as("euler", pose[:3, :3])
        return [position, self._numbers("euler", "Angles, °", np.degrees(angles), 1, turn)]

    def _place(self, edit: Edit, pose: Floats) -> None:
        place(self._assembly, edit, self._node, pose)
        self._place_twin(edit, pose)

    def _place_twin(self, edit: Edit, pose: Floats) -> None:
        assembly, node = self._assembly, self._node
        if self._twin:
            motion = assembly.placed(assembly.parents[node]) @ pose @ np.linalg.inv(assembly.placed(node))
            carry(assembly, edit, self._twin, MIRROR @ motion @ MIRROR)

    def _joint(self) -> list[Property]:
        kinds = ("hinge", "slide", "ball")
        axis = [] if self._kind == "ball" else [self._plain("axis", "Axis", (0, 0, 1), 0.1)]
        return [
            Property("type", "Type", (self._kind,), self._retype, kinds),
            *self._pose(),
            *axis,
            self._range(),
            *self._spring(),
        ]

    def _spring(self) -> list[Property]:
        def stiffen(edit: Edit, values: Floats) -> None:
            set_stiffness(self._assembly, edit, self._node, values[0])

        stiffness = self._assembly.numbers(self._node, "stiffness", 0)
        unit = "N/m" if self._kind in ("slide", "spatial") else "N·m/rad"
        damping = self._plain("damping", "Damping", (0,), 1)
        return [damping, self._numbers("stiffness", f"Spring, {unit}", stiffness, 10, stiffen)]

    def _coefficients(self) -> list[Property]:
        """The share of each joint in a fixed tendon."""
        assembly, links = self._assembly, self._node.all("joint")

        def change(edit: Edit, values: Floats) -> None:
            forget_masses(assembly, edit)
            for link, value in zip(links, values, strict=True):
                set_numbers(assembly, edit, link, "coef", np.array([value]))

        old = np.array([assembly.numbers(link, "coef", 1)[0] for link in links])
        return [self._numbers("coef", "Coefficient of each joint", old, 0.1, change)] if links else []

    def _range(self) -> Property:
        assembly, node, slides = self._assembly, self._node, self._kind in ("slide", "spatial")
        scale = 1 if slides else math.degrees(1)
        ends = assembly.numbers(node, "range", 0, 0) * scale
        limited = ends.any() and assembly.given(node, "limited") != "false"
        shown = tuple(format_numbers(ends, decimals=3).split()) if limited else ("", "")

        def change(edit: Edit, texts: Sequence[str]) -> None:
            if tuple(texts) == shown:
                return
            inherits = any(assembly.defaults.inherited(node, name) for name in ("range", "limited"))
            if not any(texts) or (limited and not all(texts)):
                edit.set(node, "range", None)
                edit.set(node, "limited", "false" if inherits else None)
                return
            low, high = _merged(ends, shown, [text or "0" for text in texts])
            if low >= high:
                raise InputError("The start of a range must be below its end. Empty a box for no limit.")
            set_numbers(assembly, edit, node, "range", np.array([low, high]) / scale)
            if assembly.given(node, "limited") == "false":
                edit.set(node, "limited", "true")

        title = f"Range, {'m' if slides else '°'} (empty: none)"
        return Property("range", title, shown, change, step=0.01 if slides else 5)

    def _plain(self, attribute: str, title: str, fallback: tuple[float, ...], step: float) -> Property:
        def change(edit: Edit, values: Floats) -> None:
            if attribute == "axis" and not values.any():
                raise InputError("An axis needs a direction. Set its new component before you clear the old one.")
            if attribute == "axis":
                position = self._assembly.local(self._node)[:3, 3]
                self._place_twin(edit, frame(position, rotation_from("zaxis", values)))
            if attribute == "gear":
                forget_masses(self._assembly, edit)
            set_numbers(self._assembly, edit, self._node, attribute, values)

        return self._numbers(attribute, title, self._assembly.numbers(self._node, attribute, *fallback), step, change)

    def _numbers(self, key: str, title: str, old: Floats, step: float, change: _SetNumbers) -> Property:
        shown = tuple(format_numbers(old, decimals=2 if key == "euler" else 4).split())

        def apply(edit: Edit, texts: Sequence[str]) -> None:
            if tuple(texts) != shown:
                change(edit, _merged(old, shown, texts))

        return Property(key, title, shown, apply, step=step)

    def _rename(self, edit: Edit, values: Sequence[str]) -> None:
        old, new, source = name_of(self._node), values[0].strip(), self._assembly.source
        if not new or not new.isprintable():
            raise InputError("A name needs at least one character, and only visible ones.")
        if names_within([source.root]).get((old[0], new), self._node) is not self._node:
            raise InputError(f"Another {self._node.tag} is named {quoted(new)}.")
        edit.set(self._node, "name", new)
        for user in source.elements:
            for attribute, name in references(user):
                if name == old:
                    edit.set(user, attribute, new)

    def _recast(self, edit: Edit, values: Sequence[str]) -> None:
        edit.set(self._node, "material", values[0])
        edit.set(self._node, "mass", None)

    def _retype(self, edit: Edit, values: Sequence[str]) -> None:
        edit.set(self._node, "type", values[0])
        if values[0] == "ball" and (ends := self._assembly.numbers(self._node, "range", 0, 0))[0]:
            edit.set(self._node, "range", format_numbers([0, abs(ends).max()]))  # A ball's range starts at 0.

    def _reshape(self, edit: Edit, values: Sequence[str]) -> None:
        """Changes a geom's type. The new shape fills about the same box."""
        assembly, node, kind = self._assembly, self._node, values[0]
        a, b, c = assembly.outline(node).max(axis=0)
        radius = min(a, b)
        sizes = {"sphere": [min(radius, c)], "cylinder": [radius, c], "capsule": [radius, max(c - radius, c / 10)]}
        size, pose = sizes.get(kind, [a, b, c]), assembly.local(node)
        if assembly.ends(node) is not None and len(size) != 2:
            if assembly.defaults.inherited(node, "fromto"):
                raise InputError(f"{node} has a fromto from its class, so it must be a capsule or a cylinder.")
            edit.set(node, "fromto", None)
            edit.set(node, "pos", format_numbers(pose[:3, 3]))
            edit.set(node, "euler", format_numbers(rotation_as("euler", pose[:3, :3])))
        edit.set(node, "type", kind)
        edit.set(node, "size", format_numbers(size))
        edit.set(node, "mass", None)


def _merged(old: Floats, shown: Sequence[str], texts: Sequence[str]) -> Floats:
    """The numbers in the boxes. One that was left alone keeps the digits that it does not show."""
    boxes = zip(old, shown, texts, strict=True)
    return np.array([was if text == seen else read_number(text) for was, seen, text in boxes])
