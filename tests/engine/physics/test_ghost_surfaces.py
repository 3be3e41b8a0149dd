import subprocess
import sys

import numpy as np
import pytest
import trimesh

from engine.match.game import Settings
from engine.physics.field import mesh_field
from engine.physics.ghost_surfaces import find_ghosts, ghost_reach, sdf_geoms
from engine.physics.mesh_distance import distance_outside
from engine.physics.tables import Octree
from engine.robot.body import verify_body
from engine.robot.shape import mesh_faces, mesh_vertices
from engine.util.mjcf_compiler import compile_mjcf
from engine.verify import verify_bot
from tests.support.bots import named, rover
from tests.support.paths import bot_folder


def with_hull(points, pos="0 0 0.3"):
    hull = trimesh.convex.convex_hull(points)
    vertex, face = (" ".join(map(str, array.ravel())) for array in (hull.vertices, hull.faces))
    geom = f'<geom name="lump" type="sdf" mesh="lump" pos="{pos}"/>'
    return rover(parts=geom, sections=f'<asset><mesh name="lump" vertex="{vertex}" face="{face}"/></asset>')


def prism(*profile):
    return [(x, y, z) for x, z in profile for y in (-0.45, 0.45)]


def ghosts_of(bot):
    return find_ghosts(verify_body(bot.xml).xml)


@pytest.mark.parametrize(("name", "geom", "cm"), [("ghost-ramp", "ramp", 66), ("scoop-hauler", "scoop_bucket", 11)])
def test_a_ghost_is_a_warning_at_its_geoms_line_that_says_how_far(name, geom, cm):
    bot = named(name)
    [found] = [finding for finding in verify_bot(bot, Settings()).findings if finding.rule == "ghost-surface"]
    assert found.severity == "warning"
    assert f'name="{geom}"' in bot.xml.splitlines()[found.line - 1]
    assert f"{cm} cm outside" in found.message


@pytest.mark.parametrize("half", [(0.1, 0.1, 0.1), (1.2, 1.2, 1.4), (1.0, 0.5, 0.002)])
def test_a_plain_box_mesh_has_no_ghost(half):
    assert ghosts_of(with_hull(trimesh.creation.box(2 * np.array(half)).vertices)) == ()


def test_the_advice_to_blunt_sharp_edges_by_a_millimetre_is_a_cure():
    assert ghosts_of(with_hull(prism((0, 0), (0.6, 0), (0, 0.2))))[0].metres > 0.1
    assert ghosts_of(with_hull(prism((0, 0), (0.6, 0), (0.6, 0.001), (0.001, 0.2), (0, 0.2)))) == ()


def test_the_place_is_in_the_root_bodys_frame():
    wedge = prism((0, 0), (0.6, 0), (0, 0.2))
    [ghost] = ghosts_of(with_hull(wedge, pos="0.5 0 1"))
    triangles = trimesh.convex.convex_hull(wedge).triangles + np.array([0.5, 0, 1])
    assert distance_outside(np.array([ghost.place]), triangles) == pytest.approx(ghost.metres, abs=1e-5)


@pytest.mark.parametrize("seed", range(6))
def test_the_point_found_is_solid_and_a_blind_search_finds_none_much_farther(seed):
    random = np.random.default_rng(seed)
    model = compile_mjcf(verify_body(with_hull(random.uniform(-0.5, 0.5, (5 + 3 * seed, 3))).xml).xml)
    [geom] = sdf_geoms(model)
    reach, box = ghost_reach(model, geom), Octree.of(model, geom).nodes[0]
    points = box[:3] + (box[3:] + 0.2) * random.uniform(-1, 1, (60_000, 3))
    triangles = mesh_vertices(model, geom).astype(float)[mesh_faces(model, geom)]
    farthest = distance_outside(points[mesh_field(model, geom, points) <= 0], triangles).max()
    assert farthest <= 1.1 * (reach.metres if reach else 0.02)
    assert not reach or mesh_field(model, geom, reach.point) < 1e-4


def test_distances_to_a_mesh_agree_with_another_librarys():
    ring, points = trimesh.creation.torus(0.3, 0.1, 9, 5), np.random.default_rng(0).uniform(-0.4, 0.4, (300, 3))
    ours, theirs = distance_outside(points, ring.triangles), trimesh.proximity.closest_point_naive(ring, points)[1]
    from_core = np.hypot(np.hypot(*points.T[:2]) - 0.3, points[:, 2])
    assert ours[ours > 0] == pytest.approx(theirs[ours > 0])
    assert (ours[from_core < 0.05] == 0).all() and (from_core < 0.05).any()
    assert (ours[from_core > 0.13] > 0).all()


def test_looking_for_ghosts_imports_nothing_heavy():
    script = (
        "import sys, pathlib; from engine.robot import body; from engine.physics import ghost_surfaces;"
        "assert ghost_surfaces.find_ghosts(body.verify_body(pathlib.Path(sys.argv[1]).read_text()).xml);"
        "assert not {'numba', 'scipy', 'trimesh'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", script, bot_folder("ghost-ramp") / "robot.xml"], check=True)
