import math

import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from engine.errors import InputError
from engine.tasks.statistics.agreement import against, between_tasks, kendall

SCORES = st.integers(-4, 4).map(float)


@given(st.lists(st.tuples(SCORES, SCORES), min_size=2))
def test_tau_agrees_with_scipy_over_the_shared_authors(pairs):
    first, second = ({str(n): pair[side] for n, pair in enumerate(pairs)} for side in (0, 1))
    expected = stats.kendalltau(*zip(*pairs, strict=True)).statistic
    tau = kendall([first | {"alone": 0.0}, second])[0][1]
    assert tau is None if math.isnan(expected) else tau == pytest.approx(expected)


def test_a_task_where_over_half_tie_is_skipped_and_another_board_must_share_five():
    tasks = {"half": (1, 1, 2, 3), "most": (1, 1, 1, 3), "none": (4, 3, 2, 1)}
    found = between_tasks({task: dict(zip("abcd", each, strict=True)) for task, each in tasks.items()})
    assert (found.tasks, found.skipped, found.tau[0][1]) == (["half", "none"], ["most"], pytest.approx(-5 / 30**0.5))
    here = dict(zip("abcdef", range(6), strict=True))
    assert against(here, dict(zip("bcdefg", range(6), strict=True))).tau == 1
    with pytest.raises(InputError, match="share 4"):
        against(here, dict(zip("cdefg", range(5), strict=True)))
