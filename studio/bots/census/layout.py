"""A body's moving parts and wheels, in a frame that does not depend on how its author turned it.

X runs along the way that the wheels roll, Y across, and Z up from the floor. The origin is under the middle of the
wheels, or of the body if it has none. Which end is +X has no meaning.
"""

import math
from dataclasses import dataclass, replace
from functools import cached_property

import mujoco
import numpy as np
from numpy.typing import NDArray

from engine.util.arrays import Floats
from studio.bots.census import rules
from studio.games.geometry.rest_pose import RestPose
from studio.games.geometry.surface import Surface, surface_of

_KINDS = {
    mujoco.mjtJoint.mjJNT_BALL.value: "ball",
    mujoco.mjtJoint.mjJNT_SLIDE.value: "slide",
    mujoco.mjtJoint.mjJNT_HINGE.value: "hinge",
}
_SEGMENTS = 12
_MAX_POINTS = 2000  # of one part
_DECIMALS = 6  # Rounding hides the float error of turning, which could tip a rule at its very limit.
_ENDLESS = 2 * math.tau  # A range of two turns or more is taken as no limit.
_MIN_EFFORT = 1e-6
_SINE = math.sin(rules.LEVEL)
# A box's corners, drawn in by this much towards its centre, have the solid box's inertia.
_CORNER_TO_MASS = 3**-0.5


@dataclass(frozen=True, eq=False)
class Part:
    """The bodies that one joint moves.

    `points` lie on its surface, and `mass_points` stand for its mass, with `masses` kilograms each. `travel` is the
    joint's range from the starting pose, or None without limits. `effort` is its `motors`' whole torque or force.
    """

    kind: str
    anchor: Floats
    axis: Floats
    travel: tuple[float, float] | None
    damping: float
    effort: float
    motors: frozenset[int]
    geoms: range
    points: Floats
    mass_points: Floats
    masses: Floats

    @property
    def powered(self) -> bool:
        return bool(self.motors)

    @property
    def level(self) -> bool:
        return bool(abs(self.axis[2]) < _SINE)

    def along(self, axis: int) -> bool:
        """Whether the joint's axis is near X, Y or Z."""
        return bool(abs(self.axis[axis]) > math.cos(rules.LEVEL))

    @cached_property
    def mass(self) -> float:
        return float(self.masses.sum())

    @cached_property
    def centre(self) -> Floats:
        """The centre of mass."""
        return np.asarray(self.masses @ self.mass_points / self.mass)

    def spokes(self, points: Floats) -> Floats:
        """The vectors to points from a hinge's axis, or from a ball joint's centre."""
        offsets = points - self.anchor
        return offsets if self.kind == "ball" else offsets - (offsets @ self.axis)[..., None] * self.axis

    @cached_property
    def radius(self) -> float:
        spokes = self.spokes(self.points)
        return math.sqrt(np.einsum("ij,ij->i", spokes, spokes).max())

    @cached_property
    def rim_bottom(self) -> float:
        """The least height that its rim passes as it turns."""
        upright = 1 if self.kind == "ball" else math.hypot(*self.axis[:2])
        return float(self.centre[2]) - self.radius * upright

    @cached_property
    def rotates(self) -> bool:
        """Whether it is balanced and turns without limit."""
        endless = self.kind != "slide" and self.travel is None
        return endless and math.hypot(*self.spokes(self.centre)) < rules.BALANCE * self.radius


@dataclass(frozen=True, eq=False)
class Layout:
    """A body's surface and mass, its wheels, and its other moving parts."""

    surface: Surface
    mass: float
    wheels: list[Part]
    others: list[Part]

    def geoms_outside(self, parts: list[Part]) -> NDArray[np.bool_]:
        """For each geom, whether it belongs to none of the parts."""
        outside = np.ones(self.surface.vertex_geoms[-1] + 1, bool)
        for part in parts:
            outside[part.geoms.start : part.geoms.stop] = False
        return outside


