import itertools
import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.match.inactivity import SAMPLES, still_ticks
from engine.util.jit import compiled


def timers(path):
    trail, count, advance = np.zeros((SAMPLES, 3)), 0, compiled(still_ticks)
    for tick, point in enumerate(path):
        count = advance(trail, tick, count, *map(float, point))
        yield count


def loses_at(position):
    return next((tick for tick, count in enumerate(timers(map(position, range(4000)))) if count >= 1000), None)


@pytest.mark.parametrize(
    ("position", "tick"),
    [
        (lambda t: (0, 0, 0), 1000),
        (lambda t: ({1: -0.49, 2: 0.49}.get(t, 0), 0, 0), 1002),
        (lambda t: (0.5 * (t >= 1000), 0, 0), 2000),
        (lambda t: (0.3 * (t >= 1000),) * 3, 2000),
        (lambda t: (0, 0, 0.49 * (t % 2)), 1000),
        (lambda t: (0, 0, 0.5 * (t % 2)), None),
    ],
)
def test_the_clock_runs_out_at_the_known_step(position, tick):
    assert loses_at(position) == tick


def test_a_jump_resets_the_clock():
    assert list(timers([(0, 0, 0)] * 1000 + [(0.5, 0, 0)]))[-2:] == [999, 0]


@given(st.lists(st.tuples(*[st.integers(-3, 3)] * 3), min_size=1, max_size=25))
def test_the_clock_is_the_longest_run_whose_pairs_are_all_close(steps):
    path = [tuple(coordinate / 8 for coordinate in point) for point in steps]
    for now, count in enumerate(timers(path)):
        runs = (path[start : now + 1] for start in range(now + 1))
        longest = next(run for run in runs if all(math.dist(*pair) < 0.5 for pair in itertools.combinations(run, 2)))
        assert count == len(longest) - 1
