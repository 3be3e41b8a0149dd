"""Where the studio keeps the user's things."""

import json
import os
from pathlib import Path

from platformdirs import user_data_path

from engine.errors import InputError


def arena_home() -> Path:
    return Path(os.environ.get("ARENA_HOME") or user_data_path("arena-studio", appauthor=False)).resolve()


def write_json(path: Path, value: object) -> None:
    """A crash midway leaves the old file whole."""
    partial = path.with_suffix(f".{os.getpid()}.part")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        partial.write_text(json.dumps(value), "utf-8")
        partial.replace(path)
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror}.") from error
