import json
import math
import subprocess
import sys
from dataclasses import replace
from itertools import combinations

import numpy as np
import pytest

from benchmarks.fields import Field, Style
from engine.errors import InputError
from engine.tournament import bootstrap
from engine.tournament.outcomes import Outcomes
from engine.tournament.pairs import MAX_ENTRANTS
from engine.tournament.ratings import elo_history, fit, head_to_head, rate
from engine.tournament.schedules import round_robin
from tests.engine.tournament.games import listed, outcomes_of, shuffled
from tests.support.paths import ROOT, SHARED_DATA, needs_shared


def published():
    return json.loads((SHARED_DATA / "ratings" / "pool-a.json").read_text())


def width(row):
    return row.high - row.low


def assert_optimal(outcomes):
    elo = fit(outcomes)
    surprise = outcomes.score - 1 / (1 + 10 ** ((elo[outcomes.blue] - elo[outcomes.red]) / 400))
    pull = np.bincount(outcomes.red, surprise, len(elo)) - np.bincount(outcomes.blue, surprise, len(elo))
    rated = ~np.isnan(elo)
    assert (1000 + 800**2 * math.log(10) / 400 * pull)[rated] == pytest.approx(elo[rated], abs=1e-3)


@needs_shared
def test_the_fit_gives_the_published_ratings_of_known_pairs():
    pool = published()
    games = [
        (one, other, score)
        for one, other, *counts in pool["pairs"]
        for score, count in zip((1, 0.5, 0), counts, strict=True)
        for _ in range(count)
    ]
    rows = rate(outcomes_of(games), 0).rows
    assert {row.name: row.elo for row in rows} == pytest.approx(pool["published_elo"], abs=0.06)


@needs_shared
def test_the_fit_gives_the_published_ratings_of_round_robins():
    for group in published()["round_robins"]:
        # Only totals are published, and any table with those totals has the same fit.
        points = {name: wins + draws / 2 for name, wins, draws, *_ in group["standings"]}
        each = group["games_per_pair"]
        games = [(a, b, 0.5 + (points[a] - points[b]) / each / len(points)) for a, b in combinations(points, 2)]
        assert fit(outcomes_of(games * each)) == pytest.approx([row[-1] for row in group["standings"]], abs=0.06)


@pytest.mark.parametrize("seed", range(30))
def test_the_fit_is_the_optimum_of_any_lopsided_table(seed):
    random = np.random.default_rng(seed)
    size = random.integers(2, 40)
    games = []
    for _ in range(random.integers(1, 80)):
        red, blue = random.choice(size, 2, replace=False)
        games += [(str(red), str(blue), random.choice([0, 0.5, 1]))] * random.choice([1, 2, 500])
    assert_optimal(outcomes_of(games))


def test_a_long_ladder_of_one_sided_pairs_is_fitted():
    assert_optimal(outcomes_of([(str(rung), str(rung + 1), 1) for rung in range(300)] * 50))


def test_equal_points_in_a_round_robin_tie_exactly_and_go_by_name():
    rows = rate(outcomes_of([("c", "b", 1), ("b", "a", 1), ("a", "c", 1), *((name, "d", 1) for name in "cab")])).rows
    assert [row.name for row in rows] == list("abcd")
    assert rows[0].elo == rows[1].elo == rows[2].elo


def test_an_entrant_without_games_is_last_and_has_no_rating():
    outcomes = outcomes_of([("b", "c", 1), ("c", "b", 0.5), ("c", "b", 0)], idle=["a"])
    best, worst, idle = rate(outcomes).rows
    assert (best.name, best.games, best.wins, best.draws, best.losses) == ("b", 3, 2, 1, 0)
    assert (worst.wins, worst.draws, worst.losses) == (0, 1, 2)
    assert (idle.name, idle.elo, idle.low, idle.rank_low, idle.group, idle.games) == ("a", None, None, None, None, 0)
    assert np.isnan(fit(outcomes)[2])


@pytest.mark.parametrize("idle", [[], ["a", "b"]])
def test_a_tournament_with_no_games_yet_can_be_shown(idle):
    outcomes = outcomes_of([], idle)
    assert [row.elo for row in rate(outcomes).rows] == [None] * len(idle)
    assert elo_history(outcomes)[1].shape == (0, len(idle))
    assert not head_to_head(outcomes)[1].any()


def test_groups_that_never_met_are_named_and_ranked_apart():
    ratings = rate(outcomes_of([("a", "b", 1)] * 40 + [("c", "d", 1)] * 30 + [("d", "c", 1)]))
    rows = {row.name: row for row in ratings.rows}
    assert [rows[name].group for name in "abcd"] == [1, 1, 2, 2]
    assert rows["c"].elo + rows["d"].elo == pytest.approx(2000)
    assert (rows["c"].rank_low, rows["c"].rank_high) == (1, 1)
    assert "2 groups that never met (led by a and c)" in ratings.notes[0]
    assert ratings.notes[1].startswith("a and b won every game or lost every game")


