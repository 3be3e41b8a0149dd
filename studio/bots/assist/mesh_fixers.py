"""Quick fixes that write a mesh's vertices and faces."""

from collections.abc import Iterator
from pathlib import PureWindowsPath

import numpy as np

from engine.errors import InputError
from engine.robot.node import Node, numbers
from studio.bots.assist.fix_context import Change, FixContext
from studio.bots.body.source import Edit, comment_text
from studio.bots.importing.isolation import run_isolated


def hull_faces(context: FixContext, node: Node) -> Iterator[Change]:
    """For a mesh of vertices alone, which MuJoCo reads as their convex hull."""

    def make(edit: Edit) -> None:
        from manifold3d import Manifold

        hull = Manifold.hull_points(points).to_mesh64()
        if not len(hull.tri_verts):
            raise InputError(f"The vertices of {node} lie in one plane, so they enclose nothing.")
        index_of = {tuple(point): index for index, point in enumerate(points.tolist())}
        indices = [index_of[tuple(corner)] for corner in np.asarray(hull.vert_properties).tolist()]
        edit.set(node, "face", "  ".join(" ".join(str(indices[each]) for each in face) for face in hull.tri_verts))

    if node.tag == "mesh" and node in context.parts and not node.get("face").strip():
        values = np.array(numbers(node.get("vertex")) or [])
        if len(values) >= 12 and not len(values) % 3 and np.isfinite(values).all():
            points = values.reshape(-1, 3)
            yield Change("Write the faces of its convex hull", make)


def inlined_file(context: FixContext, node: Node) -> Iterator[Change]:
    """For a mesh that names a file, which is looked for from the bot's folder."""
    written, robot_file = PureWindowsPath(node.get("file")), context.path
    if node.tag != "mesh" or not written.name or not robot_file:
        return
    settings = {name: value for compiler in context.root.all("compiler") for name, value in compiler.attrib.items()}
    meshdir = settings.get("meshdir", settings.get("assetdir", ""))

    def make(edit: Edit) -> None:
        scale = numbers(context.value(node, "scale", "1 1 1")) or [1]
        function = "studio.bots.importing.mesh_shapes:inline_mesh"
        attributes, notes = run_isolated(function, robot_file, node.get("file"), meshdir, max(map(abs, scale)))
        for name, value in {"name": node.get("name") or written.stem, "file": None, "content_type": None}.items():
            edit.set(node, name, value)
        for name, value in attributes.items():
            edit.set(node, name, value)
        if notes:
            edit.insert_after(node, f"<!-- {comment_text(' '.join(notes))} -->")

    yield Change(f"Bring {written.name} in, as vertex and face", make)
