"""The debugger's trace of a game: what one controller was shown and what it did, tick by tick.

It goes to a scratch database, so that memory stays small and another process can read it while the game goes on.
"""

import logging
import pickle
import sqlite3
from pathlib import Path
from typing import NamedTuple

from engine.arena.sides import SIDES
from engine.match.game import Game, RunningGame
from engine.sandbox.controller import Controller

log = logging.getLogger(__name__)

MAX_BYTES = 1 << 30
_PAGE_BYTES = 16384
_SCHEMA = """
    PRAGMA journal_mode = WAL; PRAGMA synchronous = OFF;
    CREATE TABLE subject (game BLOB);
    CREATE TABLE ticks (tick INTEGER PRIMARY KEY, frame BLOB, commands BLOB, variables BLOB);
    CREATE TABLE prints (tick INTEGER PRIMARY KEY, text TEXT);
"""


class Trace(NamedTuple):
    """Where a trace is, and which side it follows."""

    path: Path
    side: int


class Tick(NamedTuple):
    """One tick of a trace. The controller is not called at the last tick, so that has only a frame."""

    tick: int
    frame: bytes
    commands: bytes = b""  # float64s
    variables: bytes = b""  # as the call left them; untrusted


class TraceWriter:
    """Writes a trace. Call `note` at every tick. When there is no more room the trace ends, and the game goes on."""

    def __init__(self, trace: Trace, game: Game, running: RunningGame) -> None:
        self._trace, self._game, self._running = trace, game, running
        self._ticks: list[Tick] = []
        self._printed, self._ended = 0, False
        self._database: sqlite3.Connection | None = None

    def note(self) -> None:
        if self._ended:
            return
        match, player = self._running.match, self._running.players[self._trace.side]
        if self._ticks:
            variables = player.variables if isinstance(player, Controller) else b""
            commands = match.commands[self._trace.side].tobytes()
            self._ticks[-1] = Tick(*self._ticks[-1][:2], commands, variables)
        self._ticks.append(Tick(match.tick, match.encoder.frame(self._trace.side)))

    def publish(self) -> None:
        """Writes the ticks noted so far, so that readers can see them."""
        if self._ended:
            return
        output = self._running.match.recording.output
        prints = [(tick, text) for tick, side, text in output[self._printed :] if side == SIDES[self._trace.side]]
        try:
            with self._database or self._create() as database:
                database.executemany("REPLACE INTO ticks VALUES (?, ?, ?, ?)", self._ticks)
                database.executemany("REPLACE INTO prints VALUES (?, ?)", prints)
        except sqlite3.OperationalError as error:
            log.info("The trace for the debugger ends at tick %d: %s", self._ticks[0].tick, error)
            self.close()
        self._ticks, self._printed = self._ticks[-1:], len(output)

    def close(self) -> None:
        self._ended = True
        if self._database:
            self._database.close()

    def _create(self) -> sqlite3.Connection:
        self._database = database = sqlite3.connect(self._trace.path)
        limits = f"PRAGMA page_size = {_PAGE_BYTES}; PRAGMA max_page_count = {MAX_BYTES // _PAGE_BYTES};"
        database.executescript(limits + _SCHEMA)
        database.execute("INSERT INTO subject VALUES (?)", [pickle.dumps(self._game)])
        return database


class TraceReader:
    """Reads a trace, which may still be growing."""

    def __init__(self, trace: Trace) -> None:
        self._database = sqlite3.connect(trace.path)
        self.game: Game = pickle.loads(self._database.execute("SELECT game FROM subject").fetchone()[0])

    def length(self) -> int:
        return int(self._database.execute("SELECT max(tick) + 1 FROM ticks").fetchone()[0])

    def ticks(self, first: int, last: int) -> list[Tick]:
        found = self._database.execute("SELECT * FROM ticks WHERE tick BETWEEN ? AND ? ORDER BY tick", (first, last))
        return [Tick(*row) for row in found]

    def variables(self, tick: int) -> bytes:
        """The variables as the tick's call left them. No call is made at the last tick, so it has the one before's."""
        query = "SELECT variables FROM ticks WHERE tick IN (?, ?) AND length(commands) ORDER BY tick DESC LIMIT 1"
        found = self._database.execute(query, [tick - 1, tick]).fetchone()
        return bytes(found[0]) if found else b""

    def latest_print(self, tick: int) -> tuple[int, str] | None:
        query = "SELECT tick, text FROM prints WHERE tick <= ? ORDER BY tick DESC LIMIT 1"
        latest: tuple[int, str] | None = self._database.execute(query, [tick]).fetchone()
        return latest
