import math

import mujoco
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.arena import spawn
from engine.arena.arena import Arena
from engine.arena.simulation import Simulation
from engine.match.game import BLOCK, controller_seed, robot_of
from engine.robot.shape import lowest_point
from tests.support.bots import named, rover, settled


@pytest.mark.parametrize(
    ("seed", "red", "blue"),
    [
        (7101, (3.797777, -1.142317, 1.929485), (-1.068001, 3.693701, -0.649681)),
        (7102, (1.026235, 4.121847, -3.013960), (-4.346442, -0.711173, 1.427461)),
    ],
)
def test_a_seed_gives_the_known_layout(seed, red, blue):
    for start, expected in zip(spawn.starts(seed), (red, blue), strict=True):
        assert (start.x, start.y, math.remainder(start.yaw, math.tau)) == pytest.approx(expected, abs=1e-6)


@given(st.integers(0, 2**64))
def test_robots_start_between_three_and_four_and_a_half_metres_out_roughly_facing_each_other(seed):
    red, blue = spawn.starts(seed)
    for own, other in ((red, blue), (blue, red)):
        assert 3 - 1e-5 <= math.hypot(own.x, own.y) <= 4.5 + 1e-5
        assert abs(own.yaw - math.atan2(other.y - own.y, other.x - own.x)) <= math.pi / 3


@pytest.mark.parametrize("name", ["low-wedge", "cable-crab", "scoop-hauler", "dome-skirt"])
def test_the_lowest_point_starts_three_millimetres_up_and_sinks_a_little_while_settling(name):
    arena = Arena(robot_of(named(name)), robot_of(BLOCK), 0)
    simulation = Simulation(arena)
    mujoco.mj_kinematics(arena.model, simulation.data)
    assert lowest_point(arena.model, simulation.data, arena.teams[0].geoms) == pytest.approx(2.003, abs=1e-6)
    simulation.settle()
    assert 2.0 < lowest_point(arena.model, simulation.data, arena.teams[0].geoms) < 2.003
    assert not simulation.data.qvel.any()
    assert simulation.data.time == pytest.approx(0.0125)


@pytest.mark.parametrize(
    ("geom", "height"),
    [
        ('type="cylinder" size="0.25 0.05" zaxis="0 1 0" pos="0 0 -0.25"', 2.503),
        ('type="ellipsoid" size="0.3 0.1 0.2" euler="0 0.7853981633974483 0"', 2.003 + math.sqrt(0.065)),
        ('type="capsule" size="0.1" fromto="0 0 0 0.3 0 -0.4"', 2.503),
        ('type="box" size="0.1 0.1 0.1" euler="0.7853981633974483 0 0"', 2.003 + math.sqrt(0.02)),
    ],
)
def test_spawn_height_follows_the_true_surface(geom, height):
    xml = f'<mujoco><compiler angle="radian"/><worldbody><body><freejoint/><geom {geom}/></body></worldbody></mujoco>'
    assert spawn.spawn_height(xml) == pytest.approx(height, abs=1e-6)


def test_the_block_settles_to_its_known_heights():
    match = settled(rover())
    z = match.arena.teams[1].qpos.start + 2
    assert match.arena.model.qpos0[z] == 2.128
    assert match.simulation.data.qpos[z] == pytest.approx(2.127218, abs=1e-6)
    for _ in range(1000):
        match.simulation.advance()
    assert match.simulation.data.qpos[z] == pytest.approx(2.126999, abs=1e-6)


@pytest.mark.parametrize(("seed", "expected"), [(0, (90623658, 3115393550)), (7101, (3974151899, 3639455820))])
def test_controller_seeds_are_the_known_ones(seed, expected):
    assert (controller_seed(0, seed), controller_seed(1, seed)) == expected


def test_one_robots_defaults_never_reach_the_other_and_arena_names_are_free_to_use():
    sections = '<default><joint frictionloss="3"/><tendon damping="7"/><default class="robot"/></default>'
    sections += '<tendon><fixed><joint joint="left" coef="1"/></fixed></tendon>'
    with_defaults = rover(sections=sections, parts='<body name="arena"><geom name="sumo_ring" size="0.01"/></body>')
    arena = settled(with_defaults, rover()).arena
    red, blue = (arena.model.dof_frictionloss[team.dofs] for team in arena.teams)
    np.testing.assert_array_equal(red, [0] * 6 + [3, 3])
    assert not blue.any()
    assert arena.model.tendon_damping.tolist() == [7]