def layout_of(pose: RestPose) -> Layout:
    surface, rotation = surface_of(pose, _SEGMENTS), _rotation(pose)
    vertices = (surface.vertices @ rotation).round(_DECIMALS)
    parts = _parts(pose, replace(surface, vertices=vertices), rotation)
    wheels = _wheels(parts, vertices, pose.materials)
    places = np.array([wheel.centre for wheel in wheels]) if wheels else vertices
    origin = (places.min(axis=0) + places.max(axis=0)) / 2
    origin[2] = min((wheel.rim_bottom for wheel in wheels), default=vertices[:, 2].min())
    origin = origin.round(_DECIMALS)

    def centred(part: Part) -> Part:
        return replace(
            part, anchor=part.anchor - origin, points=part.points - origin, mass_points=part.mass_points - origin
        )

    on_wheels = {geom for wheel in wheels for geom in wheel.geoms}
    others = [part for part in parts if not (part.geoms[0] in on_wheels and part.geoms[-1] in on_wheels)]
    surface = replace(surface, vertices=vertices - origin)
    return Layout(surface, float(pose.masses.sum()), list(map(centred, wheels)), list(map(centred, others)))


def _rotation(pose: RestPose) -> Floats:
    """Columns for X, Y and Z. Y is the commonest direction of the axles, or else of any level hinges."""
    model, axes = pose.model, pose.data.xaxis
    hinges = (model.jnt_type == mujoco.mjtJoint.mjJNT_HINGE.value) & (np.abs(axes[:, 2]) < _SINE)
    axles = hinges & (model.jnt_limited == 0)
    if hinges.any():
        across = axes[axles if axles.any() else hinges, :2]
        across = across / np.linalg.norm(across, axis=1, keepdims=True)
        x, y = across[((across @ (across.T @ across)) * across).sum(axis=1).round(_DECIMALS).argmax()]
    else:  # Any direction will do that turns with the body.
        own = pose.data.geom_xmat[0].reshape(3, 3).T[[1, 0, 2]]
        x, y, _ = own[np.abs(own[:, 2]).round(_DECIMALS).argmin()]
    x, y = x / math.hypot(x, y), y / math.hypot(x, y)
    return np.array([[y, x, 0], [-x, y, 0], [0, 0, 1]])


def _parts(pose: RestPose, surface: Surface, rotation: Floats) -> list[Part]:
    model, vertices, owners = pose.model, surface.vertices, surface.vertex_geoms
    starts = np.searchsorted(owners, np.arange(model.ngeom + 1))
    counts = np.diff(starts)
    centres = (np.add.reduceat(vertices, starts[:-1]) / counts[:, None])[owners]
    mass_points = centres + _CORNER_TO_MASS * (vertices - centres)
    masses = (pose.masses.clip(min=1e-9) / counts)[owners]
    anchors, axes = (pose.data.xanchor @ rotation).round(_DECIMALS), (pose.data.xaxis @ rotation).round(_DECIMALS)
    travels = (model.jnt_range - model.qpos0[model.jnt_qposadr, None]).tolist()
    carried, efforts = _carried_geoms(model), _efforts(pose)
    parts = []
    for joint, (kind, body) in enumerate(zip(model.jnt_type.tolist(), model.jnt_bodyid.tolist(), strict=True)):
        if kind not in _KINDS or not (geoms := carried[body]):
            continue
        first, last = int(starts[geoms.start]), int(starts[geoms.stop])
        step = (last - first) // _MAX_POINTS + 1
        low, high = travels[joint]
        limited = model.jnt_limited[joint] and (_KINDS[kind] == "slide" or high - low < _ENDLESS)
        part = Part(
            kind=_KINDS[kind],
            anchor=anchors[joint],
            axis=axes[joint],
            travel=(low, high) if limited else None,
            damping=float(model.dof_damping[model.jnt_dofadr[joint]]),
            effort=sum(efforts[joint].values()),
            motors=frozenset(efforts[joint]),
            geoms=geoms,
            points=vertices[first:last:step],
            mass_points=mass_points[first:last:step],
            masses=masses[first:last:step] * step,
        )
        if part.kind == "ball" and part.travel:  # Its range is one angle, in any direction.
            part = replace(part, travel=(0, float(model.jnt_range[joint, 1])))
        parts.append(part)
    return parts


