"""Ready-made parts. Each yields candidates, best first, for the verifier to try. Metres, in the root's frame."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from itertools import product

import numpy as np

from engine.robot.node import Node
from engine.robot.volume import SIZES, primitive_volume
from engine.rules import BUILD, MATERIALS
from studio.bots.body.assembly import Assembly
from studio.bots.body.outcome import Outcome, best_of
from studio.bots.body.placement import HostRobot, Value
from studio.bots.body.references import name_of
from studio.bots.body.selection import carrier_of
from studio.bots.body.spare_mass import bearable_gear
from studio.bots.body.symmetry import on_both_sides

_GAP = 0.01
_LIP = 0.008  # how far a wedge or a fork stays off the ground
_PLATE, _BLADE = 0.005, 0.008  # half the thickness of a wedge and of a lifter
_TOP_SPEED = 3.0  # m/s, of a wheel that has none to copy
_SIDES = {"left": 1, "right": -1}


@dataclass(frozen=True)
class _Wheel:
    """A wheel that the robot drives on. `gear` is positive if a positive command rolls it forward."""

    motor: str
    x: float
    y: float
    radius: float
    gear: float
    damping: float


def add_part(assembly: Assembly, kind: str, beside: Node | None = None, *, refills_ballast: bool = False) -> Outcome:
    """Adds a part where `beside` is, or else to the root. `kind` is a key of READY_PARTS."""
    host = HostRobot(assembly, beside, refills_ballast=refills_ballast)
    return best_of(assembly.source.text, READY_PARTS[kind](host))


def add_at_selection(
    assembly: Assembly, *nodes: Node, kind: str, symmetric: bool = False, refills_ballast: bool = False
) -> Outcome:
    """Adds a part where the last of `nodes` is and, with `symmetric`, where its twin is.

    A plain shape goes on top of the selected part. The others are fitted to its body, unless that is a wheel.
    """
    beside = nodes[-1] if nodes else None
    if kind not in PLAIN_PARTS:
        beside = carrier_of(assembly, beside)
    if beside and symmetric and kind != "driven wheel pair":
        command = partial(add_at_selection, kind=kind, refills_ballast=refills_ballast)
        return on_both_sides(assembly, beside, command=command)
    return add_part(assembly, kind, beside, refills_ballast=refills_ballast)


def _wheel_pairs(host: HostRobot) -> Iterator[Outcome]:
    wheels, (back, front) = _driven_wheels(host), host.hull[:, 0]
    radius = wheels[0].radius if wheels else round(min(max((front - back) / 6, 0.08), 0.2), 2)
    for scale in (1, 0.6, 0.35):
        spots = np.linspace(back + scale * radius / 2, front - scale * radius / 2, 9).round(2)
        room = [min((abs(x - wheel.x) for wheel in wheels), default=-abs(x - host.stance.centre[0])) for x in spots]
        for x in spots[np.argsort(room)[::-1][:3]]:
            yield _wheel_pair(host, wheels, x, round(scale * radius, 3))


def _wheel_pair(host: HostRobot, wheels: list[_Wheel], x: float, radius: float) -> Outcome:
    half_width, beside = round(radius / 3.5, 3), (x - radius - _GAP, x + radius + _GAP)
    volume = primitive_volume("cylinder", [radius, half_width])
    material = host.material(2 * volume + 4 / MATERIALS["rubber"].density, "rubber")
    mass, height = volume * MATERIALS[material].density, (host.stance.floor, host.stance.floor + 2 * radius)
    inertia = mass * (3 * radius**2 + 4 * half_width**2) / 12
    y = max(host.reach(1, 1, beside, None, height), -host.reach(1, -1, beside, None, height)) + _GAP + half_width
    bodies, motors, like_motors = [], [], dict[str, str]()
    for side, sign in _SIDES.items():
        model = next((wheel for wheel in wheels if wheel.y * sign > 0), None)
        wanted = model.gear if model else 200
        gear = bearable_gear(abs(wanted), inertia, host.spare_kg / 2 - mass)
        speed = abs(model.gear) / model.damping * model.radius if model and model.damping else _TOP_SPEED
        damping, axis = round(min(gear * radius / speed, BUILD.max_damping), 2), (0, math.copysign(1, wanted), 0)
        about = "Gear ÷ damping is the top speed in rad/s"
        axle = host.tag("joint", f"axle_{side}", about, type="hinge", axis=axis, damping=(damping,))
        about, size = f"{side.title()} tyre", (radius, half_width)
        tyre = host.tag("geom", f"tyre_{side}", about, type="cylinder", size=size, zaxis=(0, 1, 0), material=material)
        bodies.append(host.body(f"wheel_{side}", f"{side.title()} wheel", (x, sign * y, sum(height) / 2), axle, tyre))
        about = f"Drives the {side} wheel"
        motors.append(host.tag("motor", f"drive_{side}", about, joint=host.name(f"axle_{side}"), gear=(gear,)))
        if model:
            like_motors[host.name(f"drive_{side}")] = model.motor
    return replace(
        host.outcome("a pair of driven wheels", ("body", "wheel_left"), bodies, *motors), like_motors=like_motors
    )


def _driven_wheels(host: HostRobot) -> list[_Wheel]:
    assembly, wheels = host.assembly, []
    for motor in assembly.motors:
        joints = assembly.joints_of(motor)
        for joint in joints:
            (x, y, z), axis = assembly.placed(joint)[:3, 3], assembly.placed(joint)[:3, 2]
            stands = any(geom.get("name") in host.stance.feet for geom in assembly.geoms_of(joint))
            if stands and assembly.kind(joint) == "hinge" and abs(axis[1]) > 0.9 and not assembly.given(joint, "range"):
                gear = assembly.numbers(motor, "gear", 1)[0] * np.sign(axis[1]) * _coefficient(assembly, motor, joint)
                damping = assembly.numbers(joint, "damping", 0)[0]
                wheels.append(_Wheel(name_of(motor)[1], x, y, round(z - host.stance.floor, 3), gear, damping))
    return [wheel for wheel in wheels if wheel.gear and wheel.radius > 0]


def _coefficient(assembly: Assembly, motor: Node, joint: Node) -> float:
    """The factor by which a fixed tendon multiplies a motor's gear at this joint, or else 1."""
    links = [link for each in assembly.tendons if each.get("name") == motor.get("tendon") for link in each.children]
    return next((assembly.numbers(link, "coef", 1)[0] for link in links if link.get("joint") == joint.get("name")), 1.0)


