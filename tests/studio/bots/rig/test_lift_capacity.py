import math

import pytest

from engine.errors import InputError
from engine.robot.body import verify_body
from engine.robot.files import load_bot
from studio.bots.rig.lift_capacity import Load, lifting_joints, load_place, measure_lift, measure_lifts
from studio.bots.rig.simulation import open_rig, ticks

G = 9.81
BASE_KG, ARM_KG = 1.0 * 0.8 * 0.1 * 7800, 1.0 * 0.1 * 0.002 * 7800
HINGE = 'axis="0 -1 0" range="0 0.8"'


def crane(gear=5000, joint=HINGE, motor='joint="lift"', more=""):
    """A slab 1 m long, with a thin arm of 1 m on a joint at its front edge."""
    text = f"""<mujoco><compiler angle="radian"/><worldbody><body name="base"><freejoint/>
      <geom name="slab" type="box" size="0.5 0.4 0.05" material="steel"/>
      <body name="arm" pos="0.5 0 0.2"><joint name="lift" {joint} damping="600"/>
        <geom name="beam" type="box" size="0.5 0.05 0.001" pos="0.5 0 0" material="steel"/></body>
      </body></worldbody>{more}<actuator><motor name="winch" {motor} gear="{gear}"/></actuator></mujoco>"""
    report = verify_body(text)
    assert report.robot, report.findings
    return report.xml


def own_torque(gear):
    return (ARM_KG + gear / 100) * G * 0.5


TENDON = '<tendon><fixed name="rope" frictionloss="50"><joint joint="lift" coef="-2"/></fixed></tendon>'


@pytest.mark.parametrize(
    ("changes", "spare_force"),
    [
        ({}, 5000 - own_torque(5000)),
        ({"gear": -5000}, 5000 - own_torque(5000)),
        ({"joint": 'axis="0 1 0" range="-0.8 0"'}, 5000 - own_torque(5000)),
        ({"joint": 'axis="0 -1 0"'}, 5000 - own_torque(5000)),
        ({"joint": HINGE + ' frictionloss="300"'}, 4700 - own_torque(5000)),
        ({"joint": HINGE + ' stiffness="5000"'}, 1000 / math.cos(0.8) - own_torque(5000)),
        ({"joint": HINGE + ' actuatorfrcrange="-900 900"'}, 900 - own_torque(5000)),
        ({"motor": 'joint="lift" ctrlrange="-1 0.5"'}, 2500 - own_torque(5000)),
        ({"motor": 'joint="lift" nsample="4" delay="0.01"'}, 5000 - own_torque(5000)),
        ({"motor": 'tendon="rope"', "more": TENDON}, 10_000 - 100 - own_torque(0)),
        ({"joint": 'type="slide" axis="0 0 1" range="0 0.5"'}, 5000 - 2 * own_torque(5000)),
    ],
)
def test_the_greatest_load_is_that_of_statics(changes, spare_force):
    lift = measure_lift(crane(**changes), Load("lift", 800))
    assert lift.max_load_kg == pytest.approx(spare_force / G, rel=3e-3)
    assert lift.lifts == (spare_force > 800 * G)


def test_half_the_reach_lifts_twice_the_load_and_tipping_follows_the_lever_rule():
    tip, halfway = (measure_lift(crane(), Load("lift", 800, reach)) for reach in ("at the tip", "halfway out"))
    assert halfway.max_load_kg == pytest.approx(2 * tip.max_load_kg, rel=1e-3)
    assert tip.tipping_kg == pytest.approx((BASE_KG * 0.5 - (ARM_KG + 50) * 0.5) / 1, rel=1e-3)
    assert tip.sentence == (
        "No: joint 'lift' raises at most 483 kg at the tip, 1.00 m from the hinge. 800 kg needs a gear of 8,261 "
        "in all, not 5,000. And more than 286 kg tips the robot."
    )


def test_the_gear_that_is_advised_is_the_least_that_lifts_though_it_weighs_more():
    gear = measure_lift(crane(), Load("lift", 800)).gear_needed
    assert measure_lift(crane(gear), Load("lift", 800)).sentence.startswith("Yes: joint 'lift' raises 800 kg")
    assert not measure_lift(crane(gear - 1), Load("lift", 800)).lifts


@pytest.mark.parametrize(("share", "rises"), [(0.95, True), (1.05, False)])
def test_the_simulated_rig_agrees(share, rises):
    xml = crane()
    with open_rig(xml, Load("lift", share * measure_lift(xml, Load("lift", 1)).max_load_kg)) as rig:
        rig.reset(held=True)
        for _ in ticks(1):
            rig.step(1)
        assert (rig.data.qpos[7] > 0.05) == rises


@pytest.mark.parametrize(("share", "tips"), [(0.9, False), (1.1, True)])
def test_the_simulated_robot_tips_where_it_is_said_to(share, tips):
    xml = crane()
    with open_rig(xml, Load("lift", share * measure_lift(xml, Load("lift", 1)).tipping_kg)) as rig:
        rig.reset()
        for _ in ticks(0.5):
            rig.step(0)
        assert (abs(rig.data.xmat[rig.root, 6]) > 0.05) == tips


def test_only_joints_that_can_raise_something_take_a_load():
    fork = verify_body(load_bot("lift-fork").xml).xml
    assert lifting_joints(fork) == ["lift"] and load_place(fork, Load("lift", 1))[1][1] == pytest.approx(0)
    assert not measure_lifts(crane(joint='axis="0 0 1" range="0 1"'), 800)
    assert "cannot raise its own part" in measure_lift(crane(gear=5), Load("lift", 1)).sentence
    for load in (Load("axle_fl", 1), Load("lift", 0), Load("lift", math.nan)):
        with pytest.raises(InputError):
            measure_lift(fork, load)
