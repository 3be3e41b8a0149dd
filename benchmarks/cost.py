"""The CPU time of one game, beside its floor."""

import time
from collections import Counter
from dataclasses import dataclass
from typing import Any

import mujoco
import numpy as np

from engine.arena.simulation import settle
from engine.match.game import Game, set_up
from engine.match.match import Match
from engine.rules import GAME
from engine.sandbox.controller import Controller
from engine.util.mjcf_compiler import compile_mjcf

PHASES = ("physics", "observation", "controllers", "judging")


@dataclass(frozen=True)
class Cost:
    """Seconds of CPU time, sandboxes included and set-up left out."""

    ticks: int
    total: float
    floor: float
    phases: dict[str, float]
    recording_bytes: int

    @property
    def ratio(self) -> float:
        return self.total / self.floor


def measure(game: Game) -> Cost:
    spent: Counter[str] = Counter()
    with set_up(game) as table:
        match = table.match
        _clock(match.simulation, "advance", spent)
        for method in ("observe", "command"):
            _clock(match, method, spent)
        _clock(match.encoder, "answer", spent)
        started = time.process_time()
        while not match.verdict:
            table.step()
        engine = time.process_time() - started
        sandboxes = sum(player.cpu_seconds() for player in table.players if isinstance(player, Controller))
    physics, observe, command, answer = (spent[key] / 1e9 for key in ("advance", "observe", "command", "answer"))
    split = (physics, observe + answer, command - answer + sandboxes, engine - physics - observe - command)
    phases = dict(zip(PHASES, split, strict=True))
    return Cost(match.tick, engine + sandboxes, _floor(match), phases, len(match.recording.to_bytes()))


def _clock(owner: object, name: str, spent: Counter[str]) -> None:
    method = getattr(owner, name)

    def timed(*arguments: Any) -> Any:
        started = time.thread_time_ns()
        value = method(*arguments)
        spent[name] += time.thread_time_ns() - started
        return value

    setattr(owner, name, timed)


def _floor(match: Match) -> float:
    """The game's commands through stock `mj_step` and nothing else. It must end in the same pose, to the bit."""
    model = compile_mjcf(match.arena.xml)
    data = mujoco.MjData(model)
    data.qpos[:] = match.arena.start_qpos
    settle(model, data)
    commands, ctrl = match.recording.commands(), data.ctrl
    started = time.process_time()
    for row in commands:
        ctrl[:] = row
        mujoco.mj_step(model, data, GAME.substeps)
    seconds = time.process_time() - started
    if not (match.simulation.breakdown or match.simulation.outgrew_default_memory):
        np.testing.assert_array_equal(data.qpos, match.simulation.data.qpos, "the game differs from stock MuJoCo")
    return seconds
