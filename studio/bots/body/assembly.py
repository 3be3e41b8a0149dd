"""A robot's parts as its text gives them: what each inherits, and where it is. Nothing is compiled.

Frames are the author's. MuJoCo moves a mesh geom's frame to its centre of mass, so compiled frames cannot be edited.
"""

import math
from itertools import product

import numpy as np

from engine.errors import ArenaError, InputError
from engine.robot.node import Node, numbers
from engine.robot.parts import JOINT_TAGS, by_name
from engine.robot.volume import SIZES
from engine.util.arrays import Floats
from studio.bots.body.frames import ORIENTATIONS, frame, rotation_from, transformed
from studio.bots.body.source import Source

_CORNERS = np.array(list(product((-1.0, 1.0), repeat=3)))
_PLACED = ("body", "geom", "site", *JOINT_TAGS)


class Assembly:
    """A robot's parts. Raises an ArenaError if the text holds no body. `bodies` and `geoms` are in MuJoCo's order.

    `parts` are the elements that can be selected, in the order of the text; motors and tendons come last.
    """

    def __init__(self, text: str) -> None:
        self.source = source = Source(text)
        self.parents = source.parents
        tops = [node for node in source.root.inside("worldbody") if node.tag == "body"]
        if not tops:
            raise InputError("robot.xml has no body yet. Put a <body> with a <freejoint/> in its <worldbody>.")
        self.root = tops[0]
        self.defaults = source.defaults
        self.bodies = list(self.root.walk(["body"]))
        self.geoms = [geom for body in self.bodies for geom in body.all("geom")]
        self.motors, self.tendons = source.root.inside("actuator"), source.root.inside("tendon")
        self.meshes = by_name([node for node in source.root.inside("asset") if node.tag == "mesh"])
        self.joints = by_name([joint for body in self.bodies for joint in body.all(*JOINT_TAGS)])
        self.parts = [*self.root.walk(_PLACED), *self.tendons, *self.motors]
        self._selectable = set(self.parts)
        self._frames = {self.root: np.eye(4)}
        self._positions: dict[tuple[Node, str], tuple[list[Node], Floats]] = {}

    def part_at(self, offset: int) -> Node | None:
        """The part that this place in the text belongs to. A line's indentation counts towards what follows it."""
        text = self.source.text
        start = text.rfind("\n", 0, offset) + 1
        if not text[start:offset].strip():
            while text[offset : offset + 1] in (" ", "\t"):
                offset += 1
        node = self.source.at(offset)
        if node and node.tag == "mesh":
            return next((geom for geom in self.geoms if self.mesh(geom) is node), None)
        while node and node not in self._selectable:
            node = self.parents.get(node)
        return node

    def ancestors(self, node: Node) -> list[Node]:
        """The bodies that hold a part, from its own out to the root."""
        bodies = []
        while (node := self.parents[node]).tag == "body":
            bodies.append(node)
        return bodies

    def kind(self, node: Node) -> str:
        """A geom's or a joint's type, or else the tag."""
        if node.tag in ("geom", "joint"):
            return self.defaults.get(node, "type", "sphere" if node.tag == "geom" else "hinge")
        return "free" if node.tag == "freejoint" else node.tag

    def given(self, node: Node, attribute: str) -> str:
        """The element's own value, or its default's."""
        return self.defaults.get(node, attribute).strip()

    def numbers(self, node: Node, attribute: str, *fallback: float) -> Floats:
        """An attribute's numbers: as many as `fallback` has, which stands in for those that are missing."""
        values = (numbers(self.given(node, attribute)) or [])[: len(fallback)]
        return np.array([*values, *fallback[len(values) :]] if all(map(math.isfinite, values)) else fallback, float)

    def mesh(self, geom: Node) -> Node | None:
        return self.meshes.get(self.given(geom, "mesh")) if self.kind(geom) == "sdf" else None

    def ends(self, node: Node) -> Floats | None:
        """The two points of a fromto, in the parent body's frame."""
        return self.numbers(node, "fromto", *[0] * 6).reshape(2, 3) if self.given(node, "fromto") else None

    def orientation(self, node: Node) -> str | None:
        """The attribute that turns the element."""
        forms = [form for form in ORIENTATIONS if self.given(node, form)]
        return max(forms, key=lambda form: (form != "quat", self._nearness(node, form)), default=None)

    def local(self, node: Node) -> Floats:
        """The element's frame in its parent body's. A joint's has its axis as Z."""
        if (ends := self.ends(node)) is not None:
            return frame(ends.mean(axis=0), rotation_from("zaxis", ends[0] - ends[1]))
        position = self.numbers(node, "pos", 0, 0, 0)
        if node.tag in JOINT_TAGS:
            return frame(position, rotation_from("zaxis", self.numbers(node, "axis", 0, 0, 1)))
        form = self.orientation(node)
        rotation = rotation_from(form, self.numbers(node, form, *[0] * ORIENTATIONS[form])) if form else None
        return frame(position, rotation)

    def positions_in(self, body: Node, tag: str) -> tuple[list[Node], Floats]:
        """A body's children with this tag, and their positions in its frame. Quicker than `local` for each."""
        if (body, tag) not in self._positions:
            children, positions = body.all(tag), []
            for child in children:
                ends = self.ends(child)
                positions.append(self.numbers(child, "pos", 0, 0, 0) if ends is None else ends.mean(axis=0))
            self._positions[body, tag] = children, np.array(positions).reshape(-1, 3)
        return self._positions[body, tag]

    def placed(self, node: Node) -> Floats:
        """The element's frame in the root body's, with every joint as written."""
        chain = []
        while node not in self._frames:
            chain.append(node)
            node = self.parents[node]
        for child in reversed(chain):
            self._frames[child], node = self._frames[node] @ self.local(child), child
        return self._frames[node]

    def size(self, geom: Node) -> Floats:
        """A primitive's half-sizes, with the half-length that a fromto gives."""
        size = self.numbers(geom, "size", *[0] * len(SIZES.get(self.kind(geom), ())))
        if len(size) == 2 and (ends := self.ends(geom)) is not None:
            size[1] = math.dist(*ends) / 2
        return size

    def outline(self, geom: Node) -> Floats:
        """A mesh's vertices or a primitive's box corners, in the geom's own frame."""
        if mesh := self.mesh(geom):
            turn = rotation_from("quat", self.numbers(mesh, "refquat", 1, 0, 0, 0))
            count = max(len(mesh.get("vertex").split()) // 3, 1)
            vertices = self.numbers(mesh, "vertex", *[0] * (3 * count)).reshape(-1, 3)
            vertices -= self.numbers(mesh, "refpos", 0, 0, 0)
            return np.asarray(vertices @ turn * self.numbers(mesh, "scale", 1, 1, 1))
        return np.asarray(_CORNERS * half_sides(self.kind(geom), self.size(geom)))

    def bounds(self, geom: Node) -> Floats:
        """The low and the high corner of the geom's outline, in the root body's frame."""
        points = transformed(self.placed(geom), self.outline(geom))
        return np.array([points.min(axis=0), points.max(axis=0)])

    def geoms_of(self, node: Node) -> list[Node]:
        """What is seen of a part: a geom itself, a body's subtree, or all that a joint, tendon or motor moves."""
        if node.tag in ("body", "geom"):
            return [part for part in node.walk(["body", "geom"]) if part.tag == "geom"]
        return [geom for joint in self.joints_of(node) for geom in self.geoms_of(self.parents[joint])]

    def joints_of(self, node: Node) -> list[Node]:
        """A joint itself, a body's own joints, or those that a fixed tendon or a motor drives."""
        if node.tag in JOINT_TAGS:
            return [node]
        if node.tag == "body":
            return node.all("joint")
        links = [node, *node.children, *by_name(self.tendons).get(node.get("tendon"), Node("")).children]
        names = [link.get("joint") or link.get("jointinparent") for link in links]
        return [self.joints[name] for name in names if name in self.joints]

    def whole(self, node: Node) -> Node:
        """The outermost body that holds only this part's geoms, or else the part. A tyre counts as its wheel's body."""
        if self._is_tyre(node):
            node = self.parents[node]
        count = len(self.geoms_of(node)) if node.tag in ("body", "geom") else 0
        while count and (parent := self.parents[node]).tag == "body" and parent is not self.root:
            if len(self.geoms_of(parent)) > count:
                break
            node = parent
        return node

    def is_wheel(self, body: Node) -> bool:
        """Whether a body spins freely about a sideways axle, with a round tyre."""
        sideways = any(abs(self.placed(joint)[1, 2]) > 0.9 for joint in body.all("joint"))
        return sideways and any(self.kind(geom) != "box" and self._is_tyre(geom) for geom in body.all("geom"))

    def _is_tyre(self, node: Node) -> bool:
        """The largest geom of a body that spins freely, if it is centred on that body."""
        body = self.parents[node]
        spins = any(self.kind(joint) == "hinge" and not self.given(joint, "range") for joint in body.all("joint"))
        if node.tag != "geom" or not spins or self.local(node)[:3, 3].any():
            return False
        return node is max(body.all("geom"), key=lambda geom: np.ptp(self.outline(geom), axis=0).prod())

    def _nearness(self, node: Node, attribute: str) -> float:
        """Ranks where a value comes from: higher for a more deeply nested default, highest for the element itself."""
        giver, depth = self.defaults.giver(node, attribute), 0
        if giver is node:
            return math.inf
        while giver in self.parents:
            giver, depth = self.parents[giver], depth + 1
        return depth


def editable_assembly(text: str) -> Assembly:
    """The parts of a robot that is about to be edited. Raises InputError, asking for a fix, if it has none."""
    try:
        return Assembly(text)
    except ArenaError as error:
        raise InputError(f"Fix robot.xml first. {error}") from error


def half_sides(kind: str, size: Floats) -> Floats:
    """Half the sides of the box around a primitive."""
    if len(size) == 2:
        return np.array([size[0], size[0], size[1] + size[0] if kind == "capsule" else size[1]])
    return np.resize(size, 3)
