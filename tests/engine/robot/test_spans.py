import math

import mujoco
import numpy as np
import pytest

from engine.robot.body import verify_body
from engine.robot.spans import rest_bounds, starting_pose, swept_bounds
from tests.engine.robot.mjcf import compiled, robot

SPECK = 'size=".01"'


def test_a_wheel_sweeps_the_diagonal_of_its_box():
    wheel = 'type="cylinder" size=".5 .1" zaxis="0 1 0"'
    spans = verify_body(robot(hull=SPECK, joint='axis="0 1 0"', arm=wheel)).swept_extents_m
    assert spans == pytest.approx((math.sqrt(2), 0.2, math.sqrt(2)))


def test_a_ball_sweeps_the_diagonal_of_its_cube():
    spans = verify_body(robot(hull=SPECK, joint='type="ball"', arm='size=".5"')).swept_extents_m
    assert spans == pytest.approx([math.sqrt(3)] * 3)


@pytest.mark.parametrize(("limits", "height"), [('range="0 .7" ref=".2"', 1.7), ("", math.inf)])
def test_a_slide_sweeps_its_range(limits, height):
    assert verify_body(robot(joint=f'type="slide" {limits}')).swept_extents_m == pytest.approx((0.5, 0.5, height))


@pytest.mark.parametrize("seed", range(8))
def test_the_sweep_of_a_chain_matches_posing_it_at_random(seed):
    rng = np.random.default_rng(seed)

    def triple():
        return " ".join(map(str, rng.uniform(-0.3, 0.3, 3)))

    kinds = rng.choice(['range="-.4 1.2"', 'type="slide" range="-.1 .2"', 'type="ball" range="0 .5"'], 2)
    links = "".join(
        f'<body pos="{triple()}" euler="{triple()}"><joint {kind} axis="{triple()}" pos="{triple()}"/>'
        f'<geom name="link{index}" type="box" size=".2 .05 .1" pos="{triple()}"/>'
        for index, kind in enumerate(kinds)
    )
    model = compiled(robot(root=f'euler="{triple()}"', parts=links + "</body>" * 2, arm='size=".01"'))
    data = starting_pose(model)
    swept = swept_bounds(model, data)
    reached = []
    for _ in range(600):
        for joint in (1, 2):
            start, (low, high) = model.jnt_qposadr[joint], model.jnt_range[joint]
            if model.jnt_type[joint] == mujoco.mjtJoint.mjJNT_BALL:
                axis = rng.normal(size=3)
                mujoco.mju_axisAngle2Quat(data.qpos[start : start + 4], axis / np.linalg.norm(axis), high)
            else:
                data.qpos[start] = low + (high - low) * rng.beta(0.5, 0.5)
        mujoco.mj_kinematics(model, data)
        own, _ = rest_bounds(model, data)
        reached += [own.low, own.high]
    assert swept.spans == pytest.approx(np.ptp(reached, axis=0), rel=0.05)
