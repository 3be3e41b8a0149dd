"""Bringing a robot to the mass limit by resizing its ballast."""

from collections.abc import Iterator

import numpy as np

from engine.errors import InputError
from engine.robot.node import Node
from engine.robot.volume import SIZES, primitive_volume
from engine.rules import BUILD, MATERIALS
from studio.bots.body.assembly import Assembly
from studio.bots.body.frames import frame
from studio.bots.body.outcome import Outcome, best_of
from studio.bots.body.placement import HostRobot
from studio.bots.body.ready_parts import ballasts
from studio.bots.body.references import name_of
from studio.bots.body.source import Edit
from studio.bots.body.transforms import place, resize

_MARGIN_KG = 0.001  # Covers the rounding of sizes here, and of each geom's mass by the rules.
_DECIMALS = 8


def fill_ballast(assembly: Assembly) -> Outcome:
    """Resizes every primitive with "ballast" in its name, or adds one. All change alike, to keep the balance."""
    host = HostRobot(assembly)
    if _ballast(assembly):
        return best_of(assembly.source.text, _resized(host))
    if host.spare_kg < 0:
        raise InputError("The robot is over the limit and has no ballast to trim. Put 'ballast' in a geom's name.")
    if host.spare_kg < 10 * _MARGIN_KG:
        raise InputError(f"The robot already weighs {BUILD.max_mass:g} kg.")
    added = (HostRobot(Assembly(outcome.text)) for outcome in ballasts(host, host.spare_kg))
    return best_of(assembly.source.text, (next(_resized(host)) for host in added))


def _ballast(assembly: Assembly) -> list[Node]:
    return [geom for geom in assembly.geoms if "ballast" in geom.get("name").lower() and assembly.kind(geom) in SIZES]


def _resized(host: HostRobot) -> Iterator[Outcome]:
    """Yields ways to resize: level boxes in height alone while they stay squat, then anything in all directions."""
    assembly, geoms = host.assembly, _ballast(host.assembly)
    mass = sum(_mass(assembly, geom) for geom in geoms)
    wanted = mass + host.spare_kg - _MARGIN_KG - 0.0001 * len(geoms)
    if wanted <= _MARGIN_KG:
        excess = f"{-wanted:.3f} kg over {BUILD.max_mass:g} kg"
        raise InputError(f"Even without ballast the robot is {excess}. Use smaller or lighter parts.")
    ratio = wanted / mass
    level = all(assembly.kind(geom) == "box" and assembly.placed(geom)[2, 2] > 0.999 for geom in geoms)
    if level and all(ratio * assembly.size(geom)[2] <= assembly.size(geom)[:2].max() for geom in geoms):
        yield _scaled(assembly, geoms, (1, 1, ratio))
    yield _scaled(assembly, geoms, (ratio ** (1 / 3),) * 3)


def _scaled(assembly: Assembly, geoms: list[Node], factors: tuple[float, ...]) -> Outcome:
    """Scales geoms. Each one's underside stays where it is, so that the ground clearance does too."""
    edit = Edit(assembly.source)
    for geom in geoms:
        size = assembly.size(geom)
        size = np.floor(size * factors[: len(size)] * 10**_DECIMALS) / 10**_DECIMALS
        resize(assembly, edit, geom, size, _DECIMALS)
        if assembly.ends(geom) is None:
            lift = np.ptp(assembly.bounds(geom)[:, 2]) / 2 * (factors[2] - 1)
            parent = assembly.placed(assembly.parents[geom])
            place(assembly, edit, geom, np.linalg.inv(parent) @ frame((0, 0, lift)) @ assembly.placed(geom))
    return Outcome(edit.text(), f"The ballast now brings the robot to {BUILD.max_mass:g} kg.", name_of(geoms[0]))


def _mass(assembly: Assembly, geom: Node) -> float:
    material = MATERIALS.get(assembly.given(geom, "material"), MATERIALS[BUILD.default_material])
    return primitive_volume(assembly.kind(geom), assembly.size(geom).tolist()) * material.density
