import numpy as np
import pytest

from engine.tasks.statistics.ranking import fit


def test_the_worked_example_comes_out():
    found = fit({"A": [1, 2, 3], "B": [0, 1], "C": [-2]})
    rows = found.estimates.values()
    assert (found.within, found.between) == pytest.approx((0.8333, 2.9091), abs=5e-5)
    assert [row.value for row in rows] == pytest.approx([1.8983, 0.5418, -1.3691], abs=5e-5)
    assert [row.sd for row in rows] == pytest.approx([0.5036, 0.6037, 0.8048], abs=5e-5)
    assert [row.high - row.low for row in rows] == pytest.approx([3.92 * row.sd for row in rows])
    assert [(row.rank, row.best_rank, row.worst_rank) for row in rows][:2] == [(1, 1, 2), (2, 1, 3)]


@pytest.mark.parametrize(
    ("values", "why"),
    [
        ({}, "two authors"),
        ({"A": [1, 2]}, "two authors"),
        ({"A": [1], "B": [2]}, "one run"),
        ({"A": [0, 4], "B": [1, 5]}, "differ no more"),
        ({"A": [0.1] * 3, "B": [0.1] * 7}, "differ no more"),
    ],
)
def test_without_grounds_for_a_ranking_there_are_raw_means(values, why):
    found = fit(values)
    assert why in found.unranked
    for author, row in found.estimates.items():
        assert (row.value, row.rank, row.low) == (pytest.approx(np.mean(values[author])), None, None)


def test_equal_authors_without_noise_share_a_rank():
    rows = fit({"A": [1, 1], "B": [1, 1], "C": [0, 0]}).estimates.values()
    assert [(row.rank, row.best_rank, row.worst_rank) for row in rows] == [(1, 1, 1), (1, 1, 1), (3, 3, 3)]
