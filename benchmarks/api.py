"""The functions of the Python API, called one after another as in a notebook, at the usual size and ten times that."""

import os
import time
from collections.abc import Callable
from pathlib import Path
from unittest.mock import patch

from benchmarks.studios import Size, print_seconds
from studio import api


def main() -> None:
    print_seconds("The Python API: elapsed time", "api.…", _seconds)


def _calls(size: Size) -> dict[str, Callable[[], object]]:
    """In order: some use what others have made."""
    return {
        "import_bot, a mesh": lambda: api.import_bot("ring.stl", "out/ring"),
        "import_bot, a model": lambda: api.import_bot("large/robot.xml", "out/model"),
        "check": lambda: api.check("large"),
        "play, for a tenth of the length": lambda: api.play("bots/bot-000", "marked", seconds=size.seconds / 10),
        "tune, a preview for each bot": lambda: api.tune(
            "marked", against=["pusher"], out="out/tuned", games=size.bots, seconds=2
        ),
        "rate, 4 and 40 games": lambda: api.rate("marked", within=1, games=size.bots // 5),
        "read_roster": lambda: api.read_roster(["moodle.zip"]),
        "read_tournament": lambda: api.read_tournament("cup"),
        "read_game": lambda: api.read_game("cup", 1).signals,
        "publish_tournament": lambda: api.publish_tournament("cup", "out/site", max_replays=0),
        "take_census": lambda: api.take_census("bots"),
        "read_study": lambda: api.read_study("study").tables,
        "export_study": lambda: api.export_study("study", "out/study"),
        "publish_study": lambda: api.publish_study("study", "out/study-site", max_replays=0),
        "export_archive": lambda: api.export_archive("study.zip", study="study"),
        "import_archive": lambda: api.import_archive("study.zip"),
        "import_archive, then check_archive on 2 and 20 games": lambda: _check_elsewhere(size.bots // 10),
        "read_policy_board": lambda: api.read_policy_board().rows(),
        "export_policy_board": lambda: api.export_policy_board(api.read_policy_board(), "out/figures"),
        "publish_policy_board": lambda: api.publish_policy_board(api.read_policy_board(), "out/board"),
    }


def _check_elsewhere(games: int) -> None:
    """In a new studio, since this one has the games stored and would not play them."""
    with patch.dict(os.environ, ARENA_HOME=str(Path("colleague").resolve())):
        api.import_archive("study.zip")
        api.check_archive(study="study", sample=games)


def _seconds(size: Size) -> dict[str, float]:
    seconds = {}
    for name, call in _calls(size).items():
        started = time.perf_counter()
        call()
        seconds[name] = time.perf_counter() - started
    return seconds
