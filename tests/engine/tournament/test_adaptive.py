from collections import defaultdict

import numpy as np
import pytest

from benchmarks.fields import Field, Style
from engine.tournament.adaptive import next_round
from engine.tournament.ratings import rate
from engine.tournament.schedules import round_robin
from tests.engine.tournament.games import listed, outcomes_of, shuffled
from tests.support.thorough import thorough


@pytest.mark.parametrize(("size", "budget"), [(2, 7), (3, 50), (5, 30), (21, 631)])
def test_the_budget_is_spent_on_side_swapped_pairs_whose_seeds_count_up(size, budget):
    outcomes = Field(size, Style(300), 0).adaptive(budget)
    seeds = defaultdict(list)
    for red, blue, _, seed in listed(outcomes):
        seeds[red, blue].append(seed)
    assert len(outcomes) == budget // 2 * 2
    for (red, blue), played in seeds.items():
        assert red != blue
        assert played == seeds[blue, red] == list(range(7101, 7101 + len(played)))


@pytest.mark.parametrize("size", [2, 3, 10, 21, 189])
def test_the_smallest_possible_budget_joins_the_whole_field(size):
    rows = rate(Field(size, Style(300), size).adaptive(2 * (size - 1)), 0).rows
    assert {row.group for row in rows} == {1}


def test_the_next_round_depends_only_on_the_set_of_results():
    outcomes = Field(21, Style(300), 0).adaptive(200)
    pairings = next_round(outcomes, range(21), 630)
    assert len(pairings) >= 32
    assert next_round(shuffled(outcomes), range(21), 630) == pairings


def test_only_the_given_entrants_play_and_no_seed_is_played_again():
    outcomes = outcomes_of([("a", "b", 1, 7101), ("b", "c", 1, 7101)])
    assert next_round(outcomes, [0, 1], 4) == [(0, 1, 7102), (1, 0, 7102)]
    assert next_round(outcomes, [0], 100) == []


def test_games_go_to_the_pair_whose_order_is_in_doubt():
    settled = [("top", "a", 1), ("top", "b", 1), ("a", "last", 1), ("b", "last", 1), ("a", "b", 0.5)] * 20
    outcomes = outcomes_of(settled)
    assert {outcomes.names[pairing.red] for pairing in next_round(outcomes, range(4), 110)} == {"a", "b"}


@thorough
def test_it_ranks_better_than_the_same_games_spread_evenly():
    fields = [Field(21, Style(400, matchups=50), seed) for seed in range(60)]
    adaptive = np.mean([field.rank_error(field.adaptive(630)) for field in fields])
    even = np.mean([field.rank_error(field.play(round_robin(range(21), 3)[:630])) for field in fields])
    assert adaptive < 0.85 * even
