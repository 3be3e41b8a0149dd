import math

import numpy as np
import pytest

from engine.tournament.outcomes import Outcomes
from engine.tournament.virtual_draw import virtual_draw_elo


def outcomes(count, red, blue, score):
    return Outcomes(tuple(map(str, range(count))), np.array(red), np.array(blue), np.zeros(len(red)), np.array(score))


def test_six_wins_and_the_virtual_draw_are_odds_of_thirteen_to_one():
    half = 200 * math.log10(13)
    assert virtual_draw_elo(outcomes(2, [0] * 6, [1] * 6, [1.0] * 6)) == pytest.approx([1000 + half, 1000 - half])


def test_each_entrant_is_expected_to_score_what_it_scored():
    random = np.random.default_rng(0)
    red = random.integers(0, 6, 80)
    blue, score = (red + random.integers(1, 6, 80)) % 6, random.integers(0, 3, 80) / 2
    elo = virtual_draw_elo(outcomes(7, red, blue, score))  # The last never played.
    odds = 1 / (1 + 10 ** ((elo - elo[:, None]) / 400))
    surprise = score - odds[red, blue]
    assert np.bincount(red, surprise, 7) - np.bincount(blue, surprise, 7) == pytest.approx(
        (odds - 0.5).sum(1), abs=1e-8
    )
    assert elo.mean() == pytest.approx(1000)
