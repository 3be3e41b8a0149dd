"""`make bench`: every speed figure, or the chosen sections, on any folders of bots."""

import argparse
import importlib
import os
from importlib.resources import files
from pathlib import Path

os.environ["OPENBLAS_NUM_THREADS"] = "1"

from benchmarks import games
from engine.robot.files import load_bot

SECTIONS = (
    "games",
    "startup",
    "scale",
    "ratings",
    "window",
    "policy",
    "commands",
    "api",
    "pages",
    "agents",
    "analysis",
    "publishing",
    "tuning",
)


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("folders", nargs="*", type=Path, help="folders of bots, for the games section")
    parser.add_argument("--only", action="append", choices=SECTIONS, help="run this section; may be repeated")
    parser.add_argument("--seconds", type=float, default=10, help="the most simulated time a game")
    arguments = parser.parse_args()
    folders = arguments.folders or [Path(str(files("resources"))) / "bots", Path(__file__).parent / "bots"]
    for section in arguments.only or (["games"] if arguments.folders else SECTIONS):
        if section == "games":
            bots = [load_bot(path) for folder in folders for path in sorted(folder.iterdir()) if path.is_dir()]
            games.main(bots, arguments.seconds)
        else:
            importlib.import_module(f"benchmarks.{section}").main()


if __name__ == "__main__":
    main()
