import mujoco
import numpy as np
import pytest

from engine.arena.arena import Arena
from engine.arena.simulation import Simulation
from engine.match.game import BLOCK, robot_of
from engine.robot.body import verify_body
from studio.bots.rig.drive import run_test_drive
from studio.bots.rig.simulation import open_rig
from studio.bots.rig.steering import find_steering
from tests.support.bots import named, rover

RUBBER_GRIP = 1.6 * 9.81  # m/s²


def body(bot, *changes):
    xml = bot.xml
    for old, new in changes:
        assert old in xml
        xml = xml.replace(old, new)
    return verify_body(xml).xml


@pytest.mark.parametrize("name", ["pusher", "dome-skirt"])
def test_the_figures_of_a_four_wheeler_agree_with_theory(name):
    model, report = mujoco.MjModel.from_xml_string(xml := body(named(name))), run_test_drive(xml)
    axle = model.joint(model.actuator_trnid[0, 0])
    hub = model.body(axle.bodyid[0])
    speed = model.actuator_gear[0, 0] / axle.damping[0] * model.geom_size[hub.geomadr[0], 0]
    assert report.top_speed_m_s == pytest.approx(speed, rel=0.02)
    assert report.pushing_force_n == pytest.approx(RUBBER_GRIP * model.body_mass.sum(), rel=0.05)
    assert 1 < report.braking_distance_m / (speed**2 / (2 * RUBBER_GRIP)) < 1.5
    assert 0.5 < report.turn_rate_rad_s < speed / abs(hub.pos[1])


def test_weak_motors_push_with_their_torque_over_the_wheels_radius():
    report = run_test_drive(body(named("low-wedge"), ('gear="1800"', 'gear="180"')))
    assert report.pushing_force_n == pytest.approx(4 * 180 / 0.18, rel=0.06)


def test_the_rig_drives_as_a_game_does_though_it_moves_the_robot_back():
    robot = robot_of(named("low-wedge"))
    arena = Arena(robot, robot_of(BLOCK), seed=0)
    arena.start_qpos[:2], arena.start_qpos[3:7] = (-4, 0), (1, 0, 0, 0)
    arena.start_qpos[arena.teams[1].qpos.start :][:2] = 0, 5
    game = Simulation(arena)
    game.settle()
    with open_rig(robot.xml) as rig:
        rig.reset()
        start = rig.centre[0] - rig.data.qpos[0]
        for tick in range(170):
            game.ctrl[:] = tick >= 50
            game.advance()
        for _ in range(120):
            rig.step(1)
        assert abs(rig.data.qpos[0]) < 2.1
        assert rig.centre[0] - start == pytest.approx(game.data.qpos[0] + 4, rel=0.01)


@pytest.mark.parametrize(
    ("bot", "changes", "forward", "left"),
    [
        (rover(), [('name="left" axis="0 1 0"', 'name="left" axis="0 -1 0"')], [-1, 1], [1, 1]),
        (rover(), [('joint="right" gear="40"', 'joint="right" gear="-40"')], [1, -1], [-1, -1]),
        (named("cable-crab"), [], [1, 1, 0, 0, 0, 0, 0], [-1, 1, 0, 0, 0, 0, 0]),
        (named("drum-runner"), [], [1, 1, 1, 1, 0], [-1, 1, -1, 1, 0]),
        (named("lift-fork"), [], [1, 1, 1, 1, 1, 1, 0], [-1, 1, -1, 1, -1, 1, 0]),
    ],
    ids=["mirrored axle", "negative gear", "tendons", "drum", "wheels off the ground at rest"],
)
def test_the_driving_motors_are_found_with_their_signs(bot, changes, forward, left):
    steering = find_steering(body(bot, *changes))
    assert (steering.forward.tolist(), steering.left.tolist()) == (forward, left)


def test_one_tendon_may_drive_and_another_steer():
    tendons = "".join(
        f'<fixed name="{name}"><joint joint="left" coef="1"/><joint joint="right" coef="{coef}"/></fixed>'
        for name, coef in (("left", 1), ("right", -1))
    )
    changes = [(f'joint="{side}" gear', f'tendon="{side}" gear') for side in ("left", "right")]
    steering = find_steering(body(rover(sections=f"<tendon>{tendons}</tendon>"), *changes))
    assert (steering.forward.tolist(), steering.left.tolist()) == ([1, 0], [0, -1])


@pytest.mark.parametrize(
    "change",
    [('size="0.15"', 'size="0.08"'), ('damping="2"', 'damping="2" range="-0.3 0.3"')],
    ids=["wheels in the air", "axles with a range"],
)
def test_a_bot_that_cannot_drive_says_so(change):
    report = run_test_drive(body(rover(), ('size="0.1" material', 'size="0.12" material'), change))
    assert not report.can_drive and report.top_speed_m_s is None
    assert "cannot drive" in report.notes[0]


def test_a_bot_that_blows_up_says_so():
    report = run_test_drive(body(rover(), ('gear="40"', 'gear="1e14"')))
    assert "unstable" in report.notes[0]


def test_a_held_robot_stays_put_while_its_wheels_spin_freely():
    with open_rig(body(rover())) as rig:
        rig.reset(held=True)
        start = rig.data.qpos[:7].copy()
        for _ in range(100):
            rig.step([1, -0.5])
        assert rig.data.qpos[:7] == pytest.approx(start, abs=1e-6)
        assert rig.data.qvel[6:] == pytest.approx(np.array([20, -10]), rel=0.01)
