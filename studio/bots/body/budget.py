"""The texts of the Budget tab: a robot's mass, size and balance against the limits."""

import math
from dataclasses import dataclass

from engine.robot.mass import MassBreakdown
from engine.robot.size import Extents
from engine.rules import BUILD
from studio.bots.body.references import Name
from studio.bots.editing.preview import Preview
from studio.bots.editing.stance import Stance
from studio.util.formatting import listed

FACTS = ("Mass", "Centre", "Balance", "Stands on", "Clearance", "Swept size")
Fact = tuple[str, bool]  # its text, and whether all is well
_MAX_FEET_NAMED = 3


@dataclass(frozen=True)
class PartMass:
    """The mass of one part. `material` is a geom's, or "motor"."""

    name: Name
    material: str
    mass_kg: float


def heaviest_first(masses: MassBreakdown) -> list[PartMass]:
    parts = [PartMass(("geom", geom.name), geom.material, geom.mass_kg) for geom in masses.geoms]
    parts += [PartMass(("actuator", motor.name), "motor", motor.mass_kg) for motor in masses.motors]
    return sorted(parts, key=lambda part: -part.mass_kg)


def facts(preview: Preview) -> dict[str, Fact]:
    """The facts by title. What cannot be measured on a broken body is left out."""
    body, found = preview.body, {}
    if body.mass_kg is not None:
        found["Mass"] = _mass(body.mass_kg)
    if body.swept_extents_m:
        found["Swept size"] = _size(body.swept_extents_m)
    return found | (_stance(preview.stance) if preview.stance else {})


def _mass(total: float) -> Fact:
    spare = BUILD.max_mass - total
    if spare < -BUILD.mass_tolerance:
        return f"{total:.3f} kg, {-spare:.4g} over the limit", False
    if total < BUILD.min_mass - BUILD.mass_tolerance:
        return f"{total:.3f} kg, under the least of {BUILD.min_mass:g}", False
    return f"{total:.3f} kg, {spare:.3f} to spare", True


def _size(spans: Extents) -> Fact:
    text = " × ".join(f"{span:.2f}" if math.isfinite(span) else "∞" for span in spans) + " m"
    limits = zip(("long", "wide", "tall"), spans, BUILD.max_spans, strict=True)
    over = [word for word, span, limit in limits if span > limit + BUILD.span_tolerance]
    return (f"{text}: too {' and '.join(over)}", False) if over else (f"{text}, fits", True)


def _stance(stance: Stance) -> dict[str, Fact]:
    x, y, z = (round(1000 * value) for value in stance.centre - (0, 0, stance.floor))
    margin = f"{1000 * abs(stance.margin):.0f} mm"
    balance = f"{margin} inside its support" if stance.balanced else f"{margin} outside its support: it tips"
    clearance = "Every part touches the ground"
    if stance.clearance is not None:
        clearance = f"{1000 * stance.clearance:.1f} mm under {stance.lowest}"
    return {
        "Centre": (f"{z} mm high, at x {x}, y {y}", True),
        "Balance": (balance, stance.balanced),
        "Stands on": (listed(stance.feet, _MAX_FEET_NAMED), True),
        "Clearance": (clearance, True),
    }
