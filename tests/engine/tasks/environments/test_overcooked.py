from random import Random

import pytest

from engine.tasks.registry import find_task, open_environment
from engine.tasks.task import Episode

ACTIONS = "UDRL.!"
ONION_TO_POT = "L!RU!"


@pytest.fixture
def kitchen():
    """Seat 0 is beside the left onions, and seat 1 beside the right ones."""
    env = open_environment(find_task("overcooked"))
    for seed in range(1000):
        seen = env.reset(Episode(seed))[0]
        if (seen["me"]["position"], seen["partner"]["position"]) == ((1, 1), (3, 1)):
            return env
    raise AssertionError("no seed starts there")


def do(env, first, second=""):
    """What seat 0 then sees, and the reward."""
    total = 0
    for mine, theirs in zip(first, second.ljust(len(first), "."), strict=True):
        seen, reward = env.step({0: ACTIONS.index(mine), 1: ACTIONS.index(theirs)})
        total += reward
    return seen[0], total


def test_a_soup_can_be_cooked_and_served_but_not_taken_early(kitchen):
    assert do(kitchen, ONION_TO_POT * 3)[0]["pot"] == {"onions": 3, "cooked": 1}
    assert do(kitchen, "LD!URU" + "!" * 13)[0]["me"]["holding"] == "dish"
    seen, _ = do(kitchen, "!")
    assert (seen["me"]["holding"], seen["pot"]) == ("soup", {"onions": 0, "cooked": 0})
    seen, reward = do(kitchen, "DRD!")
    assert (seen["me"]["holding"], reward) == ("", 20)


def test_a_full_pot_takes_no_onion_and_the_hatch_takes_only_soup(kitchen):
    seen, reward = do(kitchen, ONION_TO_POT * 4 + "DRD!")
    assert (seen["me"]["holding"], seen["pot"]["onions"], reward) == ("onion", 3, 0)


def test_a_counter_holds_one_thing(kitchen):
    seen, _ = do(kitchen, "L!U!L!U!")
    assert (seen["counters"], seen["me"]["holding"]) == ([(1, 0, "onion")], "onion")
    seen, _ = do(kitchen, "RU!LU!")
    assert (seen["counters"], seen["me"]["holding"]) == ([], "onion")


@pytest.mark.parametrize(
    ("first", "second", "columns"), [("R", "L", (1, 3)), ("RR", ".L", (2, 3)), ("RL", ".L", (1, 2))]
)
def test_cooks_may_follow_each_other_but_neither_meet_nor_swap(kitchen, first, second, columns):
    seen, _ = do(kitchen, first, second)
    assert (seen["me"]["position"][0], seen["partner"]["position"][0]) == columns


@pytest.mark.parametrize("seed", range(10))
def test_in_any_play_the_cooks_stay_apart_on_the_floor_for_400_steps(seed):
    env, random, steps = open_environment(find_task("overcooked")), Random(seed), 0
    seen = env.reset(Episode(seed))
    while seen:
        cells = {view["me"]["position"] for view in seen.values()}
        assert len(cells) == 2
        assert all(1 <= x <= 3 and 1 <= y <= 2 for x, y in cells)
        assert seen[0]["me"] == seen[1]["partner"]
        assert seen[0]["pot"]["onions"] == 3 or seen[0]["pot"]["cooked"] == 0
        seen, _ = env.step({seat: random.randrange(6) for seat in seen})
        steps += 1
    assert steps == 400


def test_every_start_is_either_for_practice_or_measured_and_is_played_once():
    env = open_environment(task := find_task("overcooked"))
    starts = [str(env.reset(episode)) for block in ("authoring", "measurement") for episode in task.episodes(block)]
    assert len(starts) == len(set(starts)) == 6 * 5 * 4 * 4
