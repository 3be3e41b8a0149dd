from itertools import product

import numpy as np
import pytest
from scipy.spatial import ConvexHull
from scipy.spatial.transform import Rotation

from tests.engine.observation.proximity.oracle import Geom, widest_slab
from tests.engine.observation.proximity.scenes import PRIMITIVES, Pair, mesh_asset, primitive

ACCURACY = 5e-8
SQUARE_TURNS = Rotation.create_group("O")


def convex_mesh(name, rng):
    points = rng.normal(size=(12, 3)) * rng.uniform(0.02, 0.3, 3)
    hull = ConvexHull(points)
    a, b, c = points[hull.simplices].transpose(1, 0, 2)
    outward = np.vecdot(np.cross(b - a, c - a), hull.equations[:, :3]) > 0
    return mesh_asset(name, points, np.where(outward[:, None], hull.simplices, hull.simplices[:, ::-1]))


def random_pair(kinds, rng):
    """Sizes run from foil to a whole robot."""
    geoms, assets = [], ""
    for name, kind in zip("ab", kinds, strict=True):
        if kind == "sdf":
            geoms.append(f'<geom type="sdf" mesh="{name}"/>')
            assets += convex_mesh(name, rng)
        else:
            geoms.append(primitive(kind, 10 ** rng.uniform(rng.choice([-4, -1.3]), 0, 3)))
    return Pair.of_geoms(*geoms, assets)


def proved_gap(pair):
    """Checks the reported gap and returns it, with the way from red to blue."""
    gap, _, rows = pair.measure()
    if not len(rows):
        assert gap > 2
        return gap, pair.data.geom_xpos[1] - pair.data.geom_xpos[0]
    red, blue, on_red, on_blue = Geom(pair, 0), Geom(pair, 1), rows[0, 3:6], rows[0, 6:9]
    assert rows[0, 2] == gap == pytest.approx(np.linalg.norm(on_blue - on_red), abs=1e-12)
    assert red.outside_by(on_red) < ACCURACY
    assert blue.outside_by(on_blue) < ACCURACY
    if gap > ACCURACY:
        assert widest_slab(red, blue, on_blue - on_red, gap - ACCURACY) >= gap - ACCURACY
    return gap, on_blue - on_red


def approach(pair, rng):
    """Brings blue in from a random pose to ever smaller gaps, and then into red."""
    base, style = Rotation.random(rng=rng), rng.integers(4)
    skew = Rotation.from_rotvec(rng.normal(size=3) * [0, 0, 10 ** rng.uniform(-10, -3), 2][style])
    base = base if style else Rotation.identity()
    turn = base * SQUARE_TURNS[rng.integers(24)] * skew
    home = rng.uniform(-7, 7, 3)
    position = home + base.apply(rng.normal(size=3) * rng.choice([0, 0.1, 1], 3))
    pair.place(0, home, base)
    for wanted in (0.1, 1e-3, 1e-5, 1e-7, 0, -1e-6, -1e-3):
        pair.place(1, position, turn)
        gap, way = proved_gap(pair)
        if gap == 0:
            return
        position = position - way / np.linalg.norm(way) * (gap - wanted)


@pytest.mark.parametrize("kinds", list(product([*PRIMITIVES, "sdf"], repeat=2)), ids="-".join)
def test_the_gap_between_convex_solids_is_proved_by_two_points_and_a_plane(kinds):
    rng = np.random.default_rng(list("".join(kinds).encode()))
    for _ in range(1 if "sdf" in kinds else 6):
        pair = random_pair(kinds, rng)
        for _ in range(12 if "sdf" in kinds else 4):
            approach(pair, rng)


@pytest.mark.parametrize(("red", "blue"), list(product(PRIMITIVES, repeat=2)))
def test_solids_that_rest_on_each_other_or_share_a_centre_have_no_gap(red, blue):
    pair = Pair.of_geoms(primitive(red, [0.25] * 3), primitive(blue, [0.125] * 3))
    for x in (0.375, 0):
        pair.place(1, (x, 0, 0))
        assert pair.measure()[0] == 0


@pytest.mark.parametrize("gap", [-1e-5, -1e-6, -1e-7, 1e-7, 1e-6])
def test_a_corner_that_grazes_a_long_cylinder_has_its_exact_gap(gap):
    """The cylinder's side makes ever thinner triangles, on which a careless search stops early."""
    rng, half = np.random.default_rng(6), np.array([0.006, 0.001, 0.011])
    pair = Pair.of_geoms(primitive("box", half), primitive("cylinder", (0.3, 0.9)))
    for turn in Rotation.random(1000, rng=rng):
        angle = rng.uniform(0, 2 * np.pi)
        outward = np.array([np.cos(angle), np.sin(angle), 0])
        to_centre = turn.apply(half * np.sign(turn.apply(outward, inverse=True)))
        pair.place(0, outward * (0.3 + gap) + to_centre + [0, 0, rng.uniform(-0.8, 0.8)], turn)
        assert pair.measure()[0] == pytest.approx(max(gap, 0), abs=5e-9)
