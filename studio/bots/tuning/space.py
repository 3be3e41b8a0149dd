"""The space that is searched: a bot's parameters, and the bot that any values for them make."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache

from engine.bot import CONTROLLER_FILE, ROBOT_FILE, Bot
from engine.errors import InputError
from engine.findings import Finding, errors
from studio.bots.body.assembly import Assembly
from studio.bots.body.ballast import fill_ballast
from studio.bots.body.source import Edit
from studio.bots.body.spare_mass import ballast_geoms
from studio.bots.body.transforms import forget_masses
from studio.bots.editing.preview import body_report
from studio.bots.tuning.links import Links, Ratio
from studio.bots.tuning.literals import Number, with_values
from studio.bots.tuning.marks import RULE, BotText, Mark, names_on_line, read_marks
from studio.bots.tuning.plan import Effect

MAX_PARAMETERS = 60
_STEPS = 100  # A range has at least so many values, and at most ten times as many.

Values = tuple[float, ...]  # one for each parameter


class BadMarks(InputError):
    def __init__(self, name: str, findings: Sequence[Finding]) -> None:
        super().__init__(name, findings)
        self.name, self.findings = name, findings

    def __str__(self) -> str:
        return "\n".join([f"{self.name} cannot be tuned:", *(f"  {finding}" for finding in self.findings)])


class Illegal(InputError):
    """A candidate breaks a build rule."""


@dataclass(frozen=True)
class Parameter:
    """A marked number, and the `followers` that take its value too, each with a sign."""

    name: str
    number: Number
    low: float
    high: float
    whole: bool
    followers: tuple[tuple[Number, int], ...] = ()

    def value_at(self, place: float) -> float:
        """The value at a place from 0 to 1 in the range, rounded so that it reads well."""
        if self.whole:  # Each whole number has an equal share of the range.
            return min(self.low + math.floor(place * (self.high - self.low + 1)), self.high)
        decimals = -math.floor(math.log10((self.high - self.low) / _STEPS))
        return min(max(round(self.low + place * (self.high - self.low), decimals), self.low), self.high)

    def place_of(self, value: float) -> float:
        padding = 0.5 if self.whole else 0
        return min(max((value - self.low + padding) / (self.high - self.low + 2 * padding), 0), 1)


@dataclass(frozen=True)
class Space:
    """A bot and its parameters. A *point* has each one's place in its range, from 0 to 1, and *values* its number."""

    bot: Bot
    parameters: tuple[Parameter, ...]
    ratios: tuple[Ratio, ...] = ()
    refills: bool = False  # whether the ballast makes up for a change of mass

    @property
    def start(self) -> Values:
        """The values as written, or the nearest that are in range."""
        return tuple(min(max(each.number.value, each.low), each.high) for each in self.parameters)

    @property
    def changes_body(self) -> bool:
        return any(number.file == ROBOT_FILE for number in self._numbers(self.start))

    def unknown_effects(self) -> tuple[Effect, ...]:
        """Each parameter as it is shown before any game."""
        effects = []
        for each in self.parameters:
            file, line, value = each.number.file, each.number.line, each.number.value
            followers = tuple(f"{number.file}:{number.line}" for number, _ in each.followers)
            effects.append(Effect(each.name, file, line, followers, each.low, each.high, old=value, new=value))
        return tuple(effects)

    def values_at(self, point: Sequence[float]) -> Values:
        return tuple(float(each.value_at(place)) for each, place in zip(self.parameters, point, strict=True))

    def point_of(self, values: Values) -> tuple[float, ...]:
        return tuple(each.place_of(value) for each, value in zip(self.parameters, values, strict=True))

    def bot_with(self, values: Values) -> Bot:
        """The bot with these values and its ballast refilled. Raises Illegal if it would break a build rule."""
        numbers = self._numbers(values)
        xml, controller = (
            with_values(text, {number: value for number, value in numbers.items() if number.file == file})
            for file, text in ((ROBOT_FILE, self.bot.xml), (CONTROLLER_FILE, self.bot.controller or ""))
        )
        if xml != self.bot.xml:
            xml = _legal_body(xml, self.bot.xml, refills=self.refills)
        return replace(self.bot, xml=xml, controller=controller)

    def _numbers(self, values: Values) -> dict[Number, float]:
        numbers = {}
        for parameter, value in zip(self.parameters, values, strict=True):
            numbers[parameter.number] = value
            numbers |= {follower: sign * value for follower, sign in parameter.followers}
        for number, gear, damping in self.ratios:
            new_gear, new_damping = numbers.get(gear, gear.value), numbers.get(damping, damping.value)
            if number not in numbers and new_damping and (new_gear, new_damping) != (gear.value, damping.value):
                numbers[replace(number, whole=False)] = float(f"{abs(new_gear) / new_damping:.4g}")
        return numbers


