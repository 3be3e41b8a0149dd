import pytest

from engine.tasks.registry import find_task, open_environment
from engine.tasks.task import Episode
from tests.support.task_players import at_random


def hands(side, choose):
    """Each hand but the last as the policy is told of it, with its reward."""
    env, told = open_environment(find_task("kuhn-poker")), []
    seen = env.reset(Episode(3, "novice", side))
    while seen:
        seen, reward = env.step({0: choose(seen[0], env.legal(0))})
        if seen and reward:
            told.append((seen[0]["last_hand"], reward))
    return told


@pytest.mark.parametrize("side", [0, 1])
def test_every_hand_pays_by_the_rules_and_a_fold_shows_no_card(side):
    told = hands(side, at_random(0))
    assert len(told) == 99
    for hand, reward in told:
        moves = hand["moves"]
        if moves[-2:] == [1, 0]:
            assert hand["opponent_card"] is None
            chips = -1 if (len(moves) - 1) % 2 == side else 1
        else:
            chips = (1 + moves[-1]) * (1 if hand["card"] > hand["opponent_card"] else -1)
        assert (hand["chips"], reward) == (chips, chips / 100)


def test_the_deals_do_not_depend_on_the_play_and_the_other_side_gets_the_other_cards():
    def cards(side, action):
        return [hand["card"] for hand, _ in hands(side, lambda obs, legal: action)]

    assert cards(0, 0) == cards(0, 1)
    assert all(first != second for first, second in zip(cards(0, 0), cards(1, 0), strict=True))
