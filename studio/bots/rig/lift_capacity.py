"""The answer to "does this gear lift 800 kg?", by statics. The load must rise at every point of the joint's travel."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from engine.errors import InputError
from engine.rules import BUILD
from engine.util.arrays import Floats
from studio.bots.rig.lifters import Forces, Lifter, find_lifters

MAX_LOAD = 100_000  # kg
NO_LIFTERS = "It has no powered arm or slide to lift with."
REACHES = {"at the tip": 1.0, "halfway out": 0.5}


@dataclass(frozen=True)
class Load:
    """A mass on the part that a joint moves. `reach` is a key of REACHES."""

    joint: str
    mass_kg: float
    reach: str = "at the tip"


@dataclass(frozen=True)
class Lift:
    """The answer for one load. `distance_m` is from a hinge's axis to the load, and None for a slide.

    `gear` is the sum over the motors on the joint itself, and `gear_needed` the least that lifts the load, allowing
    for the motors' own mass. They are None where a tendon, a site or a force limit comes between gear and joint.
    `tipping_kg` is the load that tips the robot, or None if none does.
    """

    joint: str
    load_kg: float
    reach: str
    distance_m: float | None
    lifts: bool
    max_load_kg: float
    gear: float | None
    gear_needed: float | None
    tipping_kg: float | None

    @property
    def sentence(self) -> str:
        place = "" if self.distance_m is None else f" {self.reach}, {self.distance_m:.2f} m from the hinge"
        most = f"{math.floor(self.max_load_kg):,} kg"
        if self.lifts:
            answer = f"Yes: joint {self.joint!r} raises {self.load_kg:,g} kg{place}, and could raise {most}."
        elif self.max_load_kg:
            answer = f"No: joint {self.joint!r} raises at most {most}{place}."
        else:
            answer = f"No: joint {self.joint!r} cannot raise its own part all the way."
        if not self.lifts and self.gear_needed:
            answer += f" {self.load_kg:,g} kg needs a gear of {self.gear_needed:,.0f} in all, not {self.gear:,g}."
        joining = "But" if self.lifts else "And"
        if self.tipping_kg == 0:
            answer += f" {joining} the robot loses its balance even without a load."
        elif self.tipping_kg is not None and self.tipping_kg < self.load_kg:
            answer += f" {joining} more than {math.floor(self.tipping_kg):,} kg tips the robot."
        return answer


def lifting_joints(robot_xml: str) -> list[str]:
    """The names of the joints that can take a load, in a body's processed MJCF."""
    return list(find_lifters(robot_xml))


def measure_lift(robot_xml: str, load: Load) -> Lift:
    return _measure(_lifter(robot_xml, load), load)


def measure_lifts(robot_xml: str, mass_kg: float) -> list[Lift]:
    """The answer for each joint that can lift, with this mass at its tip."""
    require_load(mass_kg)
    return [_measure(lifter, Load(name, mass_kg)) for name, lifter in find_lifters(robot_xml).items()]


def load_place(robot_xml: str, load: Load) -> tuple[int, Floats]:
    """The body that carries a load, counted from the root as 0, and where the load is in that body's frame."""
    lifter = _lifter(robot_xml, load)
    return lifter.body - 1, lifter.load_point(REACHES[load.reach])


def require_load(mass_kg: float) -> None:
    if not 0 < mass_kg <= MAX_LOAD:
        raise InputError(f"Give a load of more than 0 and at most {MAX_LOAD:,} kg, not {mass_kg:g}.")


def _lifter(robot_xml: str, load: Load) -> Lifter:
    require_load(load.mass_kg)
    if not (lifter := find_lifters(robot_xml).get(load.joint)):
        raise InputError(f"The robot has no powered joint called {load.joint} that can lift.")
    return lifter


def _measure(lifter: Lifter, load: Load) -> Lift:
    reach, gravity = REACHES[load.reach], -float(lifter.model.opt.gravity[2])
    ground, support = lifter.footing()
    poses = list(lifter.sweep(reach, ground))
    most = max(0.0, min(((pose.motors - pose.resistance) / (gravity * pose.lever) for pose in poses), default=0.0))
    gear, distance = lifter.gear, lifter.distance
    return Lift(
        joint=load.joint,
        load_kg=load.mass_kg,
        reach=load.reach,
        distance_m=distance and distance * reach,
        lifts=most >= load.mass_kg,
        max_load_kg=most,
        gear=gear,
        gear_needed=_gear_needed(poses, gear, load.mass_kg, gravity) if gear else None,
        tipping_kg=_tipping_load(poses, support, float(lifter.model.body_subtreemass[1])),
    )


def _gear_needed(poses: Sequence[Forces], gear: float, mass_kg: float, gravity: float) -> float | None:
    """The least gear, rounded up, or None if none is enough. A higher one is also a heavier motor to lift."""
    needed = 1.0
    for pose in poses:
        gain = pose.motors / gear - BUILD.motor_mass_per_gear * gravity * pose.motor_lever  # for each unit of gear
        if gain <= 0:
            return None
        shortfall = mass_kg * gravity * pose.lever + pose.resistance - pose.motors
        needed = max(needed, gear + shortfall / gain)
    return float(math.ceil(needed))


def _tipping_load(poses: Sequence[Forces], support: Floats, robot_kg: float) -> float | None:
    """The least load that brings the common centre of mass over an edge of the support polygon."""
    edges = np.roll(support, -1, axis=0) - support

    def inside(point: Floats) -> Floats:
        """How far inside each edge a point lies, times the edge's length."""
        offsets = point[:2] - support
        return np.asarray(edges[:, 0] * offsets[:, 1] - edges[:, 1] * offsets[:, 0])

    loads = []
    for pose in poses:
        robot, load = inside(pose.centre), inside(pose.load)
        if (robot <= 0).any():
            return 0.0
        loads += (robot_kg * robot[load < 0] / -load[load < 0]).tolist()
    return min(loads, default=None)
