"""Replays for a model to read: a game as compact JSON, sampled twice a second.

A recording holds no observations, so the game is simulated again from its exact commands. No controller runs.
"""

import json
import math
from collections.abc import Callable, Iterator
from contextlib import nullcontext
from functools import partial
from itertools import islice
from typing import Any

import numpy as np

from engine.arena.arena import Arena
from engine.arena.sides import BLUE, RED
from engine.match.game import Game, robot_of
from engine.match.match import Match, Player
from engine.match.observations import ObservationReader, as_json
from engine.match.players import Script
from engine.match.result import Result
from engine.observation.schema import KEYS
from engine.physics.accelerator import accelerated
from engine.rules import GAME
from engine.util.arrays import Floats
from harnesses.design.contract import Run
from harnesses.design.feedback import MAX_NAME_LENGTH, outcome
from harnesses.prompt_text import clipped

SAMPLES_A_SECOND = 2
OMITTED_KEYS = tuple(key for key in KEYS if key.endswith(("_grid", "_history", "_robot")))
MAX_CHARACTERS = 200_000
_STRIDE = round(1 / (SAMPLES_A_SECOND * GAME.control_dt))
_ROUNDED_KEYS = ("contacts", "opponent_proximity")
_BY_MOTOR = ("command", "commands", "my_actuator_velocity", "opponent_actuator_velocity")
_compact = partial(json.dumps, separators=(",", ":"))

Record = dict[str, Any]
Sampler = Callable[[Game, Floats], Record]  # makes a replay's samples from a game and its commands


def observation_replay(run: Run, game: Game, limit: int = MAX_CHARACTERS) -> str:
    """A replay of red's whole observation and its command, in at most `limit` characters."""
    return _replay(run, game, _observed, limit)


def motion_replay(run: Run, game: Game, limit: int = MAX_CHARACTERS, *, both: bool = False) -> str:
    """A replay, to the last step, of red's motion and blue's position or, with `both`, its motion."""
    return _replay(run, game, partial(_motion, both=both), limit)


def _moments(game: Game, commands: Floats) -> Iterator[tuple[list[Record], list[Record]]]:
    """Yields each step's observations and commands, by side. Read them before advancing to the next step."""
    arena = Arena(robot_of(game.red), robot_of(game.blue), game.seed)
    with nullcontext() if game.settings.stock_physics else accelerated(arena.model):
        match = Match(arena, game.max_t)
        motors = match.recording.motors
        given = np.hsplit(commands, [len(motors[RED])])
        players: list[Player | None] = [Script(rows) if rows.size else None for rows in given]
        readers = [ObservationReader(match, side) for side in (RED, BLUE)]
        for step in range(len(commands)):
            named = [dict(zip(motors[side], given[side][step].tolist(), strict=True)) for side in (RED, BLUE)]
            yield [reader.read() for reader in readers], named
            match.step(players)


def _replay(run: Run, game: Game, sample: Sampler, limit: int) -> str:
    result, recording = run.played(game)
    return str(run.compute(partial(_replay_json, game, result, recording.commands(), sample, limit)))


def _replay_json(game: Game, result: Result, commands: Floats, sample: Sampler, limit: int) -> str:
    heading = {"seed": game.seed, "outcome": outcome(result), "reason": result.reason, "steps": result.ticks}
    return _fit_to_limit(heading | sample(game, commands), limit)


def _observed(game: Game, commands: Floats) -> Record:
    samples = []
    for step, ((obs, _), (command, _)) in enumerate(_moments(game, commands)):
        if step % _STRIDE == 0:
            seen = {key: as_json(obs[key]) for key in KEYS if key not in OMITTED_KEYS}
            seen |= {key: _rounded(seen[key], ".6g") for key in _ROUNDED_KEYS}
            samples.append(_timed(step) | {"command": command, "obs": seen})
    return {"samples": samples}


def _motion(game: Game, commands: Floats, both: bool) -> Record:
    replay: Record = {}
    samples = []
    for step, ((mine, theirs), given) in enumerate(_moments(game, commands)):
        if step == 0:
            before = theirs["my_pos"]
            replay = {f"{who}_mass": mine[f"{who}_mass"] for who in ("my", "opponent")}
            replay |= {f"{who}_spawn": mine[f"{who}_pos"] for who in ("my", "opponent")}
        if step % _STRIDE == 0 or step == len(commands) - 1:
            opponent = _robot(theirs, given[BLUE])
            opponent = opponent if both else {key: opponent[key] for key in ("position", "edge_distance")}
            between = {
                "me": _robot(mine, given[RED]),
                "opponent": opponent | {"displacement": math.dist(theirs["my_pos"], before)},
                "separation": mine["distance_to_opponent"],
                "contact": mine["opponent_contact"],
                "force": mine["opponent_contact_force"],
            }
            samples.append(_timed(step) | between)
        before = theirs["my_pos"]
    return dict(_rounded(as_json(replay | {"samples": samples}), ".4f"))


def _robot(obs: Record, commands: dict[str, float]) -> Record:
    return {
        "position": obs["my_pos"],
        "yaw_pitch_roll": [obs["my_yaw"], obs["my_pitch"], obs["my_roll"]],
        "velocity": obs["my_velocity"],
        "angular_velocity": obs["my_angular_velocity"],
        "edge_distance": obs["my_edge_distance"],
        "tipping": obs["is_tipping"],
        "ground_contact": obs["ground_contact"],
        "inactivity_timer": obs["my_inactivity_timer"],
        "commands": commands,
    }


def _timed(step: int) -> Record:
    return {"step": step, "time": round(step * GAME.control_dt, 6)}


def _rounded(value: Any, form: str) -> Any:
    if isinstance(value, dict):
        return {key: _rounded(inner, form) for key, inner in value.items()}
    if isinstance(value, list):
        return [_rounded(inner, form) for inner in value]
    return float(format(value, form)) if isinstance(value, float) else value


def _fit_to_limit(replay: Record, limit: int) -> str:
    """Returns the replay's JSON. To fit the limit, long lists are cut, then samples dropped, and a note says so."""
    samples = replay["samples"]
    text = _compact(replay)
    entries, stride = GAME.proximity_limit, 1
    while len(text) > limit and stride <= 2 * len(samples):
        if entries > 4:
            entries //= 2
        else:
            stride *= 2
        note = f"Shortened: at most {entries} contacts, pairs or motors a list, and one sample in {stride}."
        kept = [_shortened(sample, entries) for sample in samples[::-stride][::-1]]
        text = _compact({"note": note} | replay | {"samples": kept if stride <= len(samples) else []})
    return text


def _shortened(value: Any, entries: int, key: str = "") -> Any:
    if isinstance(value, dict) and key in _BY_MOTOR:
        return {clipped(name, MAX_NAME_LENGTH): number for name, number in islice(value.items(), entries)}
    if isinstance(value, dict):
        return {name: _shortened(inner, entries, name) for name, inner in value.items()}
    if isinstance(value, list):
        return [_shortened(inner, entries) for inner in value[:entries]]
    return clipped(value, MAX_NAME_LENGTH) if isinstance(value, str) else value
