import numpy as np
import pytest

from engine.errors import InputError
from engine.tournament.sequential import SequentialTest, Verdict

judge = SequentialTest().judge


def verdicts(values, chances):
    runs = np.random.default_rng(0).choice(values, (400, 1500), p=chances)
    return np.array([judge(run).verdict for run in runs])


@pytest.mark.parametrize(
    ("difference", "verdict", "observations"),
    [(1, Verdict.BETTER, 8), (-1, Verdict.WORSE, 8), (0, Verdict.NO_CLEAR_DIFFERENCE, 51)],
)
def test_identical_results_end_the_test_but_not_at_once(difference, verdict, observations):
    evidence = judge([difference] * 200)
    assert (evidence.verdict, evidence.observations, evidence.mean) == (verdict, observations, difference)
    assert evidence.low <= difference <= evidence.high
    assert evidence.high - evidence.low > 0.1
    assert judge([difference] * (observations - 1)).verdict is Verdict.UNDECIDED


def test_a_verdict_stands_whatever_comes_later():
    assert judge([1] * 10 + [-1] * 100) == judge([1] * 10)


def test_nothing_is_known_before_any_result():
    evidence = judge([])
    assert (evidence.verdict, evidence.low, evidence.high) == (Verdict.UNDECIDED, -1, 1)


@pytest.mark.parametrize(("values", "chances"), [([-1, 1], [0.5, 0.5]), ([-1, 0.25], [0.2, 0.8])])
def test_equal_versions_are_seldom_told_apart_however_often_one_looks(values, chances):
    assert np.isin(verdicts(values, chances), [Verdict.BETTER, Verdict.WORSE]).mean() <= 0.05


def test_a_difference_of_the_margin_is_seldom_called_none():
    found = verdicts([-1, 0, 1], [0.1, 0.7, 0.2])
    assert np.mean(found == Verdict.NO_CLEAR_DIFFERENCE) <= 0.05
    assert np.mean(found == Verdict.BETTER) > 0.9


def test_a_run_of_easy_opponents_within_a_pass_decides_nothing():
    assert judge(([1] * 10 + [-1] * 10) * 5, cycle=20).verdict is Verdict.UNDECIDED


def test_impossible_input_is_refused():
    with pytest.raises(ValueError, match="between -1 and 1"):
        judge([float("nan")])
    with pytest.raises(InputError, match="error rate"):
        SequentialTest(error_rate=0)
