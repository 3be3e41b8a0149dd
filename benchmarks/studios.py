"""A studio of the usual size and one of ten times that, with something in it for every feature."""

import io
import math
import os
import tempfile
import zipfile
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from contextlib import chdir
from dataclasses import replace
from multiprocessing import get_context
from pathlib import Path
from typing import NamedTuple, TypeVar

import trimesh

from benchmarks import made_up
from benchmarks.report import print_table
from benchmarks.stored_runs import STUDY_RUNS, store_launch, store_study
from engine.bot import Bot
from engine.export import write_bot
from engine.tournament.schedules import CHAMPION_FIRST_SEED, CHAMPION_SEEDS, round_robin
from studio.store.database import Store
from studio.tournaments.entrant_records import list_entrants
from studio.tournaments.entry import enter
from studio.tournaments.intake import Submission
from studio.tournaments.records import Terms
from studio.util.process_setup import prepare_process

Value = TypeVar("Value")

_MARKED = "SPEED = 0.3  # tune: 0.1 to 1\n" + made_up.CIRCLES.replace("0.3 +", "SPEED +")


class Size(NamedTuple):
    bots: int  # in the library
    entrants: int  # of `cup`, a round robin of three seeds
    geoms: int  # of the bot `large`, and of `bodies`, where each has a body of its own
    seconds: int  # of the cup's game 1
    revisions: int  # of each design run
    models: int  # on the policy board


SMALL, LARGE = Size(20, 64, 200, 30, 5, 3), Size(200, 200, 2000, 300, 50, 30)
SIZES = (
    "20 and 200 bots, 12,096 and 119,400 games, 200 and 2,000 geoms, 10,000 and 100,000 faces, 30 and 300 s, "
    "5 and 50 revisions, 3 and 30 models on every task"
)


def at_both_sizes(measure: Callable[[Size], Value]) -> tuple[Value, Value]:
    """Each is measured by a new process, whose working folder is its studio."""

    def once(size: Size) -> Value:
        # A backup may still be writing there, since it outlives the command that started it.
        with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as home:
            _apart(home, furnish, size)
            return _apart(home, measure, size)

    return once(SMALL), once(LARGE)


def print_seconds(title: str, heading: str, measure: Callable[[Size], dict[str, float]]) -> None:
    """Prints a table of the seconds that `measure` gives for each job, at both sizes."""
    small, large = at_both_sizes(measure)
    rows = [(name, f"{small[name]:.2f}", f"{large[name]:.2f}", f"{large[name] / small[name]:.1f}×") for name in small]
    print_table(f"{title}. {SIZES}", (heading, "Small, s", "Large, s", "Ratio"), rows)


def furnish(size: Size) -> None:
    bots = [made_up.studded(f"bot-{number:03}", 25) for number in range(size.entrants)]
    large = [made_up.studded("large", size.geoms), made_up.studded("bodies", size.geoms, studs_a_body=1)]
    for folder, some in (("bots", bots[: size.bots]), ("entrants", bots), ("", large)):
        for bot in some:
            write_bot(bot, Path(folder, bot.name))
    write_bot(replace(bots[0], controller=_MARKED), Path("marked"))
    _write_download(Path("moodle.zip"), bots[: size.bots])
    rings = math.isqrt(25 * size.geoms)  # which gives about 50 faces for each geom
    trimesh.creation.torus(300, 60, rings, rings).export("ring.stl")
    with Store() as store:
        short = made_up.store_first_game(store, bots, round_robin(range(len(bots)), 1)[0], size.seconds)
        Path("clip.zip").write_bytes(made_up.looped(short, size.seconds / 100).to_bytes())
        made_up.store_qualification(store, bots)
        _store_cup(store, bots)
        made_up.store_fixtures(store, bots, round_robin(range(STUDY_RUNS), CHAMPION_SEEDS, CHAMPION_FIRST_SEED))
        store_study(store, Path("study.yaml").resolve(), bots, size.revisions)
        store_launch(store, size.models)


def _write_download(path: Path, bots: list[Bot]) -> None:
    """A Moodle download in which each bot is a zip inside a zip."""

    def zipped(files: dict[str, bytes]) -> bytes:
        with zipfile.ZipFile(contents := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
            for name, data in files.items():
                archive.writestr(name, data)
        return contents.getvalue()

    inner = (zipped({"src/body.xml": bot.xml.encode(), "src/main.py": (bot.controller or "").encode()}) for bot in bots)
    sent = {f"Team {n}_{n}_assignsubmission_file/work.zip": zipped({"bot.zip": each}) for n, each in enumerate(inner)}
    path.write_bytes(zipped(sent))


def _store_cup(store: Store, bots: list[Bot]) -> None:
    cup = enter(store, "cup", Terms(), [Submission(bot.name, bot) for bot in bots])
    ids, fixtures = (
        [entrant.id for entrant in list_entrants(store, cup)],
        round_robin(range(len(bots)), cup.terms.seeds),
    )
    keys = made_up.store_fixtures(store, bots, fixtures)
    store.write("UPDATE entrants SET status = 'qualified'")
    store.write_many(
        "INSERT INTO fixtures (tournament, stage, red, blue, seed, game) "
        "SELECT ?, 'main', ?, ?, seed, id FROM games WHERE key = ?",
        [(cup.id, ids[each.red], ids[each.blue], key) for each, key in zip(fixtures, keys, strict=True)],
    )


def _apart(home: str, work: Callable[[Size], Value], size: Size) -> Value:
    # Not one of the studio's workers, which have a lower priority than a window.
    with ProcessPoolExecutor(1, get_context("spawn"), prepare_process) as process:
        value: Value = process.submit(_within, home, work, size).result()
    return value


def _within(home: str, work: Callable[[Size], Value], size: Size) -> Value:
    os.environ["ARENA_HOME"] = home
    with chdir(home):
        return work(size)