def _wedges(host: HostRobot) -> Iterator[Outcome]:
    half_width = round(min(host.half_width, 1.0), 2)
    across = host.centre_line - half_width, host.centre_line + half_width
    # A robot that already fills the size box gets a wedge that ends where the robot does.
    for tucked, way, length in product((False, True), (1, -1), (0.3, 0.18, 0.08)):
        low = host.stance.floor + _LIP + _PLATE
        rise = min(max(host.hull[1, 2] - low, 0.05), length / 2)
        start = host.reach(0, way, None, across, (low - _LIP, low + rise))
        if tucked:
            start -= way * (length + _GAP)
        size = (round(math.hypot(length, rise) / 2, 3), half_width, _PLATE)
        pos = (start + way * length / 2, host.centre_line, round(low + rise / 2, 4))
        euler = (0, round(way * math.atan2(rise, length), 3), 0)
        material, about = host.material(primitive_volume("box", list(size))), "Slides under the opponent"
        plate = host.tag("geom", "wedge", about, type="box", size=size, pos=pos, euler=euler, material=material)
        yield host.outcome(f"a wedge at the {'front' if way > 0 else 'back'}", ("geom", "wedge"), [plate])


def _lifters(host: HostRobot) -> Iterator[Outcome]:
    half_width = round(min(max(0.8 * host.half_width, 0.08), 0.22), 2)
    y, low = host.centre_line, host.stance.floor + _LIP + _BLADE
    across = y - half_width - _GAP, y + half_width + _GAP
    for way, length, on_hull in product((1, -1), (0.45, 0.25), (True, False)):
        drop = round(min(max(host.hull[1, 2] - low, 0.05), length / 2), 3)
        nose, edge = way * host.reach(0, way, None, across), (way * host.hull[:, 0]).max()
        hinge = (way * round(max(edge, nose + 0.1 - length) if on_hull else nose + 0.04, 3), y, low + drop)
        yield _lifter(host, hinge, way, (length, half_width, drop), f"at the {'front' if way > 0 else 'back'}")
    length = round(min(np.ptp(host.hull[:, 0]) / 2, 0.5), 2)
    hinge = (round(host.hull[:, 0].mean(), 2), y, host.reach(2, 1, None, across) + 0.04)
    yield _lifter(host, hinge, 1, (length, half_width, 0), "on top")


