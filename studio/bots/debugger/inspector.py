"""Reading values from a game's trace. This runs in a worker, since costly observations need the game's model."""

import json
import time
from collections.abc import Callable, Collection, Sequence
from functools import lru_cache, reduce
from typing import Any, NamedTuple, TypeVar

import numpy as np

from engine.arena.arena import Arena
from engine.match.game import robot_of
from engine.match.match import Match
from engine.observation import wire
from engine.observation.decoder import Decoder
from engine.observation.record_fields import fields, inside
from engine.observation.schema import KEYS, Key
from engine.rules import GAME
from engine.util.arrays import Floats
from studio.bots.debugger.search import find_modes, find_names
from studio.bots.debugger.tree import Address, Row, number_at, rows_leading_to, rows_of, text_at
from studio.games.trace import Tick, Trace, TraceReader

Value = TypeVar("Value")

COMMANDS, VARIABLES, PRINTED, OBSERVATION = "Commands", "Variables", "Printed", "Observation"
SECTIONS = (COMMANDS, VARIABLES, PRINTED, OBSERVATION)  # the tree's top rows

_HISTORIES = ("obs_history", "action_history")
_ROBOTS = ("my_robot", "opponent_robot")
_MAX_CONTACTS = 150
_SAMPLING_SECONDS = 0.025
_TICKS_SEARCHED_FOR_MODES = 100


class Contacts(NamedTuple):
    """A robot's strongest contacts, in the world frame: metres, and newtons on the robot."""

    points: Floats
    forces: Floats
    with_opponent: list[bool]


class TickSnapshot(NamedTuple):
    """What the debugger shows of one tick. It has no rows if the trace, of `length` ticks, does not reach it.

    `matches` counts the names that a search found, and is None without one.
    """

    tick: int
    length: int
    rows: Sequence[Row] = ()
    contacts: Contacts | None = None
    matches: int | None = None


def inspect_tick(trace: Trace, tick: int, opened: Collection[Address], query: str = "") -> TickSnapshot:
    """The rows of the opened branches or, given a query, those of the names that hold it."""
    return _inspector(trace).inspect_tick(tick, opened, query)


def sample(trace: Trace, address: Address, ticks: Sequence[int]) -> list[float]:
    """Reads a number at as many of the ticks as a moment allows, so that `inspect_tick` never waits long."""
    return _sample(trace, address, ticks, number_at)


def sample_texts(trace: Trace, address: Address, ticks: Sequence[int]) -> list[str | None]:
    """Like `sample`, for a text."""
    return _sample(trace, address, ticks, text_at)


def length_of(trace: Trace) -> int:
    return _inspector(trace).reader.length()


def modes_of(trace: Trace) -> list[Address]:
    """The variables that look like the controller's modes, the likeliest first."""
    return _inspector(trace).modes()


def _sample(trace: Trace, address: Address, ticks: Sequence[int], read: Callable[[Any, Address], Value]) -> list[Value]:
    inspector, values = _inspector(trace), []
    deadline = time.monotonic() + _SAMPLING_SECONDS
    for tick in ticks:
        values.append(read(inspector.section(tick, address), address[1:]))
        if time.monotonic() > deadline:
            break
    return values


def meaning_of(address: Address) -> Key | None:
    """The documentation of an observation's key, or of a field of one of its records."""
    if address[0] != OBSERVATION or len(address) == 1 or not isinstance(address[-1], str):
        return None
    return fields(reduce(inside, (key for key in address[1:-1] if isinstance(key, str)), "")).get(address[-1])


