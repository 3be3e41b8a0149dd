"""Building a mesh from a recipe, and verifying it on the robot. This compiles, so it belongs in a worker."""

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

import numpy as np

from engine.bot import Bot
from engine.errors import InputError
from engine.findings import Finding, errors
from engine.physics.ghost_surfaces import find_ghosts
from engine.robot.spans import rest_bounds, starting_pose
from engine.util.arrays import Floats
from engine.util.mjcf_compiler import shared_model
from studio.bots.editing.preview import Pose, Preview, body_report, preview
from studio.bots.meshes.insertion import MeshPart
from studio.bots.meshes.overlay import overlay
from studio.bots.meshes.profile import Profile
from studio.bots.meshes.profile_text import describe
from studio.bots.meshes.recipe import IMPORTED, MeshFile, Recipe, StoredShape
from studio.bots.meshes.replacement import find_mesh, put_mesh

if TYPE_CHECKING:
    from manifold3d import Manifold

_LIP = 0.008  # m between a part in front and the ground
_LIMITS = ("mass", "size")


@dataclass(frozen=True)
class MeshPreview:
    """A new part, and the robot with it. `ghost_m` is 0 without a ghost surface; `broken` are exceeded limits."""

    part: MeshPart
    size_m: tuple[float, ...]
    faces: int
    volume_m3: float
    mass_kg: float
    robot_mass_kg: float | None
    ghost_m: float
    blunted: bool
    broken: tuple[Finding, ...]
    pose: Pose
    scene: str  # the pose's model, with its collision surfaces if the part has a ghost
    notes: tuple[str, ...] = ()  # how it differs from its file


def preview_mesh(robot_text: str, recipe: Recipe) -> MeshPreview:
    """Builds and verifies a mesh. Raises ArenaError, naming the cause, unless it is legal."""
    from studio.bots.meshes.blunting import blunted

    solid = _solid(recipe)
    if recipe.target and isinstance(recipe.shape, MeshFile):
        # A file has no origin, so it takes the old shape's middle.
        assembly, geom, _ = find_mesh(robot_text, recipe.target.geom)
        old = assembly.outline(geom)
        solid = solid.translate((old.min(axis=0) + old.max(axis=0)) / 2)
    built = _build(robot_text, recipe, solid, was_blunted=False)
    if built.ghost_m and recipe.blunt and (blunt := blunted(solid)) is not solid:
        built = _build(robot_text, recipe, blunt, was_blunted=True)
    if isinstance(recipe.shape, MeshFile):
        from studio.bots.meshes.mesh_files import read_mesh

        built = replace(built, notes=read_mesh(recipe.shape).notes)
    if not built.ghost_m:
        return built
    return replace(built, scene=built.scene.removesuffix("</mujoco>") + overlay(built.pose).removeprefix("<mujoco>"))


def _solid(recipe: Recipe) -> "Manifold":
    if isinstance(recipe.shape, Profile):
        from studio.bots.meshes.solid import swept

        return swept(recipe.shape)
    if isinstance(recipe.shape, StoredShape):
        from studio.bots.meshes.solid import stored_solid

        solid = stored_solid(recipe.shape.vertices, recipe.shape.faces)
        return solid.scale(recipe.shape.size / np.ptp(recipe.shape.vertices, axis=0))
    from studio.bots.meshes.mesh_files import imported

    return imported(recipe.shape)


def _build(robot_text: str, recipe: Recipe, solid: "Manifold", *, was_blunted: bool) -> MeshPreview:
    from studio.bots.meshes.solid import bounds, mesh_attributes

    box, description = bounds(solid), _description(recipe.shape)
    pos = " ".join(f"{value:z.6g}" for value in _position(robot_text, box, recipe.place).round(4))
    part = MeshPart(recipe.name.strip() or Recipe.name, description, recipe.material, pos, **mesh_attributes(solid))
    text, name = put_mesh(robot_text, part, recipe.target)
    seen = preview(Bot(name, text, None))
    body, pose = seen.body, _legal_pose(seen, robot_text)
    assert body.masses and body.xml
    weighed = next(geom for geom in body.masses.geoms if geom.name == name)
    return MeshPreview(
        part=part,
        size_m=tuple((box[1] - box[0]).tolist()),
        faces=len(part.face.split()) // 3,
        volume_m3=weighed.volume_m3,
        mass_kg=weighed.mass_kg,
        robot_mass_kg=body.mass_kg,
        ghost_m=next((ghost.metres for ghost in find_ghosts(body.xml) if ghost.geom == name), 0.0),
        blunted=was_blunted,
        broken=tuple(finding for finding in body.findings if finding.rule in _LIMITS),
        pose=pose,
        scene=pose.model_xml,
    )


def _description(shape: Profile | MeshFile | StoredShape) -> str:
    if isinstance(shape, Profile):
        return describe(shape)
    return shape.description if isinstance(shape, StoredShape) else IMPORTED


def _legal_pose(seen: Preview, robot_text: str) -> Pose:
    known = {finding.message for finding in body_report(robot_text).findings}
    for finding in errors(seen.body.findings):
        if finding.rule not in _LIMITS and finding.message not in known:
            raise InputError(f"This shape cannot be used. {finding.message}")
    if not seen.pose:
        raise InputError("robot.xml cannot be built. Fix its errors first; they are listed under Problems.")
    return seen.pose


def _position(robot_text: str, box: Floats, place: str) -> Floats:
    body = body_report(robot_text)
    if place == "At the origin" or not (body.xml and body.extents_m):
        return np.zeros(3)
    model = shared_model(body.xml)
    robot = rest_bounds(model, starting_pose(model))[0]
    position = (robot.low + robot.high) / 2 - box.mean(axis=0)
    if place == "On top":
        position[2] = robot.high[2] - box[0, 2]
    else:
        position[[0, 2]] = robot.high[0] - box[0, 0], robot.low[2] + _LIP - box[0, 2]
    return np.asarray(position)
