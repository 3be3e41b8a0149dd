"""Finding room, spare mass and free names for a new part on a robot. Metres, in the root's frame."""

import math

import numpy as np

from engine.robot.node import Node
from engine.rules import MATERIALS
from studio.bots.body.assembly import Assembly
from studio.bots.body.body_moves import moved
from studio.bots.body.frames import format_numbers
from studio.bots.body.outcome import Outcome, mass_and_stance
from studio.bots.body.references import Name
from studio.bots.body.selection import body_of
from studio.bots.body.source import Edit, element
from studio.bots.body.spare_mass import spare_mass
from studio.bots.body.transforms import forget_masses

Range = tuple[float, float] | None
Value = str | tuple[float, ...]

_LIGHTER = ("carbon_fiber", "plastic", "foam")
# What a new part must say for itself if the robot's defaults say otherwise.
_NEUTRAL = {"pos": "0 0 0", "mesh": "", "stiffness": "0", "ref": "0", "springref": "0", "frictionloss": "0"}


class HostRobot:
    """The robot that a part is added to. It goes into `parent`, the body of `beside`, which is the root by default.

    `hull` is the low and high corner of the geom to build on: `beside` itself, or else the parent's broadest.
    """

    def __init__(self, assembly: Assembly, beside: Node | None = None, *, refills_ballast: bool = False) -> None:
        _, self.stance = mass_and_stance(assembly.source.text)
        self.assembly, self.parent = assembly, body_of(assembly, beside)
        self.spare_kg = spare_mass(assembly, refills_ballast=refills_ballast)
        boxes = {geom: assembly.bounds(geom) for geom in assembly.geoms}
        self._boxes = np.array(list(boxes.values()))
        bases = [beside] if beside and beside.tag == "geom" else self.parent.all("geom")
        own = np.array([boxes[geom] for geom in bases or assembly.geoms_of(self.parent) or assembly.geoms])
        self.hull = own[np.ptp(own, axis=1)[:, :2].prod(axis=1).argmax()]
        self.centre_line = 0.0 if self.parent is assembly.root else round(float(self.hull[:, 1].mean()), 3)
        self.half_width = float(abs(self.hull[:, 1] - self.centre_line).max())

    def name(self, stem: str) -> str:
        return self.assembly.source.unused_name(stem)

    def reach(self, axis: int, direction: int, *ranges: Range) -> float:
        """The outermost coordinate of the hull and of the geoms that cross these ranges of X, Y and Z."""
        crossing = np.ones(len(self._boxes), bool)
        for along, limits in enumerate(ranges):
            if limits:
                crossing &= (self._boxes[:, 0, along] < max(limits)) & (self._boxes[:, 1, along] > min(limits))
        sides = direction * np.vstack([self.hull, *self._boxes[crossing]])[:, axis]
        return direction * math.ceil(round(float(sides.max()) * 1000, 2)) / 1000

    def material(self, volume: float, best: str = "aluminum") -> str:
        """`best` if the robot has the mass to spare, or else something lighter."""
        fits = (name for name in (best, *_LIGHTER) if volume * MATERIALS[name].density < 0.8 * self.spare_kg)
        return next(fits, _LIGHTER[-1])

    def tag(self, tag: str, stem: str, description: str, **values: Value) -> str:
        texts = {
            key: value if isinstance(value, str) else format_numbers(value, decimals=5) for key, value in values.items()
        }
        return element(tag, name=self.name(stem), **texts, description=description)

    def body(self, stem: str, description: str, position: tuple[float, ...], *children: str) -> str:
        place = format_numbers(position, decimals=5)
        return element("body", *children, name=self.name(stem), pos=place, description=description)

    def outcome(self, what: str, first: Name, children: list[str], *motors: str) -> Outcome:
        """Adds `children` to the parent, and the motors. `first` is the kind and the stem of the part to select."""
        root, edit = self.assembly.root, Edit(self.assembly.source)
        for xml in children:
            if first[0] == "geom" and root.all("geom"):
                edit.insert_after(root.all("geom")[-1], xml)
            else:
                edit.append(root, xml)
        for motor in motors:
            edit.add_to_section("actuator", motor)
        if not root.all("geom"):  # A new geom takes over the motors that the root carries.
            forget_masses(self.assembly, edit)
        text, where = without_inheritance(self.assembly, edit.text()), ""
        if self.parent is not root:
            text, where = welded_to(self.assembly, self.parent, text), f" to {self.parent}"
        return Outcome(text, f"Added {what}{where}.", (first[0], self.name(first[1])))


def welded_to(before: Assembly, body: Node, text: str) -> str:
    """Moves the parts that an edit has added to the root into one of the older bodies."""
    assembly, old_names = Assembly(text), {part.get("name") for part in before.parts}
    added = [part for part in assembly.root.all("body", "geom") if part.get("name") not in old_names]
    home = assembly.bodies[before.bodies.index(body)]  # New bodies come last.
    return moved(assembly, dict.fromkeys(added, home))


def without_inheritance(before: Assembly, text: str) -> str:
    """Keeps the geoms and joints that an edit has added from inheriting a place, a spring or a range."""
    if not before.source.root.all("default"):
        return text
    assembly, old_names = Assembly(text), {part.get("name") for part in before.parts}
    edit = Edit(assembly.source)
    for part in assembly.parts:
        if part.tag in ("geom", "joint") and part.get("name") not in old_names:
            for attribute, value in _NEUTRAL.items():
                if assembly.defaults.giver(part, attribute) is not part:
                    edit.set(part, attribute, value)
            if (form := assembly.orientation(part)) and form not in part.attrib:
                edit.set(part, "euler", "0 0 0")
            if assembly.defaults.inherited(part, "limited") or assembly.defaults.inherited(part, "range"):
                edit.set(part, "limited", str("range" in part.attrib).lower())
    return edit.text()