class _Inspector:
    """Rebuilds a tick's observation from a trace, with the game's own encoder and decoder."""

    def __init__(self, trace: Trace) -> None:
        self.reader = TraceReader(trace)
        game = self.reader.game
        arena = Arena(robot_of(game.red), robot_of(game.blue), game.seed, slots=game.starts, rules=game.rules)
        self._match = match = Match(arena, game.max_t)
        self._motors = match.recording.motors[trace.side]
        self._observer = Decoder(match.encoder.setup(trace.side, game.max_t), self._answer)
        self._poses, self._state = 0, b""

    def inspect_tick(self, tick: int, opened: Collection[Address], query: str) -> TickSnapshot:
        length = self.reader.length()
        if tick >= length:
            return TickSnapshot(tick, length)
        ticks = self.reader.ticks(tick - GAME.history_length, tick)
        observation = self._observe(ticks)
        unopened = {key: {"mass": observation[key.replace("robot", "mass")], "bodies": {}} for key in _ROBOTS}
        skipped = [key for key in _ROBOTS if not query and (OBSERVATION, key) not in opened]
        shown = {key: unopened[key] if key in skipped else observation[key] for key in KEYS}
        parts = {COMMANDS: self._commands(ticks[-1]), VARIABLES: self._variables(tick), PRINTED: {}, OBSERVATION: shown}
        headings = {COMMANDS: "" if ticks[-1].commands else "none: the controller was not called", OBSERVATION: ""}
        headings |= {VARIABLES: "after this call" if parts[VARIABLES] else "no globals", PRINTED: "nothing yet"}
        if printed := self.reader.latest_print(tick):
            lines = printed[1].splitlines() or [""]
            parts[PRINTED] = {str(number): line for number, line in enumerate(lines, 1)}
            seconds = printed[0] * GAME.control_dt
            headings[PRINTED] = "at this tick" if printed[0] == tick else f"last at {seconds:.2f} s"
        texts: dict[Address, str] = {(part,): text for part, text in headings.items()}
        texts |= {(OBSERVATION, key): "{…}" for key in _ROBOTS}
        matches = find_names(_searched(parts), query) if query else None
        rows = rows_of(parts, opened) if matches is None else rows_leading_to(set(matches), parts, opened)
        # A print's lines are numbered afresh each time, so they make no band.
        rows = (row._replace(is_text=False) if row.address[0] == PRINTED else row for row in rows)
        worded = [row._replace(text=texts.get(row.address, row.text)) for row in rows]
        count = None if matches is None else len(matches)
        return TickSnapshot(tick, length, worded, _contacts(observation["contacts"]), count)

    def section(self, tick: int, address: Address) -> dict[str, Any]:
        """The commands, the variables or the observation at a tick: whichever holds this address."""
        if address[0] == VARIABLES:
            return self._variables(tick)
        needs_history = address[0] == OBSERVATION and address[1] in _HISTORIES
        ticks = self.reader.ticks(tick - GAME.history_length if needs_history else tick, tick)
        return self._observe(ticks) if address[0] == OBSERVATION else self._commands(ticks[-1])

    def modes(self) -> list[Address]:
        length = self.reader.length()
        ticks = range(0, length, 1 + length // _TICKS_SEARCHED_FOR_MODES)
        return [(VARIABLES, *address) for address in find_modes([self._variables(tick) for tick in ticks])]

    def _variables(self, tick: int) -> dict[str, Any]:
        try:
            variables = json.loads(self.reader.variables(tick) or b"{}")
        except (ValueError, RecursionError):
            variables = None
        return variables if isinstance(variables, dict) else {"…": "too large or garbled to show"}

    def _commands(self, tick: Tick) -> dict[str, float]:
        return dict(zip(self._motors, np.frombuffer(tick.commands).tolist(), strict=False))

    def _observe(self, ticks: Sequence[Tick]) -> dict[str, Any]:
        """The observation at the last of the ticks. The others make its histories."""
        for earlier in ticks[:-1]:
            self._observer.observe(earlier.frame)
            self._observer.remember(self._commands(earlier))
        return self._observer.observe(ticks[-1].frame)

    def _answer(self, request: bytes) -> bytes:
        """Answers the decoder. The encoder measures only states that it has seen, so it is first shown this one."""
        (subject, side, _), state = wire.REQUEST.unpack_from(request), request[wire.REQUEST.size :]
        encoder, data = self._match.encoder, self._match.simulation.data
        if state and state != self._state:
            data.qpos[:], data.qvel[:] = np.split(np.frombuffer(state), [len(data.qpos)])
            self._poses, self._state = self._poses + 1, state
            encoder.encode(self._poses)
        return encoder.answer(wire.REQUEST.pack(subject, side, self._poses) + state)


_inspector = lru_cache(maxsize=1)(_Inspector)


def _searched(parts: dict[str, Any]) -> dict[str, Any]:
    """What a search looks through. A history repeats its names in every entry, so only its newest is kept."""
    observation = dict(parts[OBSERVATION])
    for key in _HISTORIES:
        observation[key] = {str(place): entry for place, entry in list(enumerate(observation[key]))[-1:]}
    return parts | {PRINTED: {}, OBSERVATION: observation}


def _contacts(records: Sequence[dict[str, Any]]) -> Contacts:
    points, forces = (np.reshape([each[key] for each in records], (-1, 3)) for key in ("position", "force_on_me"))
    strongest = np.argsort(-np.linalg.norm(forces, axis=1))[:_MAX_CONTACTS]
    return Contacts(points[strongest], forces[strongest], [records[at]["other_kind"] == "opponent" for at in strongest])
