import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from engine.errors import InputError
from engine.tasks.statistics.agreement import against, between_tasks, kendall
from engine.tasks.statistics.board import frontier, make_board
from engine.tasks.statistics.ranking import fit
from engine.tasks.statistics.reports import self_score, sloc, verdict
from engine.tasks.statistics.scores import Scale, ScoredRun, champion_of, percentiles

SCORES = st.integers(-4, 4).map(float)
RUNS = st.lists(st.tuples(st.sampled_from("abcd"), st.sampled_from("xyz"), st.lists(st.none() | SCORES, max_size=12)))


def board_of(rows, scale=1, shift=0):
    def moved(scores):
        return [None if score is None else score * scale + shift for score in scores]

    runs = [ScoredRun(n, author, task, moved(each), *moved([-2.0])) for n, (author, task, each) in enumerate(rows)]
    return make_board(runs, {})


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


def test_a_small_board_has_every_figure_right():
    runs = [
        ScoredRun(1, "a", "x", [None, -38, 3], -1, 3.02, 10, 2.0, "time"),
        ScoredRun(2, "b", "x", [None], -1, cost_usd=1.0, stop="stall"),
        ScoredRun(3, "a", "y", [8, 8], 0, 9, 20),
        ScoredRun(4, "b", "y", [4], 0, 3, 7, 2.0),
    ]
    board = make_board(runs, {"x": {"PPO": 9}})
    a, b = board.standings
    assert (a.z.value, a.z.rank, a.percentile.value, b.z.value, b.floored) == (1, 1, 100, -1, 1)
    assert (a.first_attempt_rate, a.all_attempts_rate, b.first_attempt_rate, b.all_attempts_rate) == (0.5, 0.8, 1, 0.5)
    assert a.best_so_far == [0, -9.25, *[1] * 10]
    assert (a.cost_usd, b.cost_usd, a.on_frontier, b.on_frontier, a.sloc, b.best.run) == (2, 1.5, True, True, 15, 4)
    assert a.self_reports == {"agrees": 1, "over": 1, "under": 0} and b.self_reports["under"] == 1
    assert [(each.later_champions, each.out_of_budget, each.references) for each in board.tasks] == [
        (1, 0.5, {"PPO": 9}),
        (0, 0, {}),
    ]
    assert board.head_to_head("a", "b") == [("x", 3, -1, 1, -1), ("y", 8, 4, 1, -1)]


def test_only_a_cheaper_and_better_model_takes_one_off_the_frontier():
    costs = {"cheap": 1, "equal": 2, "beaten": 3, "best": 3, "unpriced": None}
    values = {"cheap": 0, "equal": 0, "beaten": -1, "best": 1, "unpriced": 9}
    assert frontier(costs, values) == {"cheap", "equal", "best"}


@given(RUNS)
def test_a_board_does_not_depend_on_a_tasks_units(rows):
    plain, moved = board_of(rows), board_of(rows, 8, 1000)
    assert bool(plain.unranked) == bool(moved.unranked)
    for first, second in zip(plain.standings, moved.standings, strict=True):
        assert (first.author, first.z.rank) == (second.author, second.z.rank)
        assert [first.z.value, *first.best_so_far] == pytest.approx([second.z.value, *second.best_so_far], abs=1e-9)
        assert abs(first.z.value) <= abs(first.z.mean) + 1e-9


def test_source_lines_leave_out_blanks_comments_and_docstrings():
    source = '"""One.\n\nTwo."""\n\n# No.\ndef f(): "Doc."\nclass C:\n    """Doc."""\n    x = """a\n\n# b"""  # Yes.'
    assert sloc(source) == sloc(source.replace("\n", "\r\n")) == 4
    assert (sloc(""), sloc("def ("), sloc("\0")) == (0, None, None)


def test_a_self_report_agrees_within_one_percent():
    assert [verdict(claim, -100) for claim in (-99, -101, -98.9, -101.1)] == ["agrees", "agrees", "over", "under"]
    assert (verdict(0, 0), verdict(None, 1)) == ("agrees", None)
    texts = ("", "[]", '{"self_score": NaN}', '{"self_score": true}', '{"self_score": 2}')
    assert list(map(self_score, texts)) == [None, None, None, None, 2]
