"""The observation's keys with their types and meanings, for the sandbox, the editor and the docs."""

import tomllib
from importlib.resources import files
from typing import NamedTuple


class Key(NamedTuple):
    type: str
    meaning: str


_ROWS = tomllib.loads(files("resources").joinpath("observation.toml").read_text("utf-8"))["keys"]
KEYS = {name.replace("*", owner): Key(kind, meaning) for name, kind, meaning in _ROWS for owner in ("my", "opponent")}
