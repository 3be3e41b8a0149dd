"""Reading a mesh back from robot.xml, to be edited. This builds solids, so it belongs in a worker."""

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

import numpy as np

from engine.errors import InputError
from engine.robot.node import Node, numbers
from engine.util.arrays import Floats
from studio.bots.body.assembly import Assembly
from studio.bots.meshes.profile import MAX_COORDINATE, SWEEPS, Profile
from studio.bots.meshes.profile_text import DRAWN, read_profile
from studio.bots.meshes.recipe import StoredShape
from studio.bots.meshes.replacement import MIRROR, NEUTRAL, copies_of, find_mesh, material_of

if TYPE_CHECKING:
    from manifold3d import Manifold

_SAME_SURFACE = 5e-6  # m between two surfaces on average; vertices are written to a micrometre


@dataclass(frozen=True)
class OpenedMesh:
    """A geom's mesh as the dialog edits it. `copies` names the other geoms of this shape or its mirror image.

    `shape` is its profile if it has one that still makes it, or else its vertices. Then `note` may say why.
    """

    geom: str
    material: str
    shape: Profile | StoredShape
    copies: tuple[str, ...]
    note: str = ""


def open_mesh(text: str, name: str) -> OpenedMesh:
    """Opens the mesh of the geom with this name. Raises InputError if there is none."""
    assembly, geom, mesh = find_mesh(text, name)
    copies = tuple(copy.geom.get("name") or "an unnamed geom" for copy in copies_of(assembly, geom))
    opened = OpenedMesh(name, material_of(assembly, geom), _stored_shape(assembly, geom, mesh), copies)
    if not mesh.get("description").startswith(DRAWN):
        return opened
    written = read_profile(mesh.get("description"))
    if not (written and (profile := _profile_that_makes(mesh, written))):
        return replace(opened, note="robot.xml holds no profile that makes these vertices.")
    is_moved = any(
        numbers(assembly.given(mesh, key) or NEUTRAL[key]) != numbers(NEUTRAL[key]) for key in ("refpos", "refquat")
    )
    if is_moved or not (scaled := _scaled(profile, assembly.numbers(mesh, "scale", 1, 1, 1))):
        return replace(opened, note="It was stretched or moved in a way that its profile cannot follow.")
    return replace(opened, shape=scaled)


def _stored_shape(assembly: Assembly, geom: Node, mesh: Node) -> StoredShape:
    vertices, faces = assembly.outline(geom), _triples(mesh.get("face"))
    if assembly.numbers(mesh, "scale", 1, 1, 1).prod() < 0:
        faces = faces[:, ::-1]
    x, y, z = np.ptp(vertices, axis=0).tolist()
    description = mesh.get("description")
    return StoredShape(vertices, faces, (x, y, z), "Mesh" if description.startswith(DRAWN) else description or "Mesh")


def _triples(attribute: str) -> Floats:
    values = numbers(attribute) or []
    return np.reshape([] if len(values) % 3 else values, (-1, 3))


def _profile_that_makes(mesh: Node, written: Profile) -> Profile | None:
    """The profile or, since mirroring a part rewrites only its vertices, the profile's mirror image."""
    from studio.bots.meshes.blunting import blunted
    from studio.bots.meshes.solid import stored_solid, swept

    try:
        stored = stored_solid(_triples(mesh.get("vertex")), _triples(mesh.get("face")))
        for profile in filter(None, (written, _scaled(written, np.array(MIRROR)))):
            sharp = swept(profile)
            if _are_alike(sharp, stored) or _are_alike(blunted(sharp), stored):
                return profile
    except InputError:  # One of the two was edited by hand into something that is no solid.
        pass
    return None


def _are_alike(one: "Manifold", other: "Manifold") -> bool:
    return bool((one - other).volume() + (other - one).volume() < _SAME_SURFACE * other.surface_area())


def _scaled(profile: Profile, scale: Floats) -> Profile | None:
    """The profile of the solid scaled along X, Y and Z, if there is one that can be drawn."""
    sweep = SWEEPS[profile.sweep]
    across, up, depth = scale[list(sweep.axes)].tolist()
    if sweep.revolves and across != abs(depth):
        return None
    points = tuple((round(x * across, 6) + 0, round(y * up, 6) + 0) for x, y in profile.points)
    width = profile.width if sweep.revolves else round(profile.width * abs(depth), 6)
    return replace(profile, points=points, width=width) if max(width, np.abs(points).max()) <= MAX_COORDINATE else None
