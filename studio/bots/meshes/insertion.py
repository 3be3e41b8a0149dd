"""Inserting a mesh and its geom into the text of robot.xml."""

import textwrap
from dataclasses import dataclass

from engine.robot.node import Node
from studio.bots.body.assembly import Assembly, editable_assembly
from studio.bots.body.outcome import Outcome
from studio.bots.body.placement import welded_to
from studio.bots.body.selection import carrier_of
from studio.bots.body.source import Edit, element

_LINE = 100  # characters of numbers


@dataclass(frozen=True)
class MeshPart:
    """The attributes of a mesh and its geom, as text. `pos` is in the root body's frame."""

    name: str
    description: str
    material: str
    pos: str
    vertex: str
    face: str

    @property
    def summary(self) -> str:
        """The geom's description: the mesh's, without a profile's numbers."""
        return self.description.partition(";")[0]


def add_mesh(assembly: Assembly, *nodes: Node, part: MeshPart) -> Outcome:
    """Welds the part to the body of the last of `nodes`, unless that is a wheel, or else to the root."""
    body = carrier_of(assembly, nodes[-1] if nodes else None)
    text, name = insert_mesh(assembly.source.text, part)
    if body is not assembly.root:
        text = welded_to(assembly, body, text)
    return Outcome(text, f"Added {name} to {body}.", ("geom", name))


def insert_mesh(text: str, part: MeshPart) -> tuple[str, str]:
    """The text with the part welded to the root body, and the name that its geom was given."""
    assembly = editable_assembly(text)
    source = assembly.source
    name, edit = source.unused_name(part.name), Edit(source)
    mesh = source.unused_name(f"{name}_mesh")
    edit.add_to_section("asset", mesh_element(mesh, part))
    # A default may turn every geom, and of the ways to undo that, quat does not override the others.
    looks = {"pos": part.pos, "euler": "0 0 0"} if source.root.all("default") else {"pos": part.pos}
    looks |= {"material": part.material, "description": part.summary}
    geom = element("geom", name=name, type="sdf", mesh=mesh, **looks)
    edit.add_child(assembly.root, "geom", geom)
    return edit.text(), name


def mesh_element(name: str, part: MeshPart, **attributes: str) -> str:
    heading = element("mesh", name=name, **attributes, description=part.description).removesuffix("/>")
    return f"{heading}\n{_wrapped('vertex', part.vertex)}\n{_wrapped('face', part.face)}/>"


def _wrapped(attribute: str, triples: str) -> str:
    """An attribute over several lines. They break only between triples, which two spaces separate."""
    rows = triples.split("  ")
    per_line = max(1, _LINE // (2 + max(map(len, rows))))
    lines = "\n  ".join("  ".join(rows[start : start + per_line]) for start in range(0, len(rows), per_line))
    return textwrap.indent(f'{attribute}="{lines}"', "  ")