def _carried_geoms(model: mujoco.MjModel) -> list[range]:
    """For each body, the geoms of it and its descendants, which MuJoCo numbers in a row."""
    own, parents = model.body_geomnum.tolist(), model.body_parentid.tolist()
    counts = list(own)
    for body in range(model.nbody - 1, 0, -1):
        counts[parents[body]] += counts[body]
    firsts = np.cumsum([0, *own[:-1]]).tolist()
    return [range(first, first + count) for first, count in zip(firsts, counts, strict=True)]


def _efforts(pose: RestPose) -> list[dict[int, float]]:
    """For each joint, the torque or force that each motor puts on it at full command."""
    model, data = pose.model, pose.data
    efforts: list[dict[int, float]] = [{} for _ in range(model.njnt)]
    rows = zip(data.moment_rowadr.tolist(), data.moment_rownnz.tolist(), strict=True)
    for motor, (start, count) in enumerate(rows):
        joints = model.dof_jntid[data.moment_colind[start : start + count]].tolist()
        for joint, moment in zip(joints, data.actuator_moment[start : start + count].tolist(), strict=True):
            if abs(moment) > _MIN_EFFORT:
                efforts[joint][motor] = math.hypot(efforts[joint].get(motor, 0), moment)
    return efforts


def _wheels(parts: list[Part], vertices: Floats, materials: list[str]) -> list[Part]:
    """The parts that `rules.TRAITS` calls wheels. A wheel's own rollers are not wheels."""
    low, high = vertices.min(axis=0), vertices.max(axis=0)
    rolling = (part for part in parts if part.rotates and (part.kind == "ball" or part.level))
    # Spokes may stand astride the floor. What would dig in further cannot be rolled on.
    gaps = {part: gap for part in rolling if (gap := part.rim_bottom - low[2]) > -rules.BALANCE * part.radius}
    made_of = {part: set(materials[part.geoms.start : part.geoms.stop]) for part in gaps}
    tyres = [part for part in gaps if "rubber" in made_of[part] and gaps[part] <= rules.TYRE_CLEARANCE]
    found = {*tyres, *_lowest([*tyres, *(part for part in gaps if gaps[part] <= rules.WHEEL_CLEARANCE)], low[2])}
    powered = [part for part in gaps if part.powered and part.along(1) and gaps[part] < (high[2] - low[2]) / 2]
    paired = _in_pairs(powered, (low[1] + high[1]) / 2)
    if len(found) < 2 or not any(wheel.powered for wheel in found):  # Something hangs below the driven wheels.
        found.update(_lowest(paired, low[2]))
    raised = [part for part in paired if part not in found]
    found |= {part for part in raised for wheel in found if made_of[part] == made_of[wheel] and _follows(part, wheel)}
    wheels: list[Part] = []
    for part in gaps:
        if part in found and not (wheels and part.geoms.start < wheels[-1].geoms.stop):
            wheels.append(part)
    return wheels


def _lowest(parts: list[Part], floor: float) -> list[Part]:
    """The parts whose rims come about as low as any of them does, or down to the floor."""
    limit = max(min((part.rim_bottom for part in parts), default=floor), floor) + rules.WHEEL_UNEVENNESS
    return [part for part in parts if part.rim_bottom <= limit]


def _in_pairs(parts: list[Part], middle: float) -> list[Part]:
    """The parts that share their axis with another, on the other side of the body's `middle`."""
    centres = np.array([part.centre for part in parts]).reshape(-1, 3)
    sides, places = np.sign((centres[:, 1] - middle).round(2)), centres[:, ::2]
    return [
        part
        for part, side, place in zip(parts, sides, places, strict=True)
        if (np.abs(places[sides * side < 0] - place) <= rules.WHEEL_UNEVENNESS).all(axis=1).any()
    ]


def _follows(part: Part, wheel: Part) -> bool:
    """Whether a part runs in a wheel's track, and not much higher."""
    in_track = abs(part.centre[1] - wheel.centre[1]) <= rules.WHEEL_TRACK
    return bool(in_track and part.rim_bottom - wheel.rim_bottom <= rules.TYRE_CLEARANCE)
