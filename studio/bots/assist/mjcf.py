"""The MJCF that completion offers, with help on it: MuJoCo's own schema, less what the rules forbid or override."""

import re
import tomllib
from collections.abc import Mapping
from functools import cache, lru_cache
from importlib.resources import files
from typing import TypeVar

import mujoco

from engine.robot.rule_list import BODY_RULES
from engine.rules import CONTACT_ATTRIBUTES, MATERIALS

Value = TypeVar("Value")

_TABLE = tomllib.loads(files("resources").joinpath("mjcf.toml").read_text("utf-8"))
_RULED_OUT: dict[str, str] = dict.fromkeys(CONTACT_ATTRIBUTES, "contact") | _TABLE["ruled_out"]
_ELEMENT_LINE = re.compile(r"( *)(?:\(world\))?(\w+) \(.\)(.*)")
_DESCRIBED = ("body", "geom", "joint", "motor", "mesh", "site", "fixed", "spatial")
REFERENCES: dict[str, str] = _TABLE["references"]


def elements(parent: str) -> list[str]:
    """The elements that may stand in `parent`, which is empty at the top of the file."""
    return [tag for tag in _TABLE["elements"] if (parent, tag) in _schema()]


@lru_cache(maxsize=256)
def attributes(parent: str, tag: str) -> list[str]:
    """An element's legal attributes, the most used first."""
    known = _schema().get((parent, tag), [])
    if tag == "compiler":
        known = ["angle"]
    elif tag in _DESCRIBED and "name" in known:
        known = [*known, "description"]
    elif (parent, tag) == ("mujoco", "default"):
        known = []
    order = list(dict.fromkeys(key.rpartition(".")[2] for key in _TABLE["attributes"]))
    # A mesh may not inherit its scale.
    legal = {name for name in known if why_not_offered(tag, name) is None and (parent, name) != ("default", "scale")}
    return [name for name in order if name in legal] + sorted(legal.difference(order))


def values(tag: str, attribute: str) -> dict[str, str]:
    """The words that the attribute takes, each with its meaning."""
    if attribute == "material":
        return {name: f"{each.density:,g} kg/m³, friction {each.friction:g}" for name, each in MATERIALS.items()}
    return _lookup(_TABLE["values"], tag, attribute) or {}


def element_help(parent: str, tag: str) -> str:
    return _lookup(_TABLE["elements"], parent, tag) or why_not_offered(parent, tag) or ""


def attribute_help(tag: str, attribute: str) -> str:
    return why_not_offered(tag, attribute) or _lookup(_TABLE["attributes"], tag, attribute) or ""


def why_not_offered(owner: str, name: str) -> str | None:
    """Why an attribute or element is not offered."""
    rule = _lookup(_RULED_OUT, owner, name)
    if rule is None:
        return None
    return f"Rule {rule}: {BODY_RULES[rule].description}" if rule else "This has no effect in a game."


def _lookup(table: Mapping[str, Value], owner: str, name: str) -> Value | None:
    return table.get(f"{owner}.{name}", table.get(name))


@cache
def _schema() -> dict[tuple[str, str], list[str]]:
    """The attributes of each element, by its parent's tag and its own."""
    schema: dict[tuple[str, str], list[str]] = {}
    path: list[str] = []
    for line in mujoco.mj_printSchema(False, False).splitlines():
        if element := _ELEMENT_LINE.fullmatch(line):
            path[len(element[1]) // 3 :], line = [element[2]], element[3]
        if path and all(tag in _TABLE["elements"] for tag in path):
            schema.setdefault((["", *path][-2], path[-1]), []).extend(line.split())
    # The printed schema folds elements that nest in themselves, and the world into the body.
    body = schema.pop(("mujoco", "body"))
    nested = {("body", "body"): body, ("worldbody", "body"): body, ("default", "default"): ["class"]}
    return schema | nested | {("mujoco", "worldbody"): []}
