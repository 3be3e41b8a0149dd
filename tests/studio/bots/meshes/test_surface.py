import mujoco
import numpy as np
import pytest

from engine.physics.field import mesh_field
from engine.robot.shape import mesh_vertices
from engine.util.mjcf_compiler import compile_mjcf
from studio.bots.editing.preview import preview
from studio.bots.meshes.overlay import overlay
from tests.support.bots import named


def test_the_overlay_lies_where_the_field_is_zero_and_reaches_as_far_as_the_ghost():
    pose = preview(named("ghost-ramp")).pose
    robot, drawn = compile_mjcf(pose.model_xml), compile_mjcf(overlay(pose))
    posed, placed, ramp = mujoco.MjData(robot), mujoco.MjData(drawn), robot.geom("red_ramp").id
    posed.qpos[:] = pose.qpos
    mujoco.mj_kinematics(robot, posed)
    mujoco.mj_kinematics(drawn, placed)
    in_world = placed.geom_xpos[0] + mesh_vertices(drawn, 0) @ placed.geom_xmat[0].reshape(3, 3).T
    points = (in_world - posed.geom_xpos[ramp]) @ posed.geom_xmat[ramp].reshape(3, 3)
    assert np.median(np.abs(mesh_field(robot, ramp, points))) < 0.005
    beyond_box = np.abs(points).max(axis=0) - np.abs(mesh_vertices(robot, ramp)).max(axis=0)
    assert beyond_box.max() == pytest.approx(0.37, abs=0.05)
    assert drawn.geom_rgba[0, 3] < 1
