"""Recognising the heading of a reply's section, in any of the styles that models use."""

import re
from typing import NamedTuple

SECTIONS = ("name", "design_strategy", "hardware_plan", "combat_plan", "robot_xml", "controller_code")
LEDGER_SECTIONS = ("name", "improvement_plan", *SECTIONS[1:], "change_summary")
CODE_SECTIONS = ("robot_xml", "controller_code")

_KNOWN = {name.replace("_", ""): name for name in (*LEDGER_SECTIONS, "design_rationale")}
_KNOWN |= {"robotname": "name", "botname": "name"}
# These are ordinary words too, so they count only when alone on a line.
_SHORT = {"strategy": "design_strategy", "rationale": "design_rationale", "hardware": "hardware_plan"}
_SHORT |= dict.fromkeys(("xml", "mjcf", "robotmjcf"), "robot_xml")
_SHORT |= dict.fromkeys(("controller", "controllerpy"), "controller_code")

_MAX_LENGTH = 120
_MARKER = re.compile(r"[\s#*`]*+\[\[\s*+#++\s*+([\w -]+?)\s*+#++\s*+\]\][*:]*+")
_TAG = re.compile(r"\s*+<([\w -]++)>")
_TITLE = re.compile(
    r"""(?P<marks>(?>(?:[^a-z]|section\b)*))
    (?P<label>[a-z]++(?:(?:[ _.-]|\\_)[a-z]++)?)
    [*_`\]]*+ (?:\ \([^)]*+\))? [\s*_`\#\]=]*+ (?: (?::|[-–—]\ )(?:[*_]++(?=\s|$))? | $ )""",
    re.IGNORECASE | re.VERBOSE,
)


class Heading(NamedTuple):
    section: str  # empty for one that is none of ours
    style: str  # equal for headings that are written alike
    rest: str  # what follows on the same line


def heading_of(line: str) -> Heading | None:
    start = line[:_MAX_LENGTH]
    if found := _MARKER.match(start):
        return Heading(_KNOWN.get(_letters(found[1]), ""), "[[", line[found.end() :])
    if found := _TAG.match(start):
        section = _KNOWN.get(_letters(found[1]))
        return Heading(section, "<", line[found.end() :]) if section else None
    if found := _TITLE.match(start):
        label, rest = _letters(found["label"]), line[found.end() :]
        section = _KNOWN.get(label) or (None if rest.strip() else _SHORT.get(label))
        if section and "<" not in found["marks"]:
            return Heading(section, "".join(re.findall(r"^\s+|[#*-]", found["marks"])), rest)
    return None


def without_closing_tag(line: str) -> tuple[str, bool]:
    """The line up to a tag that ends a section, and whether there was one."""
    before, opening, tag = line.rstrip().rpartition("</")
    closes = bool(opening) and tag.endswith(">") and _letters(tag) in _KNOWN
    return (before if closes else line), closes


def _letters(label: str) -> str:
    return re.sub("[^a-z]", "", label.lower())
