import json
import re
from functools import cache
from itertools import islice

import numpy as np
import pytest

from engine.tasks.briefs import brief, starter
from engine.tasks.environment import Choices
from engine.tasks.registry import find_task, open_environment, tasks

pytestmark = pytest.mark.parametrize("name", [name for name, task in tasks().items() if not task.unavailable])


@cache
def environment_of(name):
    return open_environment(find_task(name))


def random_play(env, episode):
    """Each step's observations and the reward before them, as text."""
    random = np.random.default_rng(episode.seed)
    seen, reward = env.reset(episode), 0.0
    while True:
        yield json.dumps([seen, reward], default=lambda array: [hash(array.tobytes()), array.shape])
        if not seen:
            return
        seen, reward = env.step({seat: any_action(random, env.legal(seat)) for seat in seen})


def any_action(random, legal):
    if isinstance(legal, Choices):
        return legal.allowed[random.integers(len(legal.allowed))]
    return random.uniform(legal.low, legal.high, legal.count)


def test_a_seeded_episode_repeats_exactly_after_another_and_prints_nothing(name, capfd):
    episode, *_, other = find_task(name).episodes("authoring")
    env = environment_of(name)
    first = list(random_play(env, episode))
    between = list(islice(random_play(env, other), 100))
    assert list(random_play(env, episode)) == first
    assert between != first[:100]
    assert capfd.readouterr() == ("", "")


def test_the_starter_makes_legal_moves(name):
    task, env, policy = find_task(name), environment_of(name), {}
    exec(starter(task), policy)
    seen = env.reset(task.episodes("authoring")[0])
    for _ in range(8):
        actions = {seat: policy["make_policy"](seat)(obs) for seat, obs in seen.items()}
        for seat, action in actions.items():
            legal = env.legal(seat)
            assert action in legal.allowed if isinstance(legal, Choices) else len(action) == legal.count
        if actions:
            seen, _ = env.step({seat: np.array(a) if isinstance(a, list) else a for seat, a in actions.items()})


def test_the_brief_holds_no_measurement_seed(name):
    task = find_task(name)
    numbers = {int(number) for number in re.findall(r"\d+", brief(task).replace(",", ""))}
    assert task.episode_count in numbers
    assert numbers.isdisjoint(task.measurement.first(task.seeds))
