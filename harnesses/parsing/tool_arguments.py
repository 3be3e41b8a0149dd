"""Matching a tool call's arguments to the tool's signature."""

import inspect
from collections.abc import Callable, Mapping
from contextlib import suppress
from typing import Any

from engine.util.text import storable
from harnesses.workspace.files import Refused

# Each stands for the first of these that the tool has.
_SYNONYMS: dict[str, tuple[str, ...]] = {
    **dict.fromkeys(("file", "filename", "filepath", "file_path", "dir", "directory"), ("path",)),
    **dict.fromkeys(("opponent", "against", "enemy"), ("blue",)),
    **dict.fromkeys(("seeds", "num_seeds"), ("n_seeds",)),
    "query": ("pattern",),
    "id": ("match_id",),
    "command": ("cmd",),
    "name": ("ref",),
    "ref": ("red", "source", "name"),
    **dict.fromkeys(("bot", "bot_name"), ("ref", "red", "name")),
}
_KINDS = {str: "text", int: "a whole number", bool: "true or false"}


def parameters(tool: Callable[..., object]) -> dict[str, inspect.Parameter]:
    """The parameters that a model supplies: all but the first, which is the tool context."""
    return dict(list(inspect.signature(tool).parameters.items())[1:])


def spellings(*names: str) -> set[str]:
    """These parameters' names, and all their synonyms."""
    return {*names, *(synonym for synonym, meanings in _SYNONYMS.items() if set(meanings) & set(names))}


def usage(tool: Callable[..., object]) -> str:
    shown = (
        name if each.default is each.empty else f"{name}?" if each.default == "" else f"{name}={each.default}".lower()
        for name, each in parameters(tool).items()
    )
    return f"{tool.__name__}({', '.join(shown)})"


def description(tool: Callable[..., object]) -> str:
    """The tool's docstring, on one line."""
    return " ".join((tool.__doc__ or "").split())


def fit(tool: Callable[..., object], given: Mapping[str, Any]) -> dict[str, Any]:
    """Converts a tool call's arguments to the tool's names and types. A null counts as left out. Raises Refused."""
    known, fitted = parameters(tool), {}
    for key, value in given.items():
        name = next((name for name in (key, *_SYNONYMS.get(key, ())) if name in known), None)
        if name is None:
            raise Refused(f"There is no argument {key[:40]!r}. Use {usage(tool)}.")
        if name in fitted:
            raise Refused(f"{name} was given twice, under two names.")
        if value is not None:
            fitted[name] = _converted(name, value, known[name].annotation)
    if missing := [name for name, each in known.items() if each.default is each.empty and name not in fitted]:
        raise Refused(f"Missing {' and '.join(missing)}. Use {usage(tool)}.")
    return fitted


def _converted(name: str, value: object, kind: type) -> object:
    if isinstance(value, str | int | float):
        text = str(value)
        if kind is str:
            return storable(text)
        if kind is bool and (word := text.strip().lower()) in ("true", "false", "1", "0"):
            return word in ("true", "1")
        with suppress(ValueError):
            if kind is int and float(text).is_integer():
                return int(float(text))
    raise Refused(f"{name} must be {_KINDS[kind]}.")
