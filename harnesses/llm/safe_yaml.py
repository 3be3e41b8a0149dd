"""Reading untrusted YAML as plain data of bounded size. Errors never quote a line, which may hold a key."""

import re
from pathlib import Path
from typing import Any

import yaml

from engine.errors import InputError

MAX_BYTES = 100_000
MAX_DEPTH = 20
MAX_EXPANDED = 1_000_000  # characters, once every alias is written out

_ADVICE = {
    "mapping values": "Check the indent, and that each colon here and just above has an ordinary space after it",
    "found character '`'": "Delete the lines of the Markdown fence",
    "found character '\\t'": "Use spaces instead of tabs",
    "found unknown escape": "Write a path with / or in single quotes",
    "expected escape sequence": "Write a path with / or in single quotes",
}


class _Loader(yaml.SafeLoader):
    """A safe loader that reads 3e-6 as a number, where YAML 1.1 reads it as text."""


_Loader.add_implicit_resolver("tag:yaml.org,2002:float", re.compile(r"[-+]?\d+(\.\d*)?[eE][-+]?\d+$"), "-+0123456789")


def read_yaml(path: Path) -> dict[str, Any]:
    try:
        with path.open("rb") as file:
            return parse_yaml(file.read(MAX_BYTES + 1), str(path))
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from None


def parse_yaml(text: str | bytes, name: str) -> dict[str, Any]:
    if len(text) > MAX_BYTES:
        raise InputError(f"{name} is larger than {MAX_BYTES // 1000} kB.")
    try:
        loader = _Loader(text)
        root = loader.get_single_node()
        if not isinstance(root, yaml.MappingNode) or root.tag != loader.DEFAULT_MAPPING_TAG:
            raise InputError(f"{name} must hold settings, one `name: value` a line.")
        _measure(root, name, 0)
        return dict(loader.construct_document(root))
    except yaml.MarkedYAMLError as error:
        line = f", line {error.problem_mark.line + 1}" if error.problem_mark else ""
        problem = re.sub(r"'[^' ]{14,}'", "here", error.problem or "")
        problem += next((f". {advice}" for start, advice in _ADVICE.items() if problem.startswith(start)), "")
    except yaml.YAMLError:
        line, problem = "", "save it as UTF-8 text"
    except RecursionError:
        line, problem = "", f"it is nested too deeply ({MAX_DEPTH} levels at most)"
    except (ValueError, LookupError, AttributeError, OverflowError):  # PyYAML's, for a value that does not fit its tag.
        line, problem = "", "a value is not the date, number or truth value that it looks like, so put it in quotes"
    raise InputError(f"{name}{line} is not valid YAML: {problem}.")


def _measure(node: yaml.Node, name: str, depth: int) -> int:
    """The size with aliases written out. Gives up as soon as it is too large, and refuses a repeated key."""
    if isinstance(node, yaml.ScalarNode):
        return len(node.value) + 20
    children = node.value
    if isinstance(node, yaml.MappingNode):
        children = [child for pair in node.value for child in pair]
        keys = set()
        for key in (key for key, _ in node.value if isinstance(key, yaml.ScalarNode)):
            if key.value in keys:
                raise InputError(f"{name}, line {key.start_mark.line + 1} repeats a setting. Keep one of the two.")
            keys.add(key.value)
    size = 20
    for child in children:
        if depth <= MAX_DEPTH:
            size += _measure(child, name, depth + 1)
        if depth > MAX_DEPTH or size > MAX_EXPANDED:
            raise InputError(
                f"{name} is nested too deeply ({MAX_DEPTH} levels at most), "
                f"or is too large ({MAX_EXPANDED / 1e6:g} MB at most) once its aliases are written out."
            )
    return size
