"""Writing marks: for the number at the cursor, and for those that are likeliest to be worth tuning."""

import math
import re
from collections import Counter
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

from engine.bot import CONTROLLER_FILE, ROBOT_FILE, Bot
from engine.errors import InputError
from studio.bots.tuning.links import Links
from studio.bots.tuning.literals import Number
from studio.bots.tuning.marks import BotText, names_on_line, read_marks

MAX_SUGGESTIONS = 10

# Constants that state a fact about the robot, the arena or mathematics.
_FACT = re.compile(
    r"(^|_)(pi|tau|dt|eps\w*|g|gravity|mass|track|wheelbase|gear|damping|free|index|idx|id|seed|debug|hz|sign|steps)(_|$)"
    r"|(wheel|tyre|tire|ring|arena|platform)_?r",
    re.IGNORECASE,
)
_TACTIC = re.compile(r"speed|cruise|charge|gain|kp|kd|brak|margin|safe|lead|turn|dist|range|angle|time", re.IGNORECASE)
_COMMAND = re.compile(r"\s*\w*(turn|steer|forward|throttle|speed|drive)\w*\s*=", re.IGNORECASE)
_CENTRED = re.compile(r"(pos|fromto|euler)\b")


class Marked(NamedTuple):
    """A bot with a new mark, and where the mark's range is in the text, so that it can be selected."""

    bot: Bot
    start: int
    end: int


def mark_at(bot: Bot, file: str, offset: int) -> Marked:
    """Marks the number at a place in a file, or the only one on its line. Raises InputError if there is none."""
    text = BotText(bot)
    number = _number_at(text, file, offset)
    links = Links(text)
    for mark in read_marks(text)[0]:
        if mark.number == number:
            raise InputError(f"This number is already marked, on line {mark.line}.")
        if not mark.alone and number in links.group(mark.number):
            raise InputError(f"This number already moves with the one marked at {mark.number.file}:{mark.line}.")
    return _with_mark(text, number)


def with_suggested_marks(bot: Bot) -> Bot:
    """The bot with marks on its controller's likeliest numbers, or on its gears if the controller has none."""
    text = BotText(bot)
    links = Links(text)
    taken = {number for mark in read_marks(text)[0] for number in links.group(mark.number)}
    free = [number for number in _ranked(text, links) if number not in taken]
    chosen: list[Number] = []
    for number in free:
        if number not in taken and len(chosen) < MAX_SUGGESTIONS:
            chosen.append(number)
            taken.update(links.group(number))
    for number in sorted(chosen, key=_marking_order):
        with suppress(InputError):  # Its line has no room for a comment, or has a bad mark already.
            bot = _with_mark(BotText(bot), number).bot
    return bot


def _marking_order(number: Number) -> tuple[int, int]:
    """From the end, so that the offsets still to be used stay right. A controller's marks go at their line's end."""
    return -number.line, number.start if number.file == CONTROLLER_FILE else -number.start


def _ranked(text: BotText, links: Links) -> list[Number]:
    """Constants that the controller uses, tactical ones first, then thresholds in conditions, then commands' gains."""
    uses = Counter(re.findall(r"\w+", re.sub(r"#.*", "", text.controller)))
    ratios = {ratio.number for ratio in links.ratios}
    constants, thresholds, gains = [], [], []
    for number in text.numbers or ():
        line, name = text.lines[number.line - 1], number.name.partition("[")[0]
        if not number.value or number in ratios or line.endswith("\\") or len(links.group(number)) > 1:
            continue
        if name and re.match(r"[\w, :]+=\s*[-\d.(\[]", line):
            if uses[name] > 1 and not _FACT.search(name):
                constants.append(number)
        elif not number.whole and abs(number.value) > 1e-3 and abs(number.value) != 1:
            before = text.controller[max(number.start - 4, 0) : number.start]
            if re.search(r"[<>]=?\s*$", before) or (name and _TACTIC.search(name)):
                thresholds.append(number)
            elif _COMMAND.match(line) and text.controller.startswith((" * ", " if "), number.end):
                gains.append(number)
    ranked = [*sorted(constants, key=lambda number: not _TACTIC.search(number.name)), *thresholds, *gains]
    if ranked or not text.assembly:
        return ranked
    return [number for motor in text.assembly.motors for number in text.given(motor, "gear") if number.value]


def _number_at(text: BotText, file: str, offset: int) -> Number:
    source = text.controller if file == CONTROLLER_FILE else text.bot.xml
    line = source.count("\n", 0, offset) + 1
    if (text.numbers if file == CONTROLLER_FILE else text.assembly) is None:
        raise InputError(f"{file} cannot be read. Fix what Problems lists, then mark the number.")
    if file == CONTROLLER_FILE:
        numbers = text.numbers_by_line.get(line, [])
    else:
        assert text.assembly
        node = text.assembly.source.at(offset)
        numbers = [number for each in text.attributes(node).values() for number in each] if node else []
    numbers = numbers if len(numbers) == 1 else [each for each in numbers if each.start <= offset <= each.end]
    if not numbers:
        raise InputError("Put the cursor on the number to tune.")
    return numbers[0]


def _with_mark(text: BotText, number: Number) -> Marked:
    low, high = _usual_range(number)
    bounds = f"{low:.12g} to {high:.12g}"
    if number.file == ROBOT_FILE:
        assert text.assembly
        parsed = text.assembly.source
        source, place = parsed.text, parsed.spans[parsed.at(number.start) or parsed.root].opened
        before, after = f" <!-- tune: {number.name} ", " -->"
    else:
        source, on_line = text.controller, text.numbers_by_line[number.line]
        place = number.end + len(source[number.end :].partition("\n")[0])
        name = f"{names_on_line(on_line)[on_line.index(number)]} " if len(on_line) > 1 else ""
        marked = re.search(r"# tune: [^#]*\d$", text.comments.get(number.line, ""))
        before, after = f", {name}" if marked else f"  # tune: {name}", ""
    changed = source[:place] + before + bounds + after + source[place:]
    bot = replace(text.bot, xml=changed) if number.file == ROBOT_FILE else replace(text.bot, controller=changed)
    if all(mark.number != number for mark in read_marks(BotText(bot))[0]):
        raise InputError(
            "This number cannot be marked where it is. Correct its line's mark, or give it a line of its own."
        )
    return Marked(bot, place + len(before), place + len(before) + len(bounds))


def _usual_range(number: Number) -> tuple[float, float]:
    """A first guess. A size or a position must stay near its value, while a gain may be halved or doubled."""
    value = number.value
    if number.whole:
        ends = (round(value / 2), 2 * value) if abs(value) > 1 else (value - (value != 0), value + 3)
    elif number.file == ROBOT_FILE and _CENTRED.match(number.name):
        reach = max(abs(value) / 5, 0.2 if number.name.startswith("euler") else 0.05)
        ends = (value - reach, value + reach)
    elif not value:
        ends = (-1, 1)
    elif re.search(r"(?i)(safe|edge|rim|limit)\w*_r(adius)?$", number.name):  # It must stay near the platform's rim.
        ends = (0.85 * value, 1.1 * value)
    elif number.file == ROBOT_FILE:
        ends = (0.7 * value, 1.4 * value)
    else:
        ends = (value / 2, value * 2)
    decimals = 0 if number.whole else 1 - math.floor(math.log10(abs(ends[1] - ends[0])))
    low, high = sorted(round(end, decimals) + 0.0 for end in ends)
    return low, high
