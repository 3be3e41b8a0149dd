"""The studio's folder, which holds the user's bots, database and settings."""

import json
import os
from pathlib import Path

from platformdirs import user_data_path

from engine.util.atomic import write_files


def arena_home() -> Path:
    return Path(os.environ.get("ARENA_HOME") or user_data_path("arena-studio", appauthor=False)).resolve()


def write_json(path: Path, value: object) -> None:
    write_files({path: json.dumps(value).encode()})
