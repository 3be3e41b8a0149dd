import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from engine.tasks.statistics.scores import Scale, ScoredRun, champion_of, percentiles

SCORES = st.integers(-4, 4).map(float)


@given(st.lists(SCORES, min_size=2).filter(np.ptp).map(np.array))
def test_z_and_percentile_agree_with_scipy(scores):
    assert Scale.of(scores).z(scores) == pytest.approx(stats.zscore(scores))
    assert percentiles(scores) == pytest.approx(100 * (stats.rankdata(scores) - 1) / (len(scores) - 1))


@pytest.mark.parametrize("count", [1, 3])
def test_equal_scores_are_all_in_the_middle(count):
    scores = np.full(count, 0.1)
    assert (list(Scale.of(scores).z(scores)), list(percentiles(scores))) == ([0] * count, [50] * count)


def test_the_champion_is_the_earliest_of_the_best_even_below_the_floor():
    assert [champion_of(each) for each in ([None, 0, 2, 2], [0, -1], [None], [])] == [3, 1, None, None]
    assert [ScoredRun(1, "a", "x", each, floor=5).score for each in ([-1, None], [None])] == [-1, 5]
