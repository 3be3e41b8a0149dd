from itertools import combinations

import pytest
from scipy.stats import spearmanr

from benchmarks.fields import Field, Style
from engine.tournament.agreement import seed_agreement
from engine.tournament.ratings import fit
from tests.engine.tournament.games import listed, outcomes_of, shuffled


def ranked(order, seed):
    return [(better, worse, 1, seed) for better, worse in combinations(order, 2)]


def test_one_swap_between_the_halves_is_counted():
    agreement = seed_agreement(outcomes_of(ranked("abcde", 1) + ranked("abced", 2)))
    assert (agreement.rho, agreement.held, agreement.flipped, agreement.tied) == (pytest.approx(0.9), 9, 1, 0)
    assert "ρ = 0.900" in str(agreement)


def test_rho_is_spearmans_with_ties_in_any_order_of_games():
    outcomes = Field(21, Style(200), 0).round_robin(2)
    agreement = seed_agreement(outcomes)
    halves = [fit(outcomes.where(outcomes.seed == seed)) for seed in (7101, 7102)]
    assert agreement.rho == pytest.approx(spearmanr(*halves).statistic)
    assert agreement.low < agreement.rho < agreement.high
    assert agreement.tied > 0
    assert agreement.held + agreement.flipped + agreement.tied == 210
    assert seed_agreement(outcomes_of(listed(shuffled(outcomes)))) == agreement


@pytest.mark.parametrize("order", ["abc", "abcd"])
def test_a_few_entrants_in_the_same_order_prove_little(order):
    agreement = seed_agreement(outcomes_of(ranked(order, 1) + ranked(order, 2)))
    assert agreement.rho == agreement.high == 1
    assert agreement.low < 0.5


def test_groups_that_never_met_are_not_compared():
    games = [game for seed in (1, 2) for order in ("xy", "abcd") for game in ranked(order, seed)]
    assert seed_agreement(outcomes_of(games)).entrants == 4


@pytest.mark.parametrize(
    "games",
    [
        [],
        ranked("abcd", 1),
        ranked("abcd", -1),
        ranked("ab", 1) + ranked("ab", 2),
        ranked("abc", 1) + ranked("xyz", 2),
        [(*pair, 0.5, seed) for pair in combinations("abc", 2) for seed in (1, 2)],
    ],
)
def test_there_is_no_figure_without_two_rankings_to_compare(games):
    assert seed_agreement(outcomes_of(games)) is None
