import subprocess
import sys

import mujoco
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.errors import InputError
from engine.robot.files import load_bot, sample_names
from engine.robot.shape import mesh_vertices
from engine.util.mjcf_compiler import compile_mjcf
from studio.bots.editing.preview import preview
from studio.games.camera import Camera
from studio.games.scene import Scene
from tests.support.bots import named


def placed(model, data, geom):
    if model.geom_dataid[geom] < 0:
        return data.geom_xpos[geom]
    return mesh_vertices(model, geom) @ data.geom_xmat[geom].reshape(3, 3).T + data.geom_xpos[geom]


@pytest.mark.parametrize("name", [*sample_names(), "cable-crab", "ghost-ramp"])
def test_every_part_is_shown_where_it_is_simulated_and_no_octree_is_built(name):
    pose = preview(named(name)).pose
    stage, model = Scene(pose.model_xml, dark=True), compile_mjcf(pose.model_xml)
    stage.pose(pose.qpos, teams=False)
    data = mujoco.MjData(model)
    data.qpos[:] = pose.qpos
    mujoco.mj_kinematics(model, data)
    assert stage.model.noct == 0
    for geom in range(2 - model.ngeom, 0):
        assert placed(stage.model, stage.data, geom) == pytest.approx(placed(model, data, geom), abs=1e-5)


def test_a_recording_cannot_make_the_stage_read_a_file(tmp_path):
    (tmp_path / "more.xml").write_text("<mujoco/>")
    xml = preview(load_bot("pusher")).pose.model_xml.replace("<asset", f'<include file="{tmp_path}/more.xml"/><asset')
    with pytest.raises(InputError, match="refers to a file"):
        Scene(xml, dark=True)


def test_a_preview_does_not_load_numba():
    code = "from studio.bots.editing.preview import *; from engine.robot.files import load_bot; import sys\n"
    code += "assert preview(load_bot('dome-skirt')).pose and 'numba' not in sys.modules"
    subprocess.run([sys.executable, "-P", "-c", code], check=True)


@given(st.floats(-360, 360), st.floats(-90, 20), st.floats(-0.5, 0.5), st.floats(-0.5, 0.5))
def test_panning_keeps_the_scene_under_the_pointer(azimuth, elevation, right, down):
    camera = Camera(azimuth=azimuth, elevation=elevation)
    assert camera.panned(right, down).project(np.array(camera.target)) == pytest.approx((right, down), abs=1e-9)
