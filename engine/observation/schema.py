"""The observation's keys with their types and meanings, for the sandbox, the editor and the docs."""

import tomllib
from importlib.resources import files
from typing import NamedTuple


class Key(NamedTuple):
    type: str
    meaning: str


def _read() -> dict[str, Key]:
    rows = tomllib.loads(files("resources").joinpath("observation.toml").read_text("utf-8"))["keys"]
    return {
        pattern.replace("*", owner): Key(kind, meaning)
        for pattern, kind, meaning in rows
        for owner in ("my", "opponent")
    }


KEYS = _read()
