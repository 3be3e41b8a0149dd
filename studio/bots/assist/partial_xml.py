"""Reads XML as it stands while being typed: with open quotes, open tags and missing end tags."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from engine.rules import BUILD

# No tag or value holds a "<", so a fault never spreads past the next one.
_TOKEN = re.compile(
    r"""<!--.*?(?:-->|\Z)|<(?P<slash>/?)(?P<name>[\w:.-]*)(?>(?:[^<>"']++|"[^"<]*+"?|'[^'<]*+'?)*)(?P<close>>?)""", re.S
)
_ATTRIBUTE = re.compile(r"""(?<![\w:.-])([\w:.-]++)\s*+=\s*+(?:"([^"]*+)"?|'([^']*+)'?)""")
_CONTAINERS = ("mujoco", "default", "asset", "worldbody", "body", "tendon", "fixed", "spatial", "actuator")


class Attribute(NamedTuple):
    start: int
    value_start: int
    value: str
    end: int

    @property
    def value_end(self) -> int:
        return self.value_start + len(self.value)


class Tag(NamedTuple):
    """A start or end tag, perhaps unfinished. `parent` is the element that was open when it began."""

    name: str
    parent: str
    start: int
    text: str
    is_end: bool
    finished: bool

    @property
    def end(self) -> int:
        return self.start + len(self.text)

    def attributes(self) -> dict[str, Attribute]:
        found = {}
        for match in _ATTRIBUTE.finditer(self.text):
            value = match.lastindex or 0
            start, value_start, end = (self.start + at for at in (match.start(), match.start(value), match.end()))
            found[match[1]] = Attribute(start, value_start, match[value], end)
        return found


def tags(text: str) -> Iterator[Tag]:
    inside: list[str] = [""]
    for token in _TOKEN.finditer(text):
        if (name := token["name"]) is None:
            continue
        yield Tag(name, inside[-1], token.start(), token[0], bool(token["slash"]), bool(token["close"]))
        if not token["slash"]:
            opens = name in _CONTAINERS and len(inside) <= BUILD.max_nesting
            if opens and not token[0].endswith("/>") and (name, inside[-1]) != ("tendon", "default"):
                inside.append(name)
        elif name and name in inside:
            while inside.pop() != name:
                pass


def own_names(text: str) -> dict[str, dict[str, str]]:
    """For each kind of part, and for "class", the names that the file gives, each with its description."""
    names: dict[str, dict[str, str]] = {}
    for tag in tags(text):
        kind = {"default": "class", "fixed": "tendon", "spatial": "tendon"}.get(tag.name, tag.name)
        values = {name: attribute.value for name, attribute in tag.attributes().items()}
        if (name := values.get("class" if kind == "class" else "name", "").strip()) and values.get("type") != "free":
            names.setdefault(kind, {})[name] = values.get("description", "")
    return names
