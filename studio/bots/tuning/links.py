"""Numbers that must move together: those of mirrored parts, and the controller's copies of the body's."""

import math
import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from engine.bot import CONTROLLER_FILE
from engine.robot.node import Node
from studio.bots.body.symmetry import other_side, twin_of
from studio.bots.tuning.literals import Number
from studio.bots.tuning.marks import BotText

# The components that a left-to-right mirror negates, which cannot be seen from a value of 0.
_NEGATED = ("pos[1]", "fromto[1]", "fromto[4]", "zaxis[1]", "euler[0]", "euler[2]", "quat[1]", "quat[3]")
# What a controller's name or comment says when its number is a copy of this attribute.
_COPY_WORDS = {
    "gear": re.compile(r"gear|torque", re.IGNORECASE),
    "damping": re.compile(r"damp", re.IGNORECASE),
    "size": re.compile(r"(wheel|tyre|tire)[_ ]?r(ad(ius)?)?(\b|_)", re.IGNORECASE),
}
_GEAR_OVER_DAMPING = re.compile(r"gear\s*/\s*damping", re.IGNORECASE)


class Ratio(NamedTuple):
    """A controller's number that is a gear divided by a damping, as a wheel's top speed is."""

    number: Number
    gear: Number
    damping: Number


class Links:
    """Finds the numbers in a bot's text that must change together."""

    def __init__(self, text: BotText) -> None:
        self._text = text

    def group(self, number: Number) -> dict[Number, int]:
        """The number and all that move with it, each with the sign of its value against the number's."""
        signs, pending = {number: 1}, [number]
        while pending:
            current = pending.pop()
            for other in (*self._mirror_images(current), *self._copies.get(current, ())):
                if other not in signs:
                    opposite = other.value * current.value < 0 or (not other.value and other.name in _NEGATED)
                    signs[other] = -signs[current] if opposite else signs[current]
                    pending.append(other)
        return signs

    @cached_property
    def ratios(self) -> list[Ratio]:
        text, found = self._text, {}
        lines = [line for line, comment in text.comments.items() if _GEAR_OVER_DAMPING.search(comment)]
        if not (lines and text.assembly):
            return []
        for motor in reversed(text.assembly.motors):
            dampings = [number for joint in text.assembly.joints_of(motor) for number in text.given(joint, "damping")]
            if (gears := text.given(motor, "gear")) and dampings and dampings[0].value:
                speed = abs(gears[0].value) / dampings[0].value
                for number in (number for line in lines for number in text.numbers_by_line.get(line, ())):
                    if math.isclose(number.value, speed, rel_tol=0.005):
                        found[number, gears[0], dampings[0]] = Ratio(number, gears[0], dampings[0])
        return list(found.values())

    @cached_property
    def _copies(self) -> dict[Number, list[Number]]:
        """Both ways between each copy and its originals. Gears or dampings that share one ratio count as copies."""
        text, linked = self._text, defaultdict(list)
        originals = defaultdict(list)
        for attribute, original in self._originals():
            originals[abs(original.value)].append((attribute, original))
        for number in text.numbers or ():
            for attribute, original in originals.get(abs(number.value), ()):
                if number.value and self._is_called(number, attribute):
                    linked[number].append(original)
                    linked[original].append(number)
        for one in self.ratios:
            for other in self.ratios:
                if one.number == other.number and abs(one.gear.value) == abs(other.gear.value):
                    linked[one.gear].append(other.gear)
                    linked[one.damping].append(other.damping)
        return dict(linked)

    def _is_called(self, number: Number, attribute: str) -> bool:
        """Whether the controller's words for a number say that it is a copy."""
        text, words = self._text, _COPY_WORDS[attribute]
        on_line = text.numbers_by_line[number.line]
        if number.name and (words.search(number.name) or len(on_line) > 1):
            return bool(words.search(number.name))
        # In `command = clamp(torque / GEAR, -1, 1)` the words are about other numbers.
        remark = re.sub(r"(?i)\btune\b.*", "", text.comments.get(number.line, ""))
        constant = re.match(r"\w+\s*=", text.lines[number.line - 1])
        return bool(words.search(remark) or (constant and words.search(constant[0])))

    def _originals(self) -> Iterator[tuple[str, Number]]:
        """The gears, and the damping and tyre radius of each joint that a motor drives."""
        text, assembly = self._text, self._text.assembly
        for motor in assembly.motors if assembly else ():
            assert assembly
            yield from (("gear", number) for number in text.given(motor, "gear"))
            for joint in assembly.joints_of(motor):
                yield from (("damping", number) for number in text.given(joint, "damping"))
                for geom in assembly.parents[joint].all("geom"):
                    if assembly.kind(geom) in ("cylinder", "sphere"):
                        yield from (("size", number) for number in text.given(geom, "size")[:1])

    def _mirror_images(self, number: Number) -> Iterator[Number]:
        if number.file == CONTROLLER_FILE:
            return
        text = self._text
        for twin in self._twins.get(text.owners[number], ()):
            for other in text.attributes(twin).get(number.name.partition("[")[0], ()):
                if other.name == number.name and math.isclose(abs(other.value), abs(number.value)):
                    yield other

    @cached_property
    def _twins(self) -> dict[Node, list[Node]]:
        """Each element's mirror images: the one named for the other side, or else a part in the mirrored place."""
        assembly = self._text.assembly
        assert assembly
        named = {(node.tag, node.get("name")): node for node in assembly.source.elements if node.get("name")}
        twins: dict[Node, list[Node]] = defaultdict(list)
        for (tag, name), node in named.items():
            twin = named.get((tag, other_side(name)), node)
            if twin is not node or (twin := named.get((tag, f"{name}_mirrored"), node)) is not node:
                twins[node].append(twin)
                twins[twin].append(node)
        for part in assembly.parts:
            if part not in twins and (placed := twin_of(assembly, part)):
                twins[part] = [placed]
        return dict(twins)
