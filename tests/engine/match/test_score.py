from dataclasses import replace

import pytest

from engine.match.game import BLOCK, Game, play
from engine.match.qualification import Qualification
from engine.match.score import Combat, Tally
from tests.support.bots import rover


def test_the_known_game_has_the_known_composite():
    tally = Tally()
    for step in range(100):
        tally.add(1 <= step <= 49, ((0, 0, 2), (0.01 * step, 0, 2)), 0.0, 0.0)
    assert tally.combat(0).composite == pytest.approx(2.522667, abs=1e-6)
    assert (tally.first_contact, tally.last_contact) == (1, 49)


def test_blue_is_scored_on_unrounded_horizontal_motion():
    tally = Tally()
    tally.add(True, ((0, 0, 0), (0, 0, 0)), 0.25, 0.0)
    tally.add(True, ((0.00012, 0, 3), (0.00012, 0, 0)), 0.0, 0.5)
    assert tally.combat(0) == Combat(1.0, 0.0, 0.0001 / 15, 0.5, 0.75)
    assert tally.combat(1) == Combat(1.0, 0.5, 0.00012 / 15, 0.25, 0.5)


@pytest.fixture(scope="module")
def rounds():
    draw = play(Game(rover(), BLOCK, max_t=1)).result
    draw = replace(draw, combat={"red": Combat(0.5, 0, 0, 0, 1)})
    return {
        "D": draw,
        "W": replace(draw, winner="red"),
        "L": replace(draw, winner="blue"),
        "U": replace(draw, winner="red", reason="qacc"),
    }


@pytest.mark.parametrize(
    ("outcomes", "qualified", "score"),
    [
        ("WWW", True, 2.5),
        ("WDW", True, 2.17),
        ("DDD", True, 1.5),
        ("WLW", False, 2.17),
        ("LWW", False, 2.17),
        ("WWL", False, 2.17),
        ("WUW", False, -1),
        ("", False, -1),
    ],
)
def test_qualification_needs_no_loss_and_no_instability(rounds, outcomes, qualified, score):
    outcome = Qualification([rounds[letter] for letter in outcomes])
    assert (outcome.qualified, outcome.score) == (qualified, score)
