"""Plays a policy on the authoring seeds: python local/play.py POLICY.py [EPISODES]

An unshielded workspace gets a copy of this, beside its task. Unlike `evaluate`, it checks no import, action or limit.
"""

import pickle
import runpy
import sys
from collections.abc import Callable
from pathlib import Path
from pkgutil import resolve_name
from statistics import fmean
from typing import Any

import numpy as np

from engine.tasks.environment import Action, Choices, Controls, Environment
from engine.tasks.task import Episode, Task


def play(environment: Environment, make_policy: Callable[[int], Callable[[Any], Any]], episode: Episode) -> float:
    observations = environment.reset(episode)
    policies, score = {}, environment.score_at_reset
    while observations:
        actions: dict[int, Action] = {}
        for seat, observation in observations.items():
            if seat not in policies:
                policies[seat] = make_policy(seat)
            action, legal = policies[seat](observation), environment.legal(seat)
            if isinstance(legal, Controls):
                action = np.clip(action, legal.low, legal.high)
            actions[seat] = int(action) if isinstance(legal, Choices) else action
        observations, reward = environment.step(actions)
        score += reward
    return score


def main(path: str, episodes: str = "") -> None:
    task: Task = pickle.loads(Path(__file__).with_name("task.pickle").read_bytes())
    environment, make_policy = resolve_name(task.adapter)(task), runpy.run_path(path)["make_policy"]
    scores = []
    for episode in task.episodes("authoring", int(episodes) if episodes else None):
        scores.append(play(environment, make_policy, episode))
        print(episode, scores[-1])
    print(f"Mean of {len(scores)} episodes: {fmean(scores):.6g}")


if __name__ == "__main__":
    main(*sys.argv[1:])
