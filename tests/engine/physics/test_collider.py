import mujoco
import numpy as np
import pytest

from engine.physics import hook
from engine.physics.accelerator import accelerated
from engine.physics.hook import STOCK_COLLIDER, fast_collider
from engine.physics.selfcheck import PosedGeoms
from tests.engine.physics.scenes import MESHES, PRIMITIVES, scene, turn

PARTNERS = (*PRIMITIVES, "platform", "other mesh")


@pytest.fixture(scope="module", params=[0, 1])
def model(request):
    model = scene(request.param)
    with accelerated(model) as fast:
        assert fast
        yield model


def pairs(model, partner):
    for mesh, other_mesh in (MESHES, MESHES[::-1]):
        yield model.geom(other_mesh if partner == "other mesh" else partner).id, model.geom(mesh).id


def agreed_contacts(posed, other, mesh):
    stock = posed.contacts(STOCK_COLLIDER, other, mesh)
    assert posed.contacts(fast_collider(), other, mesh) == stock
    return stock


def is_skipping(model, other, mesh):
    memos = hook._registrations[model._address].memos
    return bool((memos["clearance"][memos["pair"] == (other << 32) + mesh] > 0).any())


@pytest.mark.parametrize("partner", PARTNERS)
def test_contacts_are_identical_to_the_bit_at_random_poses(model, partner):
    posed, random, touching = PosedGeoms(model), np.random.default_rng(1), 0
    for other, mesh in pairs(model, partner):
        for _ in range(80):
            posed.press_together(other, mesh, random)
            posed.positions[mesh] += random.normal(size=3) * random.choice([0, 0.03, 0.2])
            touching += bool(agreed_contacts(posed, other, mesh))
    assert touching > 50


@pytest.mark.parametrize("partner", PARTNERS)
def test_contacts_are_identical_when_frames_line_up_and_points_fall_on_cell_borders(model, partner):
    posed, random = PosedGeoms(model), np.random.default_rng(2)
    posed.rotations[:] = np.eye(3)
    for other, mesh in pairs(model, partner):
        posed.positions[:] = 0
        assert agreed_contacts(posed, other, mesh) or partner != "box"
        for _ in range(20):
            posed.positions[mesh] = random.integers(-2, 3, 3) / 8
            agreed_contacts(posed, other, mesh)


@pytest.mark.parametrize("partner", PARTNERS)
def test_a_pair_that_drifts_in_and_out_of_touch_is_never_skipped_when_it_has_a_contact(model, partner):
    posed, random, skipped, touching = PosedGeoms(model), np.random.default_rng(3), 0, 0
    for other, mesh in 2 * [*pairs(model, partner)]:
        posed.press_together(other, mesh, random)
        away = posed.positions[mesh] - posed.positions[other]
        away, speed = away / np.linalg.norm(away), 0.03
        for _ in range(200):
            if agreed_contacts(posed, other, mesh):
                touching, speed = touching + 1, 0.05
            elif is_skipping(model, other, mesh):
                skipped, speed = skipped + 1, max(speed - 0.02, -0.02)
            if random.random() < 0.5:
                posed.positions[mesh] += away * speed
            else:
                geom = random.choice([other, mesh])
                posed.rotations[geom] = turn(random, 0.02 / model.geom_rbound[geom]) @ posed.rotations[geom]
    assert min(skipped, touching) > 10


@pytest.mark.parametrize("partner", PARTNERS)
def test_turning_alone_ends_a_clearance(model, partner):
    posed, random = PosedGeoms(model), np.random.default_rng(4)
    for other, mesh in 3 * [*pairs(model, partner)]:
        for turning in (other, mesh):
            posed.press_together(other, mesh, random)
            posed.positions[mesh] += 0.15 * posed.rotations[other][:, 2]
            step = turn(random, 0.6 / (1 + model.geom_rbound[turning]) ** 2)
            for _ in range(25):
                posed.rotations[turning] = step @ posed.rotations[turning]
                agreed_contacts(posed, other, mesh)


def contacts_or_error(model, qpos):
    data = mujoco.MjData(model)
    data.qpos[:] = qpos
    try:
        mujoco.mj_kinematics(model, data)
        mujoco.mj_collision(model, data)
    except mujoco.FatalError as error:
        return str(error)
    return data.contact.geom.tobytes() + data.contact.dist.tobytes() + data.contact.pos.tobytes()


@pytest.mark.parametrize("wild", [np.nan, np.inf, 9e5, 1e9, 1e15, 1e300])
@pytest.mark.parametrize("where", [np.s_[:, 0], np.s_[-1, 2], np.s_[-1, 4]], ids=["all x", "one z", "one rotation"])
def test_wild_poses_give_what_stock_gives(wild, where):
    model = scene(0)
    qpos = model.qpos0.copy()
    qpos.reshape(-1, 7)[where] = wild
    stock = contacts_or_error(model, qpos)
    with accelerated(model):
        assert contacts_or_error(model, qpos) == stock


@pytest.mark.parametrize(("starts", "iterations"), [(1, 10), (13, 0), (48, 3)])
def test_the_collider_follows_the_models_options(starts, iterations):
    model = scene(0)
    model.opt.sdf_initpoints, model.opt.sdf_iterations = starts, iterations
    stock = contacts_or_error(model, model.qpos0)
    with accelerated(model) as fast:
        assert fast
        assert contacts_or_error(model, model.qpos0) == stock
