import mujoco
import numpy as np
import pytest

from engine.match.game import robot_of
from engine.physics.clearance import clearance
from engine.physics.field import mesh_field
from engine.physics.geoms import Geoms
from engine.physics.vectors import matrix, vector
from engine.util.jit import compiled, kernel
from engine.util.mjcf_compiler import compile_mjcf
from tests.engine.physics.scenes import near, scene, turn
from tests.support.bots import named


@kernel
def _clearance(records, mesh, other, pose):
    return clearance((records[mesh], records[other], (matrix(pose, 0), vector(pose, 9))))[0]


def with_platform(bot):
    xml = robot_of(named(bot)).xml
    return compile_mjcf(xml.replace("<worldbody>", '<worldbody><geom name="platform" type="cylinder" size="7.5 1"/>'))


@pytest.mark.parametrize("source", [0, 1, "ghost-ramp", "scoop-hauler"])
def test_the_clearance_from_the_platform_is_most_of_the_true_gap_and_never_more(source):
    model = scene(source) if isinstance(source, int) else with_platform(source)
    geoms, random = Geoms.of(model), np.random.default_rng(0)
    mesh = int(np.flatnonzero(model.geom_type == int(mujoco.mjtGeom.mjGEOM_SDF))[0])
    points = near(model, mesh, random, 400_000) * random.choice([1, 1, 3], (400_000, 1))
    solid = points[mesh_field(model, mesh, points) <= 0]
    proven = []
    for _ in range(60):
        rotation = turn(random)
        lowest = solid[np.argmin(solid @ rotation[2])]
        for spread in (0.05, 0.02, 0.005, 0.001):
            tries = lowest + random.normal(size=(2000, 3)) * spread
            tries = np.vstack([lowest, tries[mesh_field(model, mesh, tries) <= 0]])
            lowest = tries[np.argmin(tries @ rotation[2])]
        for gap in (0.0, 0.02):
            pose = np.append(rotation, [0, 0, 1 + gap - lowest @ rotation[2]])
            found = compiled(_clearance)(geoms.records, mesh, model.geom("platform").id, pose)
            assert found <= gap
        proven.append(found)
    assert np.median(proven) > 0.005
