"""Replays for a model to read: a game sampled twice a second, as short tables or as the competition's JSON.

A recording holds no observations, so the game is simulated again from its exact commands. No controller runs.
"""

import json
import math
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from engine.arena.sides import BLUE, RED, SIDES
from engine.match.game import Game, robot_of, set_up
from engine.match.observations import ObservationReader, as_json
from engine.match.players import Script
from engine.match.result import Result
from engine.observation.schema import KEYS
from engine.rules import GAME
from engine.util.arrays import Floats
from harnesses.design.contract import Run
from harnesses.design.feedback import MAX_NAME_LENGTH, outcome
from harnesses.design.replay_tables import BY_MOTOR, LEGEND, Record, as_tables, count_tokens
from harnesses.prompt_text import clipped

SAMPLES_A_SECOND = 2
OMITTED_KEYS = tuple(key for key in KEYS if key.endswith(("_grid", "_history", "_robot")))
MAX_TOKENS = 8000  # of all the compact replays in a prompt or a tool's result
MAX_CHARACTERS = 200_000  # of the full ones
_STRIDE = round(1 / (SAMPLES_A_SECOND * GAME.control_dt))
_ROUNDED_KEYS = ("contacts", "opponent_proximity")
_compact = partial(json.dumps, separators=(",", ":"))


class Shown(NamedTuple):
    """A game to replay, and the side that is `me` in it."""

    game: Game
    side: int = RED


Sampler = Callable[[Shown, Floats], Record]  # makes a replay's samples from a game and its commands


def compact_replays(run: Run, games: Sequence[Shown], sample: Sampler, tokens: int = MAX_TOKENS) -> list[str]:
    """The games as tables, after a note on how to read them, in at most `tokens` in all."""
    write = partial(as_tables, tokens=(tokens - count_tokens(LEGEND)) // len(games) - 2)
    first, *others = (_replay(run, shown, sample, write) for shown in games)
    return [f"{LEGEND}\n\n{first}", *others]


def full_replays(run: Run, games: Sequence[Shown], sample: Sampler, characters: int = MAX_CHARACTERS) -> list[str]:
    """The games as the competition's JSON, in at most `characters` in all."""
    return [_replay(run, shown, sample, partial(_as_json, limit=characters // len(games))) for shown in games]


def _moments(shown: Shown, commands: Floats) -> Iterator[tuple[list[Record], list[Record]]]:
    """Yields each step's observations and commands, mine first. Read them before advancing to the next step."""
    game, sides = shown.game, (RED, BLUE) if shown.side == RED else (BLUE, RED)
    given = np.hsplit(commands, [len(robot_of(game.red).motors)])
    with set_up(game, stand_ins={side: Script(rows) for side, rows in enumerate(given) if rows.size}) as running:
        motors = running.match.recording.motors
        readers = [ObservationReader(running.match, side) for side in sides]
        for step in range(len(commands)):
            named = [dict(zip(motors[side], given[side][step].tolist(), strict=True)) for side in sides]
            yield [reader.read() for reader in readers], named
            running.step()


def _replay(run: Run, shown: Shown, sample: Sampler, write: Callable[[Record], str]) -> str:
    result, recording = run.played(shown.game)
    return str(run.compute(partial(written_replay, shown, result, recording.commands(), sample, write)))


def written_replay(
    shown: Shown, result: Result, commands: Floats, sample: Sampler, write: Callable[[Record], str]
) -> str:
    """One game's replay, simulated in this process for as many steps as there are commands."""
    ending = {"outcome": outcome(result, SIDES[shown.side]), "reason": result.reason, "steps": result.ticks}
    swapped = {} if shown.side == RED else {"colours": "swapped"}
    return write({"seed": shown.game.seed} | swapped | ending | sample(shown, commands))


def observations(shown: Shown, commands: Floats, *, to_the_end: bool = False) -> Record:
    """Samples my whole observation and my command. `to_the_end` adds the last step, which the competition does not."""
    samples = []
    for step, ((obs, _), (command, _)) in enumerate(_moments(shown, commands)):
        if step % _STRIDE == 0 or (to_the_end and step == len(commands) - 1):
            seen = {key: as_json(obs[key]) for key in KEYS if key not in OMITTED_KEYS}
            seen |= {key: _rounded(seen[key], ".6g") for key in _ROUNDED_KEYS}
            samples.append(_timed(step) | {"command": command, "obs": seen})
    return {"samples": samples}


def motion(shown: Shown, commands: Floats, *, both: bool = False) -> Record:
    """Samples, to the last step, my motion and the opponent's position or, with `both`, its motion."""
    replay: Record = {}
    samples = []
    for step, ((mine, theirs), (my_command, their_command)) in enumerate(_moments(shown, commands)):
        if step == 0:
            before = theirs["my_pos"]
            replay = {f"{who}_mass": mine[f"{who}_mass"] for who in ("my", "opponent")}
            replay |= {f"{who}_spawn": mine[f"{who}_pos"] for who in ("my", "opponent")}
        if step % _STRIDE == 0 or step == len(commands) - 1:
            opponent = _robot(theirs, their_command)
            opponent = opponent if both else {key: opponent[key] for key in ("position", "edge_distance")}
            between = {
                "me": _robot(mine, my_command),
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


def _as_json(replay: Record, limit: int) -> str:
    """The replay's JSON. To fit the limit, lists of contacts are cut, then samples dropped, and a note says so."""
    samples = replay["samples"]
    text = _compact(replay)
    entries, stride = GAME.proximity_limit, 1
    while len(text) > limit and stride <= 2 * len(samples):
        if entries > 4:
            entries //= 2
        else:
            stride *= 2
        note = f"Shortened: at most {entries} contacts or pairs a list, and one sample in {stride}."
        kept = [_shortened(sample, entries) for sample in samples[::-stride][::-1]]
        text = _compact({"note": note} | replay | {"samples": kept if stride <= len(samples) else []})
    return text


def _shortened(value: Any, entries: int, key: str = "") -> Any:
    if isinstance(value, dict) and key in BY_MOTOR:
        return {clipped(name, MAX_NAME_LENGTH): number for name, number in value.items()}
    if isinstance(value, dict):
        return {name: _shortened(inner, entries, name) for name, inner in value.items()}
    if isinstance(value, list):
        return [_shortened(inner, entries) for inner in value[:entries]]
    return clipped(value, MAX_NAME_LENGTH) if isinstance(value, str) else value