@lru_cache(maxsize=64)
def _legal_body(xml: str, original: str, *, refills: bool) -> str:
    if "mass" in xml:
        assembly = Assembly(xml)
        forget_masses(assembly, edit := Edit(assembly.source))
        xml = edit.text()
    if refills and body_report(xml).mass_kg != body_report(original).mass_kg:
        try:
            xml = fill_ballast(Assembly(xml)).text
        except InputError as error:
            raise Illegal(str(next(iter(errors(body_report(xml).findings)), error))) from error
    if faults := errors(body_report(xml).findings):
        raise Illegal(str(faults[0]))
    return xml


def read_space(bot: Bot) -> tuple[Space, list[Finding]]:
    """The space that a bot's sound marks make, and an error for each of the others."""
    text = BotText(bot)
    marks, findings = read_marks(text)
    links = Links(text)
    parameters: list[Parameter] = []
    leaders: dict[Number, tuple[Mark, int]] = {}
    apart = {mark.number for mark in marks if mark.alone}
    for mark in marks:
        if mark.number in leaders:
            findings += _conflict(mark, *leaders[mark.number])
        elif len(parameters) == MAX_PARAMETERS:
            message = f"At most {MAX_PARAMETERS} numbers can be tuned at once, and about ten work best. Remove some."
            findings.append(Finding(RULE, "error", mark.number.file, mark.line, message))
            break
        else:
            group = {} if mark.alone else links.group(mark.number)
            followers = {each: sign for each, sign in group.items() if each != mark.number and each not in apart}
            leaders |= {each: (mark, sign) for each, sign in followers.items()}
            parameters.append(_parameter(text, mark, followers))
    moved = {mark.number for mark in marks if not mark.alone} | set(leaders)
    ratios = [each for each in links.ratios if {each.gear, each.damping} & moved] if moved else []
    numbers = [*leaders, *(mark.number for mark in marks)]
    return Space(bot, tuple(parameters), tuple(ratios), _refills(text, numbers)), findings


def _parameter(text: BotText, mark: Mark, followers: dict[Number, int]) -> Parameter:
    number = mark.number
    if number.file == ROBOT_FILE:
        node = text.owners[number]
        assert text.assembly
        parent = text.assembly.parents.get(node, node)
        owner = node.get("name") or f"{parent.get('name') or parent.get('class') or parent.tag} {node.tag}"
        name = f"{owner} {number.name}"
    else:
        on_line = text.numbers_by_line[number.line]
        place = names_on_line(on_line)[on_line.index(number)] if len(on_line) > 1 else ""
        before = text.controller[max(number.start - 60, 0) : number.start]
        compared = re.search(r"""([A-Za-z_]\w*)["')\]]* *[<>]=? *$""", before)
        assigned = re.match(r"\s*(\w+)\s*=", text.lines[number.line - 1])
        subject = compared[1] if compared else f"{assigned[1]} {place}".strip() if assigned else ""
        name = number.name or (f"{subject}, line {number.line}" if subject else f"line {number.line} {place}".strip())
        if number.name and sum(other.name == name for other in text.numbers or ()) > 1:
            name += f", line {number.line}"
    whole = number.whole or any(follower.whole for follower in followers)
    low, high = (math.ceil(mark.low), math.floor(mark.high)) if whole else (mark.low, mark.high)
    if low >= high:  # A copy is whole, but the range has no room for that.
        whole, low, high = False, mark.low, mark.high
        followers = {replace(follower, whole=False): sign for follower, sign in followers.items()}
    return Parameter(name, number, low, high, whole, tuple(followers.items()))


def _conflict(mark: Mark, leader: Mark, sign: int) -> list[Finding]:
    if sorted((sign * leader.low, sign * leader.high)) == [mark.low, mark.high]:
        return []
    message = (
        f"This number moves with the one marked at {leader.number.file}:{leader.line}, which has another range. "
        "Remove one mark, or write 'alone' after this range to tune them apart."
    )
    return [Finding(RULE, "error", mark.number.file, mark.line, message)]


def _refills(text: BotText, moved: Sequence[Number]) -> bool:
    """Whether the bot has ballast whose size is not itself being tuned."""
    if not any(number.file == ROBOT_FILE for number in moved):
        return False
    assert text.assembly
    assembly = text.assembly
    ballast = ballast_geoms(assembly)
    sizes = {number for geom in ballast for name in ("size", "fromto") for number in text.given(geom, name)}
    return bool(ballast) and sizes.isdisjoint(moved)
