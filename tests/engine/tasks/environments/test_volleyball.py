import math

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine.tasks import volleyball_rules
from engine.tasks.registry import find_task, open_environment
from engine.tasks.task import Episode
from engine.tasks.volleyball_rules import Body


def fly(ball, steps, slimes=()):
    for _ in range(steps):
        volleyball_rules.move_ball(ball, slimes)
    return ball


@pytest.mark.parametrize("side", [-1, 1])
def test_a_low_ball_bounces_off_the_net_and_a_high_one_passes(side):
    assert fly(Body(2 * side, 2.5, -20 * side), 4).vx == pytest.approx(20 * side)
    assert fly(Body(2 * side, 6, -20 * side), 6).x * side < 0


def test_a_ball_bounces_off_the_wall():
    assert fly(Body(23, 10, 15), 3).vx == -15


def test_a_jumping_slime_hits_harder_than_a_standing_one():
    standing, jumping = (fly(Body(10, 2.2, 0, -10), 1, (Body(10, 0, 0, rise),)).vy for rise in (0, 5))
    assert standing == pytest.approx(10.98)
    assert jumping == pytest.approx(standing + 10)


def test_a_slime_jumps_only_from_the_ground():
    slime, heights = Body(10, 0), []
    for _ in range(90):
        volleyball_rules.move_slime(slime, volleyball_rules.JUMP)
        heights.append(slime.y)
    assert 2.7 < max(heights) < 3.1
    assert heights.count(0) == 3


@settings(derandomize=True, deadline=None, max_examples=150)
@given(
    st.floats(1, 6),
    st.floats(0.6, 3),
    st.floats(-22, 22),
    st.lists(st.sampled_from(volleyball_rules.ACTIONS), min_size=30),
)
def test_no_slime_can_push_a_ball_through_the_net(x, y, vx, actions):
    ball, slime = Body(x, y, vx), Body(4, 0)
    for action in actions:
        volleyball_rules.move_slime(slime, action)
        volleyball_rules.move_ball(ball, (slime,))
        assert volleyball_rules.NEAREST <= slime.x <= volleyball_rules.FURTHEST
        assert all(map(math.isfinite, ball.state()))
        if not volleyball_rules.BALL_RADIUS < ball.y < volleyball_rules.NET_HEIGHT:
            break
        assert 1 - 1e-9 <= ball.x <= volleyball_rules.BALL_LIMIT


def test_the_second_side_mirrors_the_serve():
    env = open_environment(find_task("slime-volleyball"))
    first, second = (env.reset(Episode(5, "expert", side))[0] for side in (0, 1))
    assert first[6] == -second[6] != 0
    assert first[7] == second[7]


def test_a_slime_that_hides_in_the_corner_loses_at_the_fifth_point():
    env = open_environment(find_task("slime-volleyball"))
    seen, rewards = env.reset(Episode(5, "expert")), []
    while seen:
        seen, reward = env.step({0: volleyball_rules.BACK})
        rewards.append(reward)
    assert (rewards.count(-1), rewards[-1]) == (5, -1)
