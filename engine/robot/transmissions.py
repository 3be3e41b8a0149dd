"""What motors and tendons may act on, and which body each motor is mounted on."""

import math
from dataclasses import dataclass

from engine.robot.finding_list import FindingList, Refusal, did_you_mean
from engine.robot.node import Node, numbers, quoted
from engine.robot.parts import Parts, by_name

# The attributes of each legal transmission. The first one names what the motor is mounted on.
_FORMS = (("joint",), ("jointinparent",), ("tendon",), ("site", "refsite"), ("slidersite", "cranksite"))
_TARGETS = ("body", *(attribute for form in _FORMS for attribute in form))
_CHOICES = "a joint, a tendon, a site with a refsite, or a cranksite with a slidersite and a cranklength"


@dataclass(frozen=True)
class Drive:
    """A motor and the body it is mounted on. `gear` is a norm; `leverage` is a fixed tendon's Σ|coef|, or else 1."""

    motor: Node
    mount: Node
    gear: float
    leverage: float


def resolve_drives(parts: Parts, notes: FindingList) -> list[Drive]:
    """A Drive for each legal motor. Motors and tendons that act on anything illegal are reported and removed."""
    resolver = _Resolver(parts)
    leverages: dict[Node, float] = {}
    for tendon in parts.tendons:
        try:
            leverages[tendon] = resolver.leverage(tendon)
        except Refusal as refusal:
            notes.refuse(refusal)
    drives = []
    for motor in parts.motors:
        try:
            target = resolver.target(motor)
            if target in parts.body_of:
                drives.append(Drive(motor, parts.body_of[target], _gear(motor, parts), 1))
            elif target in leverages and parts.root:
                drives.append(Drive(motor, parts.root, _gear(motor, parts), leverages[target]))
        except Refusal as refusal:
            notes.refuse(refusal)
    parts.tendon.children = list(leverages)
    parts.actuator.children = [drive.motor for drive in drives]
    return drives


def _gear(motor: Node, parts: Parts) -> float:
    """The norm of a motor's gear. Also writes the gear onto the motor, as the competition does."""
    motor.attrib["gear"] = text = parts.defaults.get(motor, "gear", "1")
    gear = numbers(text)
    if not gear or not math.hypot(*gear) < 1e100:
        raise Refusal("number", motor, f"The gear of {motor} is {quoted(text)}. Give one to six finite numbers.")
    return math.hypot(*gear)


class _Resolver:
    def __init__(self, parts: Parts) -> None:
        self._parts = parts
        kinds = {"joint": parts.joints, "tendon": parts.tendons, "site": parts.sites, "geom": parts.geoms}
        self._named = {kind: by_name(nodes) for kind, nodes in kinds.items()}

    def leverage(self, tendon: Node) -> float:
        for step in tendon.children:
            for attribute in ("joint", "site", "geom", "sidesite"):
                if attribute in step.attrib:
                    self._find(step, attribute, tendon)
        if tendon.tag != "fixed":
            return 1
        total = sum(abs(coef) for step in tendon.children for coef in numbers(step.get("coef")) or [])
        if not total < 1e100:
            raise Refusal("number", tendon, f"A coef of {tendon} is not finite. Give each joint a finite coef.")
        return total

    def target(self, motor: Node) -> Node:
        """The joint, tendon or site that decides where the motor is mounted."""
        given = {attribute for attribute in _TARGETS if attribute in motor.attrib}
        form = next((form for form in _FORMS if given == set(form)), None)
        if form is None or ("cranksite" in form and not self._parts.defaults.get(motor, "cranklength")):
            has = " and ".join(sorted(given)) or "no target"
            raise Refusal("transmission", motor, f"{motor} has {has}. It needs exactly one of these: {_CHOICES}.")
        target, *_ = [self._find(motor, attribute, motor) for attribute in form]
        return target

    def _find(self, node: Node, attribute: str, user: Node) -> Node:
        name, kind = node.get(attribute), next(kind for kind in self._named if kind in attribute)
        found = self._named[kind].get(name)
        if found is None:
            advice = did_you_mean(name, self._named[kind]) or f" Name a {kind} that is part of the robot."
            raise Refusal("transmission", node, f"{user} uses {quoted(name)}, which is no {kind} of the robot.{advice}")
        if kind == "joint" and self._parts.joint_type(found) == "free":
            advice = "Drive a wheel, leg or other inner joint."
            raise Refusal("transmission", node, f"{user} acts on the root joint, pushing against nothing. {advice}")
        return found
