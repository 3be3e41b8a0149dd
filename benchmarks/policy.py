"""What measuring a policy costs, beside playing it in our own process."""

import time
from typing import Any

import numpy as np

from benchmarks.report import one_core, print_table
from engine.tasks.briefs import starter
from engine.tasks.environment import Choices, Environment
from engine.tasks.episodes import play
from engine.tasks.player import Player
from engine.tasks.registry import find_task, open_environment, why_unplayable
from engine.tasks.task import Episode, Task
from studio.background.pool import Control
from studio.background.workers import Workers
from studio.experiments.policy.measurement import measure

_TASKS = ("hopper", "half-cheetah", "humanoid", "pong-pixels", "battle")
_STEPS, _STARTS = 1500, 10


def main() -> None:
    if reason := why_unplayable(find_task(_TASKS[0])):
        return print(f"Policies are not measured. {reason}")
    with one_core():
        rows = [_step_costs(find_task(name)) for name in _TASKS]
    headings = ("Task", "Unsandboxed, µs a step", "Measuring adds, µs a step", "Start, ms an episode", "With starts")
    print_table("Policies: CPU time on one core (at most 60 µs added for vector observations)", headings, rows)
    one, two = (_seconds_to_measure(find_task("half-cheetah"), count) for count in (1, 2))
    row = (f"{one:.2f}", f"{two:.2f}", f"{one / two:.2f}")
    print_table("Policies: 30 episodes of half-cheetah", ("One worker, s", "Two workers, s", "Speed-up"), [row])


def _step_costs(task: Task) -> tuple[str, ...]:
    world, source = open_environment(task), starter(task)
    episodes = task.episodes("authoring")
    play(world, task, source, episodes[0], True)
    start, counted = np.mean([_start_seconds(world, task, source, episodes[0]) for _ in range(_STARTS)], 0)
    bare = sandboxed = 0.0
    steps = played = 0
    for episode in episodes:
        began = time.process_time()
        _play_bare(world, source, episode)
        between = time.process_time()
        outcome = play(world, task, source, episode, True)
        sandboxed += time.process_time() - between + outcome.cpu_seconds - counted
        bare, steps, played = bare + between - began, steps + outcome.steps, played + 1
        if steps > _STEPS:
            break
    added = (sandboxed - bare) / steps
    with_starts = added + start * played / steps
    return (
        task.name,
        f"{bare / steps * 1e6:.0f}",
        f"{added * 1e6:.0f}",
        f"{start * 1e3:.1f}",
        f"{with_starts * 1e6:.0f}",
    )


def _start_seconds(world: Environment, task: Task, source: str, episode: Episode) -> tuple[float, float]:
    """Of a new process, up to its first action, and its end: in all, and the part that `play`'s clocks count."""
    observations = world.reset(episode)
    began = time.process_time()
    with Player(task, source, episode, True) as player:
        ready = player.cpu_seconds()
        player.act(world, observations)
        loading = player.cpu_seconds() - ready
    host = time.process_time() - began
    return host + player.cpu_seconds(), host + loading


def _play_bare(world: Environment, source: str, episode: Episode) -> None:
    namespace: dict[str, Any] = {}
    exec(source, namespace)
    acts, observations = {}, world.reset(episode)
    while observations:
        actions = {}
        for seat, observation in observations.items():
            if seat not in acts:
                acts[seat] = namespace["make_policy"](seat)
            action = acts[seat](observation)
            actions[seat] = action if isinstance(world.legal(seat), Choices) else np.asarray(action, float)
        observations = world.step(actions)[0]


def _seconds_to_measure(task: Task, count: int) -> float:
    with Workers(count) as pool:
        measure(pool, Control(), task, starter(task), "authoring", 8)
        began = time.perf_counter()
        measure(pool, Control(), task, starter(task), "authoring", 30)
        return time.perf_counter() - began
