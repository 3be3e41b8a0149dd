import subprocess
import sys
from itertools import product

import mujoco
import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from engine.observation.proximity import query
from engine.observation.proximity.query import Proximity
from tests.engine.observation.proximity.scenes import Pair, primitive, random_primitives
from tests.support.paths import ROOT

MATCHES = {
    "primitives": lambda: Pair.of_bots("lift-fork", "cable-crab"),
    "meshes": lambda: Pair.of_bots("dome-skirt", "scoop-hauler"),
    "every type": lambda: Pair.of_geoms(*(random_primitives(25, np.random.default_rng(seed)) for seed in (1, 2))),
}


@pytest.fixture(scope="module", params=MATCHES)
def pair(request):
    return MATCHES[request.param]()


def poses(pair, count):
    """From one inside the other to out of range; level, where many gaps tie, and tumbling."""
    rng = np.random.default_rng(0)
    for index, distance in enumerate(np.linspace(0.1, 5, count)):
        pair.data.qpos = pair.model.qpos0 + index % 2 * rng.normal(0, 0.3, pair.model.nq)
        pair.data.qvel = rng.normal(size=pair.model.nv)
        for side in (0, 1):
            pair.place(side, (side * distance, 0, 2), Rotation.random(rng=rng) if index % 2 else None)
        yield


def bits(result):
    return result[0].hex(), result[1], result[2].tobytes()


def spheres():
    row = "".join(primitive("sphere", [0.1], (0, 0.01 * y, 0)) for y in range(6))
    return Pair.of_geoms(row, row)


def test_two_rows_of_spheres_give_the_known_values():
    pair = spheres()
    for side, way in enumerate((-1, 1)):
        pair.place(side, (0.5 * way, 0, 0))
        pair.joints[side].qvel[0] = -way
    least, truncated, rows = pair.measure()
    assert (least, truncated, rows.shape) == (pytest.approx(0.8, abs=1e-12), True, (32, 10))
    assert rows[0] == pytest.approx([0, 6, 0.8, -0.4, 0, 0, 0.4, 0, 0, 2])
    assert rows[:6, :2].tolist() == [[geom, geom + 6] for geom in range(6)]
    pair.place(1, (10, 0, 0))
    least, truncated, rows = pair.measure()
    assert (least, truncated, rows.shape) == (pytest.approx(10.3, abs=1e-12), False, (0, 10))


@pytest.mark.parametrize(("count", "truncated"), [(32, False), (33, True)])
def test_pairs_right_at_the_cutoff_count_and_only_a_33rd_truncates(count, truncated):
    ball = primitive("sphere", [0.25])
    pair = Pair.of_geoms(ball, ball * count + primitive("sphere", [0.25], (1e-5, 0, 0)))
    pair.place(1, (2.5, 0, 0))
    result = pair.measure()
    assert result[:2] == (2, truncated)
    assert result[2][:, 1].tolist() == list(range(1, 33))


def test_the_pruned_search_equals_measuring_every_pair(pair):
    singles = [
        Proximity(pair.model, range(red, red + 1), range(blue, blue + 1)) for red, blue in product(pair.red, pair.blue)
    ]
    for _ in poses(pair, 40):
        least, truncated, rows = pair.measure()
        results = [single.measure(pair.data) for single in singles]
        every = sorted((row for result in results for row in result[2].tolist()), key=lambda row: (row[2], row[:2]))
        assert least == min(result[0] for result in results)
        assert truncated == (len(every) > 32)
        assert rows.tolist() == every[:32]


def test_a_crowded_heap_changes_nothing(pair, monkeypatch):
    monkeypatch.setattr(query, "HEAP_SHAPE", (132, 2))
    cramped = Proximity(pair.model, pair.red, pair.blue)
    for _ in poses(pair, 20):
        assert bits(pair.measure(cramped)) == bits(pair.measure())


def test_earlier_queries_change_neither_later_results_nor_their_own(pair):
    kept = [pair.measure() for _ in poses(pair, 10)]
    fresh = [bits(pair.measure(Proximity(pair.model, pair.red, pair.blue))) for _ in poses(pair, 10)]
    assert [bits(result) for result in kept] == fresh


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("steps", [20, sys.maxsize])
def test_uncompiled_gives_the_same_bits_whether_or_not_it_gives_up(pair, steps, monkeypatch):
    monkeypatch.setattr(query, "_UNCOMPILED_STEPS", steps)
    one_off = Proximity(pair.model, pair.red, pair.blue, one_off=True)
    for _ in poses(pair, 6):
        assert bits(pair.measure(one_off)) == bits(pair.measure())


def test_one_query_at_long_range_does_not_load_numba():
    script = """
import sys
from tests.engine.observation.proximity.scenes import Pair, Proximity
pair = Pair.of_bots("scoop-hauler", "many-plates")
pair.place(1, (8, 0, 0))
assert 2 < pair.measure(Proximity(pair.model, pair.red, pair.blue, one_off=True))[0] < 8
assert "numba" not in sys.modules
"""
    subprocess.run([sys.executable, "-c", script], cwd=ROOT, check=True)


def test_closing_speed_is_that_of_the_two_points(pair):
    def velocity(geom, point):
        jacobian = np.zeros((3, pair.model.nv))
        mujoco.mj_jac(pair.model, pair.data, jacobian, None, point, pair.model.geom_bodyid[int(geom)])
        return jacobian @ pair.data.qvel

    for _ in poses(pair, 8):
        for row in pair.measure()[2]:
            approach = (velocity(row[0], row[3:6]) - velocity(row[1], row[6:9])) @ (row[6:9] - row[3:6])
            assert row[9] == pytest.approx(approach / row[2] if row[2] > 1e-8 else 0, abs=1e-7)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("one_off", [False, True])
@pytest.mark.parametrize("bad", [np.nan, np.inf, 1e200])
def test_a_pose_that_has_blown_up_gives_nan_and_no_rows(pair, bad, one_off):
    pair.place(1, (bad, 0, 0))
    least, truncated, rows = pair.measure(Proximity(pair.model, pair.red, pair.blue, one_off=one_off))
    assert np.isnan(least)
    assert (truncated, len(rows)) == (False, 0)
