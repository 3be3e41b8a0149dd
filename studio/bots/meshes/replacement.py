"""Replacing a geom's mesh in the text of robot.xml. The geom keeps its name, its place and its body."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from engine.errors import InputError
from engine.robot.node import Node
from engine.rules import BUILD
from studio.bots.body.assembly import Assembly, editable_assembly
from studio.bots.body.outcome import Outcome
from studio.bots.body.source import Edit
from studio.bots.meshes.insertion import MeshPart, insert_mesh, mesh_element
from studio.bots.meshes.profile_text import DRAWN
from studio.bots.meshes.recipe import IMPORTED, Target

MIRROR = (1, -1, 1)
NEUTRAL = {"scale": "1 1 1", "refpos": "0 0 0", "refquat": "1 0 0 0"}  # the attributes that transform vertices


class Copy(NamedTuple):
    """Another geom that has the same mesh, or its mirror image."""

    geom: Node
    mesh: Node
    is_mirrored: bool


def replace_mesh(assembly: Assembly, *_selection: Node, part: MeshPart, target: Target) -> Outcome:
    """The command that puts the part in place of the target's mesh, whatever is selected."""
    text = _with_new_mesh(assembly.source.text, part, target)
    return Outcome(text, f"Replaced the mesh of {target.geom}.", ("geom", target.geom))


def put_mesh(text: str, part: MeshPart, target: Target | None) -> tuple[str, str]:
    """The text with the part in place of the target's mesh, or added if there is no target, and its geom's name."""
    return (_with_new_mesh(text, part, target), target.geom) if target else insert_mesh(text, part)


def find_mesh(text: str, name: str) -> tuple[Assembly, Node, Node]:
    """The robot's parts, the geom of this name, and its mesh."""
    assembly = editable_assembly(text)
    geoms = [geom for geom in assembly.geoms if geom.get("name").strip() == name]
    if not name or len(geoms) > 1:
        raise InputError("Give this geom a name of its own first.")
    if not geoms or not (mesh := assembly.mesh(geoms[0])):
        raise InputError(f"robot.xml no longer has a mesh geom called {name}.")
    return assembly, geoms[0], mesh


def copies_of(assembly: Assembly, geom: Node) -> list[Copy]:
    own, mirrored = assembly.mesh(geom), assembly.outline(geom) * MIRROR
    is_mirrored: dict[Node, bool] = {}  # by mesh, since many geoms may share a large one
    copies = []
    for other in assembly.geoms:
        if other is not geom and (mesh := assembly.mesh(other)):
            if mesh not in is_mirrored:
                outline = assembly.outline(other)
                is_mirrored[mesh] = (
                    mesh is not own and outline.shape == mirrored.shape and np.allclose(outline, mirrored)
                )
            if mesh is own or is_mirrored[mesh]:
                copies.append(Copy(other, mesh, is_mirrored[mesh]))
    return copies


def material_of(assembly: Assembly, geom: Node) -> str:
    return assembly.given(geom, "material") or BUILD.default_material


def _with_new_mesh(text: str, part: MeshPart, target: Target) -> str:
    assembly, geom, mesh = find_mesh(text, target.geom)
    edit, copies = Edit(assembly.source), copies_of(assembly, geom)
    changed = [Copy(geom, mesh, is_mirrored=False), *(copies if target.with_copies else [])]
    if not target.with_copies and any(copy.mesh is mesh for copy in copies):
        name = assembly.source.unused_name(mesh.get("name").strip())
        edit.insert_after(mesh, _new_mesh(assembly, name, part))
        edit.set(geom, "mesh", name)
    else:
        for old, is_mirrored in {copy.mesh: copy.is_mirrored for copy in changed}.items():
            edit.replace(old, _new_mesh(assembly, old.get("name"), _mirrored(part) if is_mirrored else part))
    for copy in changed:
        edit.set(copy.geom, "mass", None)  # The competition saves masses, and a stale one is an error.
        if part.material != material_of(assembly, geom):
            edit.set(copy.geom, "material", part.material)
        if copy.geom.get("description").startswith((DRAWN, IMPORTED)):
            edit.set(copy.geom, "description", part.summary)
    return edit.text()


def _new_mesh(assembly: Assembly, name: str, part: MeshPart) -> str:
    """The new vertices are final, so any transform that a default would give them is cancelled."""
    defaults = [
        node for section in assembly.source.root.all("default") for node in section.walk() if node.tag == "mesh"
    ]
    inherited = {key for node in defaults for key in node.attrib}
    return mesh_element(name, part, **{key: value for key, value in NEUTRAL.items() if key in inherited})


def _mirrored(part: MeshPart) -> MeshPart:
    vertices = [f"{x} {-float(y):z.8g} {z}" for x, y, z in map(str.split, part.vertex.split("  "))]
    faces = [f"{a} {c} {b}" for a, b, c in map(str.split, part.face.split("  "))]
    return replace(part, vertex="  ".join(vertices), face="  ".join(faces))
