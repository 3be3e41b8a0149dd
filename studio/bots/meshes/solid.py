"""Closed, outward-wound solids, and their text in MJCF. Metres, in the robot's axes."""

import numpy as np
from manifold3d import CrossSection, Manifold, Mesh64
from numpy.typing import ArrayLike

from engine.errors import InputError
from engine.util.arrays import Floats
from studio.bots.meshes.profile import SWEEPS, Profile, outline

DECIMALS = 6

_FINEST = 10 * 10.0**-DECIMALS  # Smaller features would not survive being written.


def swept(profile: Profile) -> Manifold:
    """Extrudes or revolves a profile. An extrusion is centred on its profile's plane."""
    section, sweep = CrossSection.non_zero(outline(profile)), SWEEPS[profile.sweep]
    if sweep.revolves:
        solid = section.revolve(profile.sides)
    else:
        solid = section.extrude(profile.width).translate((0, 0, -profile.width / 2))
    return solid.rotate((sweep.turn, 0, 0))


def solid_of(vertices: ArrayLike, faces: ArrayLike) -> Manifold:
    return Manifold(Mesh64(np.array(vertices, np.float64, order="C"), np.array(faces, np.uint64, order="C")))


def stored_solid(vertices: Floats, faces: Floats) -> Manifold:
    """The solid of a <mesh>, whose equal vertices are one, as in the verifier. Raises InputError if it is none."""
    if len(faces) and np.isfinite(vertices).all() and np.isin(faces, np.arange(len(vertices))).all():
        distinct, indices = np.unique(vertices + 0.0, axis=0, return_inverse=True)
        solid = solid_of(distinct, indices.ravel()[faces.astype(int)])
        if solid.volume() > 0:
            return solid
    raise InputError("This mesh is not a closed solid, as Problems explains. Draw or import a shape to replace it.")


def bounds(solid: Manifold) -> Floats:
    """The low and the high corner of the box around a solid."""
    return np.reshape(solid.bounding_box(), (2, 3))


def mesh_attributes(solid: Manifold, finest: float = _FINEST) -> dict[str, str]:
    """`vertex` and `face` for a <mesh>, without detail under `finest`."""
    mesh = solid.as_original().simplify(finest).to_mesh64()
    vertices, faces = np.round(mesh.vert_properties[:, :3], DECIMALS), np.asarray(mesh.tri_verts)
    # Rounding may put two corners of a face in one place. The rules weld those, and refuse the face.
    collapsed = (vertices[faces] == vertices[np.roll(faces, 1, axis=1)]).all(axis=2).any(axis=1)
    rows = {"vertex": vertices, "face": faces[~collapsed]}
    triples = {key: np.asarray(array, np.float64).tolist() for key, array in rows.items()}
    return {key: "  ".join(f"{a:z.8g} {b:z.8g} {c:z.8g}" for a, b, c in values) for key, values in triples.items()}