def _lifter(host: HostRobot, hinge: tuple[float, ...], way: int, blade: tuple[float, ...], where: str) -> Outcome:
    length, half_width, drop = blade
    size = (round(math.hypot(length, drop) / 2, 3), half_width, _BLADE)
    volume = primitive_volume("box", list(size))
    material = host.material(2 * volume, "titanium")
    mass = volume * MATERIALS[material].density
    gear = bearable_gear(1500, mass * min(size[:2]) ** 2 / 3, host.spare_kg - mass)
    travel: dict[str, Value] = {"axis": (0, -way, 0), "range": (0, 1), "damping": (round(gear / 5, 1),)}
    joint = host.tag("joint", "lifter_hinge", "Rests at 0 and lifts to 1 rad", type="hinge", **travel)
    pos, euler = (way * length / 2, 0, -drop / 2), (0, round(way * math.atan2(drop, length), 3), 0)
    about = "Lifts the opponent"
    geom = host.tag("geom", "lifter_blade", about, type="box", size=size, pos=pos, euler=euler, material=material)
    motor = host.tag("motor", "lift", "Positive raises the lifter", joint=host.name("lifter_hinge"), gear=(gear,))
    body = host.body("lifter", "A hinged blade", hinge, joint, geom)
    return host.outcome(f"a lifter {where}", ("body", "lifter"), [body], motor)


def ballasts(host: HostRobot, mass: float | None = None) -> Iterator[Outcome]:
    """Yields ballast on top of the parent body, or else inside it. On the root it is over the middle of the wheels."""
    mass = mass or (min(50, host.spare_kg / 2) if host.spare_kg > 0.01 else 1)
    material = "steel" if mass < 100 else "tungsten"
    side = (mass / MATERIALS[material].density * 3 / 8) ** (1 / 3)
    half, support = round(side, 3), host.stance.support if host.parent is host.assembly.root else host.hull
    x, y, _ = ((support.min(axis=0) + support.max(axis=0)) / 2).round(2)
    size = (half, half, round(side / 3, 4))
    for base in (host.reach(2, 1, (x - half, x + half), (y - half, y + half)), host.hull[0, 2]):
        shape: dict[str, Value] = {"type": "box", "size": size, "pos": (x, y, base + size[2]), "material": material}
        yield host.outcome("ballast", ("geom", "ballast"), [host.tag("geom", "ballast", "Weight for grip", **shape)])


def _primitives(kind: str, host: HostRobot, *, in_body: bool = False) -> Iterator[Outcome]:
    x, y, _ = host.hull.mean(axis=0).round(2)
    for half in (0.08, 0.03, 0.01):
        size = (half * 1.5, half, half) if kind == "ellipsoid" else (half,) * len(SIZES[kind])
        base = host.reach(2, 1, (x - size[0], x + size[0]), (y - half, y + half))
        pos = (x, y, base + half * (2 if kind == "capsule" else 1))
        material = host.material(primitive_volume(kind, list(size)))
        shape: dict[str, Value] = {"type": kind, "size": size}
        if in_body:
            geom = host.tag("geom", "link_box", "Plain box", **shape, material=material)
            body = host.body("link", "Welded until it has a joint", pos, geom)
            yield host.outcome(f"the body '{host.name('link')}'", ("body", "link"), [body])
        else:
            geom = host.tag("geom", kind, f"Plain {kind}", **shape, pos=pos, material=material)
            yield host.outcome(f"the {kind} '{host.name(kind)}'", ("geom", kind), [geom])


PLAIN_PARTS: dict[str, Callable[[HostRobot], Iterator[Outcome]]] = {
    "body": partial(_primitives, "box", in_body=True),
    **{kind: partial(_primitives, kind) for kind in SIZES},
}
READY_PARTS: dict[str, Callable[[HostRobot], Iterator[Outcome]]] = {
    "driven wheel pair": _wheel_pairs,
    "wedge": _wedges,
    "lifter": _lifters,
    "ballast": ballasts,
    **PLAIN_PARTS,
}
