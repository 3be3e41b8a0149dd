import pytest

from engine.tasks.registry import find_task, open_environment
from engine.tasks.task import Episode
from tests.support.task_players import at_random, play


@pytest.mark.parametrize("name", ["tic-tac-toe", "connect-four"])
@pytest.mark.parametrize("side", [0, 1])
def test_the_second_side_finds_the_opponents_first_move_made(name, side):
    board = open_environment(find_task(name)).reset(Episode(1, "novice", side))[0]["observation"]
    assert board.sum((0, 1)).tolist() == [0, side]


def test_a_mark_is_seen_where_the_brief_says_and_its_cell_is_no_longer_legal():
    env = open_environment(find_task("tic-tac-toe"))
    env.reset(Episode(1, "novice"))
    seen, _ = env.step({0: 3 * 1 + 2})
    assert seen[0]["observation"][1, 2, 0] == 1
    assert len(env.legal(0).allowed) == 7
    assert 5 not in env.legal(0).allowed


def test_a_disc_falls_to_the_last_row():
    env = open_environment(find_task("connect-four"))
    env.reset(Episode(1, "novice"))
    assert env.step({0: 2})[0][0]["observation"][5, 2, 0] == 1


@pytest.mark.parametrize("side", [0, 1])
def test_wins_draws_and_losses_are_scored_for_the_policy_on_either_side(side):
    env = open_environment(find_task("tic-tac-toe"))

    def scores(opponent):
        return {play(env, Episode(seed, opponent, side), at_random(seed)) for seed in range(60)}

    assert scores("novice") == {-1, 0, 1}
    assert scores("master") == {-1, 0}
