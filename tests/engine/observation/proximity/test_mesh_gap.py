from itertools import product

import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from engine.observation.proximity.containment import _RAYS, contains
from engine.observation.proximity.mesh_gap import STACK_SHAPE
from engine.observation.proximity.mesh_tree import mesh_tree
from engine.robot.shape import mesh_faces, mesh_vertices
from engine.util.jit import compiled
from tests.engine.observation.proximity.oracle import Geom, hull_gap, winding_number
from tests.engine.observation.proximity.scenes import L_PRISM, PRIMITIVES, Pair, cubes, mesh_asset, primitive

MESH = '<geom type="sdf" mesh="a"/>'
OTHER_MESH = '<geom type="sdf" mesh="b"/>'


@pytest.fixture(scope="module")
def samples():
    return Pair.of_bots("dome-skirt", "scoop-hauler")


def test_the_corner_of_an_l_stays_empty():
    pair = Pair.of_geoms(MESH, primitive("sphere", [0.1]), mesh_asset("a", *L_PRISM))
    pair.place(1, (1.5, 1.5, 0))
    assert pair.measure()[0] == pytest.approx(0.4, abs=1e-6)


@pytest.mark.parametrize("kind", PRIMITIVES)
def test_an_l_is_as_near_as_the_two_boxes_that_make_it(kind):
    rng = np.random.default_rng(1)
    other = primitive(kind, (0.1, 0.15, 0.05))
    boxes = primitive("box", (1, 0.5, 0.2), (1, 0.5, 0)) + primitive("box", (0.5, 1, 0.2), (0.5, 1, 0))
    pairs = Pair.of_geoms(other, MESH, mesh_asset("a", *L_PRISM)), Pair.of_geoms(other, boxes)
    for _ in range(300):
        pose = rng.uniform((-0.5, -0.5, -0.4), (2.5, 2.5, 0.4)), Rotation.random(rng=rng)
        for pair in pairs:
            pair.place(0, *pose)
        assert pairs[0].measure()[0] == pytest.approx(pairs[1].measure()[0], abs=3e-7)


@pytest.mark.parametrize("order", [1, -1])
@pytest.mark.parametrize(
    ("inner", "position", "gap"),
    [
        (primitive("sphere", [0.1]), (3, 0, 0), 0),
        (primitive("box", (0.1, 0.1, 0.1)), (-2.5, 0, 0), 0),  # Where two shells overlap.
        (primitive("box", (9, 9, 9)), (0, 0, 0), 0),
        (primitive("sphere", [0.1]), (0.5, 0, 0), 1.4),
        (OTHER_MESH, (3, 0, 0), 0),
        (OTHER_MESH, (3, -5, 0), 0),
        (OTHER_MESH, (0.5, 0, 0), 1.4),
    ],
)
def test_a_solid_inside_any_shell_has_no_gap_and_one_between_shells_has(inner, position, gap, order):
    outer = mesh_asset("a", *cubes(((-3, 0, 0), 1), ((-2.25, 0.1, 0.1), 1), ((3, 0, 0), 1)))
    specks = mesh_asset("b", *cubes(((0, 0, 0), 0.1), ((0, 5, 0), 0.1))) if inner == OTHER_MESH else ""
    pair = Pair.of_geoms(*[MESH, inner][::order], outer + specks)
    pair.place(int(order == 1), position)
    least, _, rows = pair.measure()
    assert least == pytest.approx(gap, abs=1e-6)
    assert Geom(pair, 0).outside_by(rows[0, 3:6]) < 1e-9
    assert Geom(pair, 1).outside_by(rows[0, 6:9]) < 1e-9


def test_a_point_is_inside_the_dome_where_its_solid_angle_says_so(samples):
    dome = samples.model.geom("red/dome").id
    vertices, faces = mesh_vertices(samples.model, dome), mesh_faces(samples.model, dome)
    nodes, triangles = mesh_tree(vertices, faces).nodes, vertices[faces].astype(float)
    rng = np.random.default_rng(2)
    corners = vertices[rng.integers(len(vertices), size=300)]
    aimed_at_corners = corners - np.array(_RAYS[0]) * rng.uniform(0.005, 0.1, (300, 1))
    points = [*aimed_at_corners, *(corners + rng.normal(0, 0.05, (300, 3)))]
    inside = [winding_number(triangles - point) > 0.5 for point in points]
    assert [compiled(contains)(nodes, 0, tuple(point), np.empty(STACK_SHAPE)) for point in points] == inside
    assert 100 < sum(inside) < 500


def test_two_concave_meshes_are_as_near_as_their_nearest_triangles(samples):
    rng = np.random.default_rng(3)
    ids = samples.model.geom("red/ramp_front").id, samples.model.geom("blue/scoop_bucket").id
    for _ in range(6):
        samples.place(1, rng.normal((2.3, 0, 0), 0.2), Rotation.from_rotvec(rng.normal((0, 0, 3), 0.4)))
        rows = samples.measure()[2]
        (row,) = rows[(rows[:, :2] == ids).all(axis=1)]
        ramp, scoop = (Geom(samples, geom) for geom in ids)
        assert row[2] == pytest.approx(
            min(hull_gap(*two) for two in product(ramp.triangles, scoop.triangles)), abs=1e-8
        )
        assert max(ramp.outside_by(row[3:6]), scoop.outside_by(row[6:9])) < 1e-8


def test_triangles_without_area_change_nothing():
    vertices, faces = cubes(((0, 0, 0), 0.5))
    vertices = np.vstack([vertices, (vertices[0] + vertices[1]) / 2])
    slivers = np.vstack([faces, [(0, 8, 1), (1, 8, 0), (2, 2, 3), (3, 3, 3)]])
    nodes = mesh_tree(vertices.astype(np.float32), slivers.astype(np.int32)).nodes
    for point in np.random.default_rng(4).uniform(-0.7, 0.7, (200, 3)):
        assert compiled(contains)(nodes, 0, tuple(point), np.empty(STACK_SHAPE)) == (abs(point).max() < 0.5)


def test_a_tree_is_remembered_by_the_content_of_its_mesh():
    vertices, faces = L_PRISM[0].astype(np.float32), L_PRISM[1].astype(np.int32)
    assert mesh_tree(vertices, faces) is mesh_tree(vertices.copy(), faces.copy())
    assert mesh_tree(vertices, faces) is not mesh_tree(vertices * 2, faces)


def test_every_shell_has_one_seed_however_its_vertices_are_numbered():
    vertices, faces = cubes(*(((3 * shell, 0, 0), 1) for shell in range(20)))
    order = np.random.default_rng(5).permutation(len(vertices))
    seeds = mesh_tree(vertices[order].astype(np.float32), np.argsort(order)[faces].astype(np.int32)).seeds
    assert sorted(np.round(seeds[:, 0] / 3)) == list(range(20))


def test_faces_that_list_their_own_corners_still_make_one_shell():
    corners = L_PRISM[0][L_PRISM[1]].reshape(-1, 3).astype(np.float32)
    assert len(mesh_tree(corners, np.arange(len(corners), dtype=np.int32).reshape(-1, 3)).seeds) == 1
