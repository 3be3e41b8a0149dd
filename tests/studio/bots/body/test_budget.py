import numpy as np
import pytest

from engine.bot import Bot
from studio.bots.body.budget import facts, heaviest_first
from studio.bots.editing.preview import preview
from tests.studio.bots.body.robots import TEMPLATE


def checked(text):
    return preview(Bot("bot", text, ""))


def test_the_template_stands_on_two_tyres_and_a_skid():
    result = checked(TEMPLATE)
    assert result.stance.support == pytest.approx(
        np.array([[-0.38, 0, -0.15], [0.15, -0.42, -0.15], [0.15, 0.42, -0.15]])
    )
    assert facts(result)["Clearance"] == ("30.0 mm under bumper", True)
    assert facts(result)["Balance"] == ("123 mm inside its support", True)
    parts = heaviest_first(result.body.masses)
    assert parts[0].name == ("geom", "hull")
    assert sum(part.mass_kg for part in parts) == pytest.approx(result.body.mass_kg)


def test_a_heavy_nose_tips_the_robot():
    stance = checked(TEMPLATE.replace('-0.06" material="plastic"', '-0.06" material="tungsten"')).stance
    assert stance.margin == pytest.approx(0.15 - stance.centre[0])
    assert not stance.balanced


def test_two_wheels_alone_are_a_line_and_the_raised_skid_is_the_lowest_part():
    result = checked(TEMPLATE.replace("-0.38 0 -0.09", "-0.38 0 -0.088"))
    assert len(result.stance.support) == 2
    assert facts(result)["Clearance"][0] == "2.0 mm under skid"
    assert not facts(result)["Balance"][1]


def test_the_roots_own_place_and_turn_change_nothing():
    turned = checked(TEMPLATE.replace('pos="0 0 0.15"', 'pos="3 2 1" euler="0.3 0.2 1"'))
    assert facts(turned) == facts(checked(TEMPLATE))


def test_a_slide_without_a_range_does_not_fit():
    assert facts(checked(TEMPLATE.replace('type="hinge"', 'type="slide"')))["Swept size"] == (
        "0.94 × ∞ × 0.30 m: too wide",
        False,
    )
