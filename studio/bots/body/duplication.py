"""Duplicating parts, or mirroring them left to right, with their meshes, tendons and motors."""

from collections.abc import Sequence

import numpy as np

from engine.errors import InputError
from engine.robot.node import Node
from engine.util.arrays import Floats
from studio.bots.body.assembly import Assembly
from studio.bots.body.frames import MIRROR, format_numbers, frame, same
from studio.bots.body.outcome import Outcome, best_of, mass_and_stance
from studio.bots.body.references import dependants, name_of, names_within, references
from studio.bots.body.selection import listed, outermost
from studio.bots.body.source import Edit, unique_name
from studio.bots.body.symmetry import other_side, other_side_in_words, twin_of
from studio.bots.body.transforms import forget_masses, place, set_numbers

# A mirror turns a force's Y over, and a torque's X and Z.
_FORCE, _TORQUE = np.array([1.0, -1, 1]), np.array([-1.0, 1, -1])
_GAP = 0.02


def duplicate(assembly: Assembly, *nodes: Node) -> Outcome:
    """Copies parts next to the originals, on the first side where they break no rule."""
    parts = _copyable(assembly, nodes)
    geoms = [geom for part in parts for geom in assembly.geoms_of(part)]
    corners = np.vstack([assembly.bounds(geom) for geom in geoms] or [np.zeros((1, 3))])
    steps = np.diag(np.ceil((np.ptp(corners, axis=0) + _GAP) * 100) / 100)
    shifts = (-steps[0], steps[0], steps[2], -steps[1], steps[1], -steps[0] / 4, steps[0] / 4)
    return best_of(assembly.source.text, (_Copy(assembly, parts, frame(shift)).made() for shift in shifts))


def mirror(assembly: Assembly, *nodes: Node) -> Outcome:
    """Mirrors parts in the root body's XZ plane. Given equal motor commands, the two move as mirror images."""
    copy = _Mirrored(assembly, _copyable(assembly, nodes), MIRROR)
    return best_of(assembly.source.text, [copy.made()])


def _copyable(assembly: Assembly, nodes: Sequence[Node]) -> list[Node]:
    parts = outermost(assembly, nodes)
    # A motor or a tendon in the selection comes along with what it moves.
    parts = [part for part in parts if assembly.parents[part].tag == "body" or part is assembly.root]
    if not parts or any(part.tag not in ("body", "geom", "site") or part is assembly.root for part in parts):
        raise InputError("Select a geom, a site or a body other than the root.")
    mass_and_stance(assembly.source.text)
    return outermost(assembly, map(assembly.whole, parts))


class _Copy:
    """Makes a copy of some parts. `motion` carries the originals to the copies, in the root body's frame."""

    verb = "Duplicated"

    def __init__(self, assembly: Assembly, nodes: list[Node], motion: Floats) -> None:
        self.assembly, self.nodes, self.motion = assembly, nodes, motion
        self.draft, self.edit = Edit(assembly.source), Edit(assembly.source)
        self.motors_and_tendons, self.copied_parts = self._motors_and_tendons(), list(nodes)
        known, inside = names_within([assembly.root]), {part for node in nodes for part in node.walk()}
        for drive in self.motors_and_tendons:  # A cable or a crank brings its far ends along.
            wanted = [known.get(name) for part in drive.walk() for _, name in references(part) if name[0] != "joint"]
            self.copied_parts += [part for part in dict.fromkeys(wanted) if part and part not in inside]
            inside.update(self.copied_parts)
        self.taken: dict[str, set[str]] = {}
        for kind, name in map(name_of, assembly.source.elements):
            self.taken.setdefault(kind, set()).add(name)
        self.names = {
            name: self.new_name(*name) for name in names_within([*self.copied_parts, *self.motors_and_tendons])
        }

    def made(self) -> Outcome:
        assembly = self.assembly
        forget_masses(assembly, self.edit)
        for top in self.copied_parts:
            home = self.home(assembly.parents[top])
            self.arrange(top, np.linalg.inv(assembly.placed(home)) @ self.motion @ assembly.placed(top))
            if home is assembly.parents[top]:
                self.edit.insert_after(top, self._text(top))
            else:
                self.edit.append(home, self._text(top))
        for drive in self.motors_and_tendons:
            self.adapt(drive)
            # Last in its section, so that the older motors keep their order.
            self.edit.append(assembly.parents[drive], self._text(drive))
        copies = [(name[0], self.names[name]) for name in map(name_of, self.nodes) if name in self.names]
        like_motors = {new: old for (kind, old), new in self.names.items() if kind == "actuator"}
        message = f"{self.verb} {listed(self.nodes)}" + (f" as '{copies[0][1]}'." if len(copies) == 1 else ".")
        return Outcome(self.edit.text(), message, like_motors=like_motors).selecting(copies)

    def new_name(self, kind: str, name: str) -> str:
        return unique_name(name, self.taken[kind])

    def home(self, parent: Node) -> Node:
        """The body that takes the copy of a child of `parent`."""
        return parent

    def arrange(self, top: Node, pose: Floats) -> None:
        place(self.assembly, self.draft, top, pose)

    def adapt(self, drive: Node) -> None:
        """Adjusts the copy of a motor or tendon. A fixed tendon keeps only the joints that are copied."""
        for link in drive.all("joint"):
            if ("joint", link.get("joint")) not in self.names:
                self.draft.remove(link)

    def _motors_and_tendons(self) -> list[Node]:
        assembly = self.assembly
        users = {assembly.parents[user] if user.tag == "joint" else user for user in dependants(assembly, self.nodes)}
        tendons = [tendon for tendon in assembly.tendons if tendon in users]
        users.update(dependants(assembly, tendons))
        return tendons + [motor for motor in assembly.motors if motor in users]

    def _text(self, top: Node) -> str:
        for part in top.walk():
            if "mass" in part.attrib:
                self.draft.set(part, "mass", None)
            for attribute, name in (("name", name_of(part)), *references(part)):
                if name in self.names:
                    self.draft.set(part, attribute, self.names[name])
        return self.draft.text_of(top)


