"""Reading the competition's match folders as recordings to watch."""

import gzip
import json
import re
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from engine.arena.sides import SIDES
from engine.errors import InputError
from engine.match.explain import told_apart
from engine.match.recording import SIGNALS, Recording
from engine.robot.files import BLOCK
from engine.rules import GAME
from engine.util.arrays import Floats
from studio.games.competition_scene import scene_of
from studio.games.scene import Scene

SCENE_FILE, RESULT_FILE, DATA_FILE = "composed.xml", "match_result.json", "match_data.json"
MAX_MEGABYTES = {SCENE_FILE: 100, RESULT_FILE: 100, DATA_FILE: 2000}

_PACKED = ".gz"  # A released round has match_data.json.gz.
_LAB_FOLDER = "metadata"  # A Design Lab match has its files in there.
_CHUNK_BYTES = 1 << 24
_GAME_KEY = re.compile(r"seed_(-?\d{1,20})")
_LONGEST_NAME = 80
_LARGEST_NUMBER = 1e10  # Past it, MuJoCo calls a value bad.
_FATES = {
    "ring_out": "fell off",
    "size_violation": "outgrew the size box",
    "inactivity": "stood still too long",
    "qacc": "broke the simulation",
    "forfeit_crash": "forfeited by a controller error",
}
# The competition's series, and the signals that their columns fill.
_BEFORE_EACH_STEP = {"contacts": ["touching"], "contact_forces": ["contact_force"]} | {
    f"{side}_{series}": [f"{side}_{signal}" for signal in signals]
    for side in SIDES
    for series, signals in {"positions": "xyz", "edge_distances": ["edge_distance"], "tipping": ["tipping"]}.items()
}
_AFTER_EACH_STEP = {f"{side}_inactivity_timers": f"{side}_inactivity" for side in SIDES}
_SERIES = {*_BEFORE_EACH_STEP, *_AFTER_EACH_STEP, "qpos", "initial_qpos"}
_FACTS = {"winner", "termination_reason", "num_steps", "control_dt", "ring_radius", "physics_unstable"}


class MatchGame(NamedTuple):
    seed: int
    recording: Recording  # without commands, which the competition rounds
    ending: str


def is_match_folder(path: Path) -> bool:
    """Whether `path` is a match folder or one of its files."""
    if path.is_file():
        return path.name.removesuffix(_PACKED) in MAX_MEGABYTES
    return _file_in(_folder_of(path), DATA_FILE).exists()


def read_match_folder(path: Path, seed: int | None = None) -> list[MatchGame]:
    """Reads every game in the file's order, or only the one on `seed`. `path` may also be a file in the folder."""
    folder = _folder_of(path)
    with _reading(folder, SCENE_FILE) as read:
        scene = scene_of(read())
        nq = Scene(scene, dark=True).model.nq
    with _reading(folder, RESULT_FILE) as read:
        names = _names(json.loads(read()))
    with _reading(folder, DATA_FILE) as read:
        records = _records(json.loads(read(), object_hook=_slimmed))
        if seed is not None and seed not in records:
            raise InputError(f"it has no seed {seed}. Its seeds are: {', '.join(map(str, records))}.")
        return [_game(each, records[each], scene, nq, names) for each in records if seed in (None, each)]


def _folder_of(path: Path) -> Path:
    """The folder that holds a match's files."""
    if path.is_file():
        return path.parent
    inner = path / _LAB_FOLDER
    if _file_in(path, DATA_FILE).exists() or not any(_file_in(inner, name).exists() for name in MAX_MEGABYTES):
        return path
    if not inner.resolve().is_relative_to(path.resolve()):
        raise InputError(f"{inner}: it is a link that leads out of the folder. Put the folder itself there.")
    return inner


def _file_in(folder: Path, name: str) -> Path:
    plain, packed = folder / name, folder / f"{name}{_PACKED}"
    return packed if packed.exists() and not plain.exists() else plain


def _unpacked(path: Path, megabytes: int) -> str:
    """A gzip file's text. It is measured before any of it is kept, so one that is too large takes no memory."""
    with gzip.open(path) as file:
        while file.read(_CHUNK_BYTES):
            if file.tell() > megabytes * 10**6:
                raise InputError(f"unpacked, it is over the limit of {megabytes:,} MB.")
        file.rewind()
        return file.read().decode("utf-8-sig")


@contextmanager
def _reading(folder: Path, name: str) -> Iterator[Callable[[], str]]:
    """Yields a function that reads the file, and puts the file's name in any error from the block."""
    path = _file_in(folder, name)

    def read() -> str:
        if not path.is_file():
            raise InputError(f"there is no such file. A match folder holds {', '.join(MAX_MEGABYTES)}.")
        if not path.resolve().is_relative_to(folder.resolve()):
            raise InputError("it is a link that leads out of the folder. Put the file itself there.")
        if path.stat().st_size > MAX_MEGABYTES[name] * 10**6:
            raise InputError(f"it is over the limit of {MAX_MEGABYTES[name]:,} MB.")
        with path.open("rb") as file:
            is_packed = file.read(2) == b"\x1f\x8b"  # Not by its name: a browser may unpack it and keep that.
        return _unpacked(path, MAX_MEGABYTES[name]) if is_packed else path.read_text("utf-8-sig")

    try:
        yield read
    except InputError as error:
        raise InputError(f"{path}: {error}") from error
    except UnicodeError as error:
        raise InputError(f"{path}: it is not UTF-8 text.") from error
    except (gzip.BadGzipFile, EOFError, zlib.error, ValueError, RecursionError) as error:
        raise InputError(f"{path}: it is damaged or cut short: {error}.") from error
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}.") from error


