"""The stored census: each stored bot is measured once, and its traits are kept until the rules change."""

import hashlib
import json
from collections.abc import Iterable, Sequence
from functools import cache, partial
from pathlib import Path

from engine import observation, robot, sandbox
from engine.errors import ArenaError
from engine.match.identity import PLATFORM
from studio.background.pool import Control, Failure, Pool, run_jobs
from studio.bots.census.controller_traits import ControllerTraits
from studio.bots.census.entries import take_census
from studio.bots.census.morphology import Morphology
from studio.games import geometry
from studio.store.bots import stored_bot
from studio.store.database import Store, with_store

Measured = tuple[Morphology, ControllerTraits]

_BATCH = 50  # bots to a job: under half a second
_AMONG = "rules = ? AND bot IN (SELECT value FROM json_each(?))"


def stored_traits(store: Store, digests: Iterable[str]) -> dict[str, Measured]:
    """By digest, the traits of those of these bots that have been measured."""
    found = {}
    for digest, text in store.rows(f"SELECT bot, traits FROM census WHERE {_AMONG}", _rules(), json.dumps([*digests])):
        body, code = json.loads(text)
        code = {key: tuple(value) if isinstance(value, list) else value for key, value in code.items()}
        found[digest] = Morphology(**body), ControllerTraits(**code)
    return found


def measure_stored(store: Store, digests: Iterable[str], pool: Pool, control: Control) -> None:
    """Measures those of these stored bots that have not been. The work is done, and saved, on `pool`."""
    wanted = list(dict.fromkeys(digests))
    known = {bot for (bot,) in store.rows(f"SELECT bot FROM census WHERE {_AMONG}", _rules(), json.dumps(wanted))}
    due = [digest for digest in wanted if digest not in known]
    jobs = ((None, partial(with_store, _measure, due[start : start + _BATCH])) for start in range(0, len(due), _BATCH))
    for _, outcome in run_jobs(pool, jobs, control):
        if isinstance(outcome, Failure):
            raise ArenaError(f"The census could not be taken: {outcome.message}")


def _measure(store: Store, digests: Sequence[str]) -> None:
    entries = take_census(stored_bot(store, digest) for digest in digests)
    traits = (json.dumps([vars(entry.morphology), vars(entry.controller)]) for entry in entries)
    rows = [(digest, _rules(), text) for digest, text in zip(digests, traits, strict=True)]
    with store.transaction():
        store.write_many("INSERT OR REPLACE INTO census VALUES (?, ?, ?)", rows)


@cache
def _rules() -> str:
    """A hash of the code that measures bots, so that nobody has to remember to raise a version number."""
    packages = (__file__, geometry.__file__, observation.__file__, robot.__file__, sandbox.__file__)
    files = sorted(path for package in packages for path in Path(package).parent.rglob("*.py"))
    return hashlib.sha256(b"".join([PLATFORM.encode(), *map(Path.read_bytes, files)])).hexdigest()[:16]
