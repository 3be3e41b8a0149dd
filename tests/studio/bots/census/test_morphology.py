import math
import random
import re

import pytest
from lxml import etree

from engine.robot.body import verify_body
from engine.sandbox.static import check_controller
from studio.bots.census import Morphology
from studio.bots.census.morphology import morphology_of
from tests.support.bot_kit import ball, both, box, build, disc, group, moving, wheels
from tests.support.bots import named
from tests.support.varied_bots import VARIED, Y, Z, cart, drum

SAMPLES = ["cable-crab", "dome-skirt", "lift-fork", "low-wedge", "scoop-hauler", "star-spinner"]
BOTS = [*VARIED.values(), *map(named, SAMPLES)]
NAMING = "name joint tendon site refsite cranksite slidersite sidesite geom mesh class childclass description"


def test_the_varied_bots_are_legal():
    without_meshes = [bot for bot in VARIED.values() if "<mesh" not in bot.xml]  # Meshes are slow to compile.
    assert [bot.name for bot in without_meshes if verify_body(bot.xml).robot is None] == []
    assert not any(map(check_controller, {bot.controller for bot in VARIED.values()}))


def test_names_change_nothing():
    for bot in BOTS:
        root, names = etree.fromstring(bot.xml), {}
        for element in root.iter("*"):
            for key in set(NAMING.split()) & set(element.attrib):
                element.set(key, names.setdefault(element.get(key), f"dome_flipper_wheel_{len(names)}"))
        assert morphology_of(etree.tostring(root, encoding="unicode")) == morphology_of(bot.xml), bot.name


@pytest.mark.parametrize("angle", [math.pi / 2, math.pi, 0.7, -2.3])
def test_turning_and_shifting_the_parts_within_the_root_changes_nothing(angle):
    for bot in BOTS:
        root = etree.fromstring(bot.xml)
        chassis = root.find("worldbody/body")
        turned = etree.Element("body", euler=f"0 0 {angle!r}", pos="0.3 -0.2 0.1")
        turned.extend([child for child in chassis if child.tag != "freejoint"])
        chassis.append(turned)
        chassis.set("euler", "0 0 1.1")
        assert morphology_of(etree.tostring(root, encoding="unicode")) == morphology_of(bot.xml), bot.name


def test_parts_are_counted_through_defaults():
    crab = morphology_of(named("cable-crab").xml)
    assert (crab.tendons, crab.springs, crab.ball_joints, crab.slide_joints) == (3, 4, 1, 1)
    assert (crab.motors, crab.powered_mechanisms) == (7, 5)
    assert crab.mass_kg == verify_body(named("cable-crab").xml).mass_kg
    assert morphology_of(named("many-plates").xml).springs == 12
    assert morphology_of(named("dome-skirt").xml).meshes == 2


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ('material="aluminum"', 'material="tungsten"'),
        ('material="aluminum"', 'material="oak" mass="3"'),
        ('face="0 1 14', 'face="'),
        ('type="sdf"', 'type="mesh"'),
        ('name="hull"', 'name="tower"'),
    ],
)
def test_a_body_that_breaks_a_rule_is_still_classified(old, new):
    traits = morphology_of(named("scoop-hauler").xml.replace(old, new))
    assert (traits.assembled, traits.wheels, traits.meshes, traits.scoop) == (True, 4, 1, True)


def test_a_body_that_mujoco_refuses_has_its_counts_and_no_shapes():
    traits = morphology_of(named("cable-crab").xml.replace("<freejoint", '<geom size="1" colour="red"/><freejoint'))
    assert traits == Morphology(meshes=0, tendons=3, springs=4, ball_joints=1, slide_joints=1, motors=7)


@pytest.mark.parametrize("text", ["", "I cannot help with that.", "<mujoco><worldbody>", "<html/>"])
def test_nothing_is_known_of_text_that_holds_no_body(text):
    assert morphology_of(text) == Morphology()