def _names(result: object) -> list[str]:
    names = [result.get(f"{side}_bot") if isinstance(result, dict) else None for side in SIDES]
    if names[1] == "":  # a qualification
        names[1] = BLOCK
    if not all(isinstance(name, str) and name.strip() for name in names):
        raise InputError("it must name red_bot and blue_bot.")
    return ["".join(filter(str.isprintable, str(name)))[:_LONGEST_NAME] for name in names]


def _slimmed(fields: dict[str, Any]) -> dict[str, Any] | None:
    """Shrinks each JSON object as it is parsed, so that only one game at a time is held as Python numbers."""
    if not _SERIES.isdisjoint(fields):
        series = {key: _as_array(fields[key]) for key in _SERIES.intersection(fields)}
        return series | {key: fields[key] for key in _FACTS.intersection(fields)}
    # Most objects are a step's commands, whose keys start with a colour.
    return None if next(iter(fields), "").startswith(("red_", "blue_")) else fields


def _as_array(values: object) -> Floats | None:
    """An array, or None unless they are numbers in rows of one length. `_table` reports that, with the seed."""
    try:
        return np.array(values, np.float64)
    except (TypeError, ValueError, OverflowError):
        return None


def _records(document: object) -> dict[int, Any]:
    entries = document.items() if isinstance(document, dict) else ()
    records = {int(found[1]): record for key, record in entries if (found := _GAME_KEY.fullmatch(key))}
    if not records:
        raise InputError("it holds no games. Each is a record under a key such as seed_42.")
    return records


def _game(seed: int, record: object, scene: str, nq: int, names: list[str]) -> MatchGame:
    try:
        if not isinstance(record, dict):
            raise InputError("it is not the record of a game.")
        for key, ours in {"control_dt": GAME.control_dt, "ring_radius": GAME.ring_radius}.items():
            if record.get(key, ours) != ours:
                raise InputError(f"{key} is {record[key]!r:.40}, but this game's is {ours}.")
        rows = _rows(record, nq)
        ending = _ending(record, names, (len(rows) - 1) * GAME.control_dt)
    except InputError as error:
        raise InputError(f"seed_{seed}: {error}") from None
    recording = Recording(scene, nq, [(), ()], names)
    for row in rows:
        recording.append(row)
    return MatchGame(seed, recording, ending)


def _rows(record: dict[str, Any], nq: int) -> Floats:
    """A recording's rows: one more than the steps. The last repeats the signals that were not observed for it."""
    steps = record.get("num_steps")
    if not isinstance(steps, int | float) or not steps >= 1:
        raise InputError("num_steps must be a number from 1 up.")
    start = record.get("initial_qpos")
    if start is not None and start.ndim == 1 and len(start) != nq:
        raise InputError(
            f"its poses have {len(start)} numbers, but {SCENE_FILE}'s robots have {nq}. Are both files from one match?"
        )
    poses = np.vstack([_table(record, "initial_qpos", nq, 1).T, _table(record, "qpos", steps, nq)])
    signals: dict[str, Floats] = {}
    for key, filled in _BEFORE_EACH_STEP.items():
        table = _table(record, key, steps, len(filled))
        signals |= dict(zip(filled, np.vstack([table, table[-1]]).T, strict=True))
    for key, signal in _AFTER_EACH_STEP.items():
        signals[signal] = np.append(0.0, _table(record, key, steps, 1))
    rows = np.column_stack([*(signals[name] for name in SIGNALS), poses])

    sound = (np.abs(rows) <= _LARGEST_NUMBER).all(axis=1)
    if not sound.all() and not (sound[0] and record.get("physics_unstable")):
        raise InputError(f"a value at step {np.argmin(sound)} is missing, infinite or not a number.")
    # Where the physics blew up, the last sound row stays in view.
    return np.asarray(rows[np.maximum.accumulate(np.where(sound, np.arange(len(rows)), 0))])


def _table(record: dict[str, Any], key: str, length: float, width: int) -> Floats:
    if key not in record:
        raise InputError(f"{key} is missing.")
    values: Floats | None = record[key]
    if values is None or values.shape != ((length, width) if width > 1 else (length,)):
        items = f"rows of {width} numbers" if width > 1 else "numbers"
        raise InputError(f"{key} must be a list of {length:,} {items}.")
    return values.reshape(-1, width)


def _ending(record: dict[str, Any], names: list[str], seconds: float) -> str:
    winner, reason = str(record.get("winner")), str(record.get("termination_reason"))
    if winner not in (*SIDES, "tie"):
        raise InputError(f"the winner is {winner[:40]!r}, but must be red, blue or tie.")
    if (winner, reason) == ("tie", "timeout"):
        return f"Draw: time ran out at {seconds:g} s."
    red, blue = told_apart(*names)
    heading, loser = {"red": (f"{red} wins", blue), "blue": (f"{blue} wins", red), "tie": ("Draw", "both")}[winner]
    fate = f"{loser} {_FATES[reason]}" if reason in _FATES else f"the game ended by {reason[:40]!r}"
    return f"{heading}: {fate} at {seconds:.1f} s."
