from dataclasses import replace

import numpy as np
import pytest

from engine.tasks.registry import find_task, open_environment
from engine.tasks.task import Episode
from tests.support.task_players import UNITS, at_random, attacker, disc, play, sighted

NAMES = ["gather", "adversarial-pursuit-predator", "adversarial-pursuit-prey", "battle", "combined-arms"]


def world_with(name, **options):
    task = find_task(name)
    return open_environment(replace(task, options={**task.options, **options}))


@pytest.mark.parametrize("name", NAMES)
def test_seeds_start_differently_and_earlier_episodes_leave_no_trace(name):
    task, env = find_task(name), world_with(name, steps=30)
    first, *others = task.episodes("authoring")[:: max(1, len(task.opponents)) * task.sides][:20]

    def start(episode):
        return b"".join(view.tobytes() for view in env.reset(episode).values())

    before = start(first), play(env, first, at_random(0))
    assert len({before[0], *map(start, others)}) == 20
    play(env, others[0], at_random(1))
    assert (start(first), play(env, first, at_random(0))) == before


@pytest.mark.parametrize(
    ("name", "side", "actions"),
    [
        ("gather", 0, [33] * 16),
        ("adversarial-pursuit-predator", 0, [13] * 7),
        ("adversarial-pursuit-prey", 0, [None] * 7 + [9] * 14),
        ("battle", 1, [None] * 16 + [21] * 16),
        ("combined-arms", 0, [9] * 8 + [25] * 8),
        ("combined-arms", 1, [None] * 16 + [9] * 8 + [25] * 8),
    ],
)
def test_seats_and_their_actions_are_as_the_briefs_say(name, side, actions):
    env = world_with(name)
    seats = env.reset(Episode(1, "novice", side))
    expected = {seat: count for seat, count in enumerate(actions) if count}
    assert {seat: len(env.legal(seat).allowed) for seat in seats} == expected


def test_moves_are_numbered_as_the_brief_says():
    env = world_with("gather", size=9, counts=[1, 1])
    for action, move in enumerate(disc(3)):
        moved = 0
        for seed in range(30):
            before = sighted(env.reset(Episode(seed))[0], [3])
            after = sighted(env.step({0: action})[0][0], [3])
            if len(before) == len(after) == 1:
                assert tuple(before[0] - after[0]) in (move, (0, 0))
                moved += tuple(before[0] - after[0]) == move
        assert moved


def test_food_pays_as_the_brief_says_and_the_ceiling_is_all_of_it():
    env = world_with("gather", size=6, counts=[1, 1])
    seen, rewards = env.reset(Episode(1)), []
    while seen:
        seen, reward = env.step({0: attacker(seen[0], env.legal(0))})
        rewards.append(reward + 0.01)
    assert rewards[-5:] == pytest.approx([0.4, 0.4, 0.4, 0.4, 4.9], abs=1e-5)
    assert find_task("gather").ceiling == pytest.approx(sum(rewards) * 240 / 16, abs=1e-3)


@pytest.mark.parametrize(("name", "counts"), [("battle", [1, 1]), ("combined-arms", [1, 0, 1, 0])])
def test_a_duel_pays_as_the_brief_says(name, counts):
    env = world_with(name, counts=counts, size=14, steps=1000)

    def rewards(opponent, policy):
        seen, paid = env.reset(Episode(2, opponent)), []
        while seen:
            seen, reward = env.step({0: policy(seen[0], env.legal(0))})
            paid.append(round(reward, 3))
        return paid

    won = rewards("novice", attacker)
    assert (set(won[:-1]), won[-1]) == ({-0.005, 0.095}, 4.895)
    lost = rewards("expert", lambda obs, legal: UNITS[len(legal.allowed)][0].index((0, 0)))
    assert lost[-1] == -5


def test_a_kept_observation_is_not_overwritten():
    env = world_with("battle")
    seen = env.reset(Episode(1, "expert"))
    kept = seen[0].copy()
    env.step(dict.fromkeys(seen, 0))
    assert np.array_equal(seen[0], kept)
