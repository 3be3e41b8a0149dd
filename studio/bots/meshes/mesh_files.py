"""Reading a solid from an STL or OBJ file. No other file is ever read."""

import io
import re
import warnings
from pathlib import Path
from typing import Any

import numpy as np
import trimesh
from manifold3d import Manifold, OpType
from trimesh.exchange.obj import load_obj
from trimesh.exchange.stl import HeaderError, load_stl_ascii, load_stl_binary

from engine.errors import InputError
from engine.rules import BUILD
from engine.util.arrays import Floats
from studio.bots.meshes.recipe import UNITS, UP_AXES, MeshFile
from studio.bots.meshes.solid import bounds, solid_of

MAX_FACES = 20_000
MAX_BYTES = 20_000_000

_SIZES = (0.005, 2 * max(BUILD.max_spans))  # m; outside them the units must be wrong
_WELD_DIGITS = 6  # of the mesh's size
_FOLDED = np.radians(179.9)
_SIMPLIFY = "Export it more coarsely, or decimate it: MuJoCo sees no detail finer than a 64th of its size."
# Materials, textures and normals are no part of a shape, so they are dropped unread.
_STL_NORMAL = re.compile("^facet normal.*", re.MULTILINE | re.IGNORECASE)
_OBJ_SHAPE = re.compile(r"^([vf]) ([^#\n]*)", re.MULTILINE)


def imported(file: MeshFile) -> Manifold:
    """Reads a solid, centred on the origin. Shells that overlap or nest become one, since no cavity is allowed."""
    triangles = _triangles(file.path)
    extent = float(np.ptp(triangles, axis=(0, 1)).max())
    metres = extent * UNITS[file.units]
    if not _SIZES[0] <= metres <= _SIZES[1]:
        raise InputError(f"Read in {file.units}, {file.path.name} is {metres:.3g} m across. Choose other units.")
    mesh = _closed(triangles, extent, file.path.name)
    shells = [solid_of(shell.vertices, shell.faces) for shell in mesh.split(only_watertight=False, repair=False)]
    solid = Manifold.batch_boolean(shells, OpType.Add).scale(metres).rotate(UP_AXES[file.up])
    if solid.is_empty():
        raise InputError(f"{file.path.name} encloses no volume. Give it some thickness.")
    return solid.translate(-bounds(solid).mean(axis=0)).rotate((0, 0, file.heading))


def _triangles(path: Path) -> Floats:
    """A file's triangles, as [face, corner, xyz]."""
    kind = path.suffix[1:].upper()
    if kind not in ("STL", "OBJ"):
        raise InputError(f"{path.name} is neither an .stl nor an .obj file. Export it as one of those.")
    try:
        with path.open("rb") as stream:
            contents = stream.read(MAX_BYTES + 1)
    except OSError as error:
        raise InputError(f"Cannot read {path.name}: {error.strerror}.") from error
    if len(contents) > MAX_BYTES:
        raise InputError(f"{path.name} is over {MAX_BYTES / 1e6:g} MB, so it has too many faces. {_SIMPLIFY}")
    try:
        with warnings.catch_warnings():
            # NumPy only warns when it stops at a bad number, and the mesh would silently lose the rest.
            warnings.filterwarnings("error", "string or file could not be read")
            loaded = _load_stl(contents) if kind == "STL" else _load_obj(contents)
        pieces = [piece for piece in loaded.get("geometry", {"": loaded}).values() if "faces" in piece]
        found = [trimesh.Trimesh(piece["vertices"], piece["faces"], process=False).triangles for piece in pieces]
        triangles = np.concatenate([np.empty((0, 3, 3)), *found])
    except (ValueError, IndexError, OverflowError, TypeError, DeprecationWarning) as error:
        advice = "It needs three numbers for each vertex, with decimal points, and faces that use those vertices."
        raise InputError(f"{path.name} is not a readable {kind} file. {advice}") from error
    if not len(triangles):
        raise InputError(f"No faces were found in {path.name}. It may be empty, cut short or not {kind} in UTF-8.")
    if len(triangles) > MAX_FACES:
        raise InputError(f"{path.name} has {len(triangles):,} faces, and the limit is {MAX_FACES:,}. {_SIMPLIFY}")
    if not np.isfinite(triangles).all():
        raise InputError(f"{path.name} has a coordinate that is not a finite number.")
    return np.asarray(triangles)


def _load_stl(contents: bytes) -> Any:
    try:
        return load_stl_binary(io.BytesIO(contents))
    except HeaderError:
        return load_stl_ascii(io.StringIO(_STL_NORMAL.sub("", _text(contents))))


def _load_obj(contents: bytes) -> Any:
    lines, count = [], 0
    for kind, rest in _OBJ_SHAPE.findall(_text(contents).replace("\\\n", " ").lower()):
        words = rest.split()
        if kind == "f":
            # A negative index counts back from the vertices so far, but trimesh would count from the file's last.
            indices = [int(word.partition("/")[0]) for word in words]
            words = [str(index if index >= 0 else count + 1 + index) for index in indices]
        else:
            count += 1
        lines.append(" ".join([kind, *words]))
    return load_obj(io.StringIO("\n".join(lines)), skip_materials=True)


def _text(contents: bytes) -> str:
    """Decodes a file, with plain line ends and single spaces. Only names and comments can be anything but ASCII."""
    return "\n".join(" ".join(line.split()) for line in contents.decode("utf-8-sig", "replace").splitlines())


def _closed(triangles: Floats, extent: float, name: str) -> Any:
    """A welded Trimesh, wound outward and scaled to a size of 1."""
    origin = triangles.min(axis=(0, 1))
    corners = (triangles.reshape(-1, 3) - origin) / extent
    mesh = trimesh.Trimesh(corners, np.arange(len(corners)).reshape(-1, 3), process=False)
    mesh.merge_vertices(digits_vertex=_WELD_DIGITS)
    mesh.update_faces((mesh.faces != np.roll(mesh.faces, 1, axis=1)).all(axis=1))

    def refuse(edges: Any, fault: str, advice: str) -> None:
        if len(edges):
            place = " ".join(f"{value:z.4g}" for value in mesh.vertices[edges[0]].mean(axis=0) * extent + origin)
            raise InputError(f"{name} {fault.format(len(edges))}, the first at {place}. {advice}")

    uses = np.bincount(mesh.edges_unique_inverse)
    refuse(mesh.edges_unique[uses == 1], "is open: {} edges have a face on one side only", "Close its holes.")
    crowded = "is not manifold: more than two faces meet along {} of its edges"
    refuse(mesh.edges_unique[uses > 2], crowded, "Delete inner or doubled faces, or part the bodies that touch there.")
    mesh.fix_normals(multibody=True)
    folded = mesh.face_adjacency_edges[mesh.face_adjacency_angles > _FOLDED]
    advice = "It has no thickness there, or a concave polygon, which should be triangulated on export."
    refuse(folded, "folds flat onto itself along {} of its edges", advice)
    return mesh