@pytest.mark.parametrize("columns", [3, 4])
def test_ratings_and_intervals_do_not_depend_on_the_order_of_games_or_names(columns):
    outcomes = Field(9, Style(300), 1).round_robin(2)
    first, second = (outcomes_of([game[:columns] for game in listed(each)]) for each in (outcomes, shuffled(outcomes)))
    assert first.names != second.names
    assert rate(first) == rate(second)


def test_colours_that_always_agree_count_as_one_result():
    paired = Field(2, Style(0, echo=1), 0).round_robin(200)
    loose = replace(paired, seed=np.full(len(paired), -1))
    assert width(rate(paired).rows[0]) / width(rate(loose).rows[0]) == pytest.approx(math.sqrt(2), rel=0.12)


@pytest.mark.parametrize("scores", [(1, 0), (1, 1), (0.5, 0.5)], ids=["unbeaten", "red wins", "drawn"])
def test_results_that_are_all_alike_leave_doubt_that_shrinks_with_more_seeds(scores):
    def leader(seeds):
        games = [game for seed in range(seeds) for game in [("a", "b", scores[0], seed), ("b", "a", scores[1], seed)]]
        return rate(outcomes_of(games)).rows[0]

    assert (leader(1).rank_low, leader(1).rank_high) == (1, 2)
    assert leader(1).low < leader(3).low < leader(30).low
    assert width(leader(3)) > 100


def test_one_game_between_two_well_known_groups_leaves_every_rating_unsure():
    halves = [(f"{side}1", f"{side}2", score) for side in "ab" for score in (0, 1)] * 200
    assert min(map(width, rate(outcomes_of([*halves, ("a1", "b1", 0.5)])).rows)) > 300


@pytest.mark.parametrize(("size", "seeds", "spread"), [(4, 1, 200), (12, 1, 400), (12, 3, 300)])
def test_intervals_hold_the_truth_about_95_times_in_100(size, seeds, spread):
    elo, rank = [], []
    for seed in range(900 // size):
        field = Field(size, Style(spread, echo=0.5), seed)
        rows = sorted(rate(field.round_robin(seeds), 200).rows, key=lambda row: row.name)
        elo += [row.low <= true <= row.high for row, true in zip(rows, field.elo, strict=True)]
        rank += [row.rank_low <= true <= row.rank_high for row, true in zip(rows, field.true_places(), strict=True)]
    assert 0.92 < np.mean(elo) < 0.985
    assert np.mean(rank) > 0.93


def test_a_sparse_field_gets_the_same_intervals_from_part_of_the_covariance_as_from_all(monkeypatch):
    outcomes = Field(120, Style(300), 0).play(round_robin(range(120), 1)[:480])
    partly = [width(row) for row in rate(outcomes, 100).rows]
    monkeypatch.setattr(bootstrap, "_SPARSE", math.inf)
    wholly = [width(row) for row in rate(outcomes, 100).rows]
    assert partly != wholly
    assert partly == pytest.approx(wholly, abs=1)


def test_each_row_of_the_history_is_the_fit_of_the_games_until_then():
    outcomes = Field(15, Style(400), 2).round_robin(1)
    played, history = elo_history(outcomes, 40)
    assert (len(played), played[-1]) == (40, len(outcomes))
    assert np.isnan(history[0]).any()
    for count, row in zip(played, history, strict=True):
        assert row == pytest.approx(fit(outcomes.where(np.arange(len(outcomes)) < count)), abs=0.05, nan_ok=True)


def test_head_to_head_adds_both_colours():
    points, games = head_to_head(outcomes_of([("b", "a", 1), ("a", "b", 0.5), ("c", "a", 0)]))
    assert points.tolist() == [[0, 1.5, 0], [0.5, 0, 1], [0, 0, 0]]
    assert games.tolist() == [[0, 2, 0], [2, 0, 1], [0, 1, 0]]


def test_a_field_past_the_limit_is_refused():
    red = np.arange(MAX_ENTRANTS)
    with pytest.raises(InputError, match="5,000 entrants"):
        rate(Outcomes(tuple(map(str, range(MAX_ENTRANTS + 1))), red, red + 1, red, np.ones(MAX_ENTRANTS)))


def test_rating_does_not_load_scipy():
    code = (
        "import sys; from engine.tournament.ratings import rate; from tests.engine.tournament.games import outcomes_of;"
        "rate(outcomes_of([('a', 'b', 1)])); sys.exit('scipy' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", code], cwd=ROOT, check=False).returncode == 0