class _Mirrored(_Copy):
    """A mirrored copy. With M the reflection in XZ, each frame F becomes M F M, and its contents are reflected."""

    verb = "Mirrored"

    def __init__(self, assembly: Assembly, nodes: list[Node], motion: Floats) -> None:
        super().__init__(assembly, nodes, motion)
        self._meshes: dict[Node, str] = {}

    def new_name(self, kind: str, name: str) -> str:
        opposite = other_side(name)
        return unique_name(opposite if opposite != name else f"{name}_mirrored", self.taken[kind])

    def home(self, parent: Node) -> Node:
        """The parent's twin on the other side, if it has one."""
        twin = twin_of(self.assembly, parent)
        return twin if twin and twin.get("childclass") == parent.get("childclass") else parent

    def arrange(self, top: Node, pose: Floats) -> None:
        assembly, before = self.assembly, self.draft.text_of(top)
        for part in top.walk(["body", "geom", "site", "joint"]):
            self._reflect(part, (pose if part is top else MIRROR @ assembly.local(part)) @ MIRROR)
        stays = self.home(assembly.parents[top]) is assembly.parents[top]
        if top in self.nodes and stays and self.draft.text_of(top) == before:
            raise InputError(f"{top} is its own mirror image. Move it to one side first.")
        for part in top.walk():
            self._describe(part)

    def adapt(self, drive: Node) -> None:
        super().adapt(drive)
        self._describe(drive)
        gear = self.assembly.numbers(drive, "gear", 1, 0, 0, 0, 0, 0)
        if "refsite" in drive.attrib:
            set_numbers(self.assembly, self.draft, drive, "gear", gear * np.hstack([_FORCE, _TORQUE]))
        elif drive.tag == "motor" and "ball" in map(self.assembly.kind, self.assembly.joints_of(drive)):
            set_numbers(self.assembly, self.draft, drive, "gear", gear[:3] * _TORQUE)

    def _reflect(self, part: Node, pose: Floats) -> None:
        assembly, old = self.assembly, self.assembly.local(part)
        kind, turn = assembly.kind(part), abs(old[:3, :3].T @ pose[:3, :3])
        if kind == "hinge":
            pose[:3, 2] *= -1
        elif mesh := assembly.mesh(part):
            self.draft.set(part, "mesh", self._meshes.get(mesh) or self._mirror_mesh(mesh))
        elif part.tag == "geom" or kind == "ball":
            axes = slice(2, 3) if kind in ("cylinder", "capsule") else slice(3)  # those that its shape depends on
            if kind in ("sphere", "ball") or same(turn[axes], np.eye(3)[axes]):
                pose[:3, :3] = old[:3, :3]  # It is the same shape either way round.
        place(assembly, self.draft, part, pose)

    def _mirror_mesh(self, mesh: Node) -> str:
        draft, assembly = Edit(self.assembly.source), self.assembly
        self._meshes[mesh] = name = self.new_name(*name_of(mesh))
        coordinates, corners = mesh.get("vertex").split(), mesh.get("face").split()
        coordinates[1::3] = map(_negated, coordinates[1::3])
        corners[1::3], corners[2::3] = corners[2::3], corners[1::3]
        changes = {"name": name, "vertex": " ".join(coordinates), "face": " ".join(corners), "normal": None}
        if assembly.given(mesh, "refpos"):
            changes["refpos"] = format_numbers(assembly.numbers(mesh, "refpos", 0, 0, 0) * _FORCE)
        if assembly.given(mesh, "refquat"):
            changes["refquat"] = format_numbers(assembly.numbers(mesh, "refquat", 1, 0, 0, 0) * (1, *_TORQUE))
        for attribute, value in changes.items():
            draft.set(mesh, attribute, value)
        self.edit.insert_after(mesh, draft.text_of(mesh))
        return name

    def _describe(self, part: Node) -> None:
        if description := part.get("description"):
            self.draft.set(part, "description", other_side_in_words(description))


def _negated(number: str) -> str:
    """Negates a number without changing its digits, so that equal vertices stay equal."""
    digits = number.lstrip("+-")
    return digits if number.startswith("-") or not float(number) else f"-{digits}"