def test_wheels_that_miss_the_floor_or_have_a_vast_range_are_not_spinners():
    beached = build("a", cart(), box((0.1, 0.1, 0.1), (0, 0, 0.02))).xml
    ranged = build("b", cart()).xml.replace("<joint ", '<joint range="-1000 1000" ')
    for traits in map(morphology_of, (beached, ranged)):
        assert (traits.wheels, traits.spinner, traits.powered_mechanisms) == (4, False, 0)


DECK = box((0.45, 0.3, 0.04), (0, 0, 0.3))


def axle(x, bottom=0.0, material="plastic", y=0.37, radius=0.15, gear=300):
    hubs = [(x, side * y, bottom + radius) for side in (1, -1)]
    return group(*(moving("left", hub, Y, disc(radius, 0.05, hub, Y, material), gear=gear) for hub in hubs))


@pytest.mark.parametrize(
    ("pieces", "count", "spinner"),
    [
        pytest.param([axle(-0.3), axle(0.3), box((0.1, 0.2, 0.1), (0, 0, 0.02))], 4, False, id="low hull"),
        pytest.param([axle(0, material="rubber"), box((0.1, 0.2, 0.2), (0.3, 0, 0))], 2, False, id="deep hull"),
        pytest.param([axle(-0.3, -0.04), axle(0.3)], 4, False, id="one low axle"),
        pytest.param([axle(-0.3), axle(0.3, -0.04, "steel", 0.1, 0.04, gear=0)], 4, False, id="low casters"),
        pytest.param([axle(-0.3), axle(0.1), drum(0.6, z=0.04)], 5, False, id="a drum to roll on"),
        pytest.param([axle(-0.3), axle(0.1), axle(0.6, 0.04, "steel")], 4, True, id="saws in the track"),
        pytest.param([axle(-0.3), axle(0.1), axle(0.6, 0.04, y=0.15)], 4, True, id="saws of the same material"),
        pytest.param([box((0.1, 0.2, 0.15), (0, 0, 0.15)), axle(0.6, 0.4)], 0, True, id="saws overhead"),
    ],
)
def test_wheels_are_told_from_spinners_when_something_hangs_below_them(pieces, count, spinner):
    traits = morphology_of(build("a", DECK, *pieces).xml)
    assert (traits.wheels, traits.spinner) == (count, spinner)


def test_steering_is_no_weapon():
    def steered(side):
        wheel = moving("left", (0.6, side * 0.4, 0.15), Y, disc(0.15, 0.05, (0.6, side * 0.4, 0.15), Y), gear=99)
        return moving(
            "swing", (0.6, side * 0.4, 0.3), Z, ball(0.03, (0.6, side * 0.4, 0.33)), wheel, gear=99, range=(-1, 1)
        )

    traits = morphology_of(build("car", box((0.5, 0.3, 0.04), (0, 0, 0.2)), wheels([-0.4], 0.4), both(steered)).xml)
    assert (traits.wheels, traits.clamp, traits.striker, traits.powered_mechanisms) == (4, False, False, 2)


def test_a_mechanism_without_its_motor_is_not_powered():
    traits = morphology_of(re.sub(r'<motor name="lift[^>]*>', "", VARIED["rear-hinge-flipper"].xml))
    assert (traits.flipper, traits.scoop, traits.wedge) == (False, False, True)


@pytest.mark.filterwarnings("error")
def test_no_mutation_raises():
    chance, assembled = random.Random(0), 0
    values = [
        "0",
        "0 0 0",
        "-1",
        "1e300",
        "1e-300",
        "inf 0 0",
        "nan",
        "",
        "x",
        "9999 9999 9999",
        "ball",
        "free",
        "-inf inf",
    ]
    for _ in range(400):
        root = etree.fromstring(chance.choice(BOTS).xml)
        for element in chance.sample(list(root.iterdescendants("*")), 2):
            if element.attrib and chance.random() < 0.7:
                element.set(chance.choice([*element.attrib, "range", "type"]), chance.choice(values))
            else:
                element.getparent().remove(element)
        assembled += morphology_of(etree.tostring(root, encoding="unicode")).assembled
    assert 40 < assembled < 360
