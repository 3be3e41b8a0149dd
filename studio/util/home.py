"""The studio's folder, which holds the user's bots, database and settings, and its cache folder."""

import json
import os
from pathlib import Path

from platformdirs import user_cache_path, user_data_path

from engine.util.atomic import write_files


def arena_home() -> Path:
    return Path(os.environ.get("ARENA_HOME") or user_data_path("arena-studio", appauthor=False)).resolve()


def cache_folder() -> Path:
    """Where files go that can be made again, whichever studio's folder is in use."""
    return user_cache_path("arena-studio", appauthor=False)


def write_json(path: Path, value: object) -> None:
    write_files({path: json.dumps(value).encode()})
