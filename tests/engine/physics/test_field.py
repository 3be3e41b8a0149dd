import ctypes
from itertools import product

import mujoco
import numpy as np
import pytest

from engine.errors import InputError
from engine.physics.field import mesh_field
from engine.physics.tables import Octree
from engine.util.native import address_of
from tests.engine.physics.scenes import MESHES, near, scene


def stock_field(model, geom, points):
    distance = ctypes.CFUNCTYPE(ctypes.c_double, *[ctypes.c_void_p] * 4)(address_of("mjc_distance"))
    plugin, mesh, kind = np.zeros(1, np.intp), model.geom_dataid[geom:], model.geom_type[geom:]
    sdf = np.zeros(1, [(name, np.intp) for name in ("plugin", "id", "type", "relpos", "relmat", "geomtype")])
    sdf["plugin"], sdf["id"], sdf["geomtype"] = plugin.ctypes.data, mesh.ctypes.data, kind.ctypes.data
    sdf["type"] = int(mujoco.mjtSDFType.mjSDFTYPE_SINGLE)
    return np.array([distance(model._address, None, sdf.ctypes.data, point.ctypes.data) for point in points])


@pytest.mark.parametrize("name", MESHES)
def test_the_field_is_mujocos_inside_outside_and_on_the_borders_of_leaves(name):
    model, random = scene(0), np.random.default_rng(0)
    geom = model.geom(name).id
    nodes = Octree.of(model, geom).nodes[::200]
    borders = np.vstack([nodes[:, :3] + nodes[:, 3:] * signs for signs in product((-1, 0, 1), repeat=3)])
    points = np.vstack([near(model, geom, random, 5001), borders, np.nextafter(borders, 9), np.nextafter(borders, -9)])
    assert mesh_field(model, geom, points).tobytes() == stock_field(model, geom, points).tobytes()


def test_the_result_has_the_shape_of_the_points():
    model = scene(0)
    for shape in [(), (0,), (4, 5, 2)]:
        assert mesh_field(model, model.geom("lump").id, np.zeros((*shape, 3))).shape == shape


def test_points_that_are_not_finite_have_no_value():
    model = scene(0)
    points = [[np.nan, 0, 0], [0, np.inf, 0], [0, 0, -1e300]]
    assert not np.isfinite(mesh_field(model, model.geom("lump").id, points)).any()


def test_a_primitive_has_no_mesh_field():
    model = scene(0)
    with pytest.raises(InputError, match="SDF geom"):
        mesh_field(model, model.geom("box").id, [0, 0, 0])
