"""How much mass a robot has to spare for a new part or motor, and how much of its mass is ballast. Kilograms."""

import math

from engine.robot.node import Node
from engine.robot.volume import SIZES, primitive_volume
from engine.rules import BUILD, MATERIALS
from studio.bots.body.assembly import Assembly
from studio.bots.body.outcome import mass_and_stance

_GEAR_MARGIN = 0.8  # of the highest gear that keeps a body stable


def spare_mass(assembly: Assembly, *, refills_ballast: bool = False) -> float:
    """The mass left under the limit. Ballast that refills itself gives way, so it counts as spare."""
    mass, _ = mass_and_stance(assembly.source.text)
    return BUILD.max_mass - mass + (ballast_mass(assembly) if refills_ballast else 0)


def bearable_gear(wanted: float, inertia: float, spare_kg: float) -> int:
    """A new motor's gear, lowered to suit its body's least inertia and, if any is left, the mass to spare."""
    stable, affordable = _GEAR_MARGIN * BUILD.max_gear_per_inertia * inertia, spare_kg / BUILD.motor_mass_per_gear
    return max(1, math.floor(min(wanted, stable, affordable if affordable > 1 else math.inf)))


def ballast_geoms(assembly: Assembly) -> list[Node]:
    """The primitives with "ballast" in their names."""
    return [geom for geom in assembly.geoms if "ballast" in geom.get("name").lower() and assembly.kind(geom) in SIZES]


def ballast_mass(assembly: Assembly) -> float:
    return sum(_mass(assembly, geom) for geom in ballast_geoms(assembly))


def _mass(assembly: Assembly, geom: Node) -> float:
    material = MATERIALS.get(assembly.given(geom, "material"), MATERIALS[BUILD.default_material])
    return primitive_volume(assembly.kind(geom), assembly.size(geom).tolist()) * material.density
