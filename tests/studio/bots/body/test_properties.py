from math import pi

import pytest

from engine.errors import InputError
from studio.bots.body.properties import properties, set_property
from studio.bots.editing.preview import body_report
from tests.studio.bots.body.robots import TEMPLATE, assert_same_points, compiled, part, random_robot, shape
from tests.support.paths import bot_folder

CRAB = (bot_folder("cable-crab") / "robot.xml").read_text()


def shown(text, kind, name):
    return {row.key: row for row in properties(*part(text, kind, name))}


@pytest.mark.parametrize("seed", range(8))
def test_entering_what_is_shown_moves_nothing(seed):
    text = random_robot(seed)
    assembly, _ = part(text, "body", "root")
    for node in assembly.parts:
        for row in properties(assembly, node):
            if row.step:
                assert set_property(assembly, node, row.key, row.values) == text, (node, row.key)


@pytest.mark.parametrize("seed", range(8))
def test_angles_in_degrees_read_back_whatever_form_the_text_uses(seed):
    text = set_property(*part(random_robot(seed), "body", "link1_left"), "euler", ["30", "-45", "100"])
    assert shown(text, "body", "link1_left")["euler"].values == ("30", "-45", "100")
    plain = TEMPLATE.replace('pos="0.15 0.37 0"', f'euler="{pi / 6} {-pi / 4} {pi / 1.8}"')
    assert compiled(text)[0].body("link1_left").quat == pytest.approx(
        compiled(plain)[0].body("wheel_left").quat, abs=1e-5
    )


def test_an_inherited_value_is_shown_and_overridden_on_the_part_alone():
    size = shown(CRAB, "geom", "rear_left_tyre")["size"]
    assert (size.values, size.inherited) == (("0.16", "0.05"), True)
    text = set_property(*part(CRAB, "geom", "rear_left_tyre"), "size", ["0,2", "0.05"])
    assert text == CRAB.replace('"rear_left_tyre"', '"rear_left_tyre" size="0.2 0.05"')


def test_a_range_is_given_in_degrees_and_can_be_lifted_even_if_inherited():
    text = set_property(*part(CRAB, "joint", "left_claw"), "range", ["-28.648", "90"])
    assert compiled(text)[0].joint("left_claw").range == pytest.approx([-0.5, 1.570796])
    text = set_property(*part(text, "joint", "left_claw"), "range", ["", "90"])
    assert not compiled(text)[0].joint("left_claw").limited


def test_a_new_name_reaches_everything_that_uses_it():
    text = set_property(*part(CRAB, "joint", "front_left"), "name", ["axle <1>"])
    assert body_report(text).robot
    assert '<body name="front_left"' in text


@pytest.mark.parametrize("kind", ["box", "ellipsoid", "cylinder", "sphere"])
def test_a_fromto_capsule_stays_in_place_as_another_shape(kind):
    text = set_property(*part(CRAB, "geom", "left_arm"), "type", [kind])
    assert_same_points(*(shape(*compiled(each), "left_arm").mean(axis=0)[None] for each in (text, CRAB)))


def test_an_edit_keeps_a_class_that_is_not_yet_defined():
    text = TEMPLATE.replace('name="skid"', 'name="skid" class="pads"')
    assert 'class="pads"' in set_property(*part(text, "geom", "skid"), "material", ["foam"])


def test_a_saved_mass_does_not_outlive_what_it_came_from():
    text = TEMPLATE.replace('name="tyre_left"', 'name="tyre_left" mass="10.4823"')
    assert body_report(text).robot
    assert body_report(set_property(*part(text, "actuator", "left"), "gear", ["100"])).robot
    assert body_report(set_property(*part(text, "geom", "tyre_left"), "material", ["foam"])).robot


@pytest.mark.parametrize(
    ("key", "values", "cause"),
    [
        ("size", ["0", "1", "1"], "more than zero"),
        ("pos", ["nan", "0", "0"], "not a number"),
        ("name", ["skid"], "Another"),
    ],
)
def test_a_bad_value_is_refused_with_the_reason(key, values, cause):
    with pytest.raises(InputError, match=cause):
        set_property(*part(TEMPLATE, "geom", "hull"), key, values)
