from functools import partial
from random import Random

import mujoco
import numpy as np
import pytest

from engine.errors import InputError
from studio.bots.body.assembly import Assembly
from studio.bots.body.body_moves import reparent
from studio.bots.body.drives import add_motor, add_spring
from studio.bots.body.duplication import mirror
from studio.bots.body.edges import edges_of
from studio.bots.body.frames import MIRROR, transformed
from studio.bots.body.handles import Snap
from studio.bots.body.joints import add_joint, hinge_on_edge
from studio.bots.body.ready_parts import add_at_selection
from studio.bots.body.shared_edits import change_property
from studio.bots.body.symmetry import on_both_sides, twin_of
from tests.studio.bots.body.robots import TEMPLATE, compiled, part, parts, random_robot, shape
from tests.studio.bots.body.test_handles import grab, towards
from tests.support.thorough import thorough


def assert_symmetric(text):
    """Each geom has a mirror image in MuJoCo's model, also after every motor has run alike."""
    model, data = compiled(text)
    model.opt.gravity[:] = 0
    model.opt.disableflags |= mujoco.mjtDisableBit.mjDSBL_CONTACT
    data.ctrl[:] = 0.02
    for steps in (0, 30):
        for _ in range(steps):
            mujoco.mj_step(model, data)
        mujoco.mj_kinematics(model, data)
        points = np.vstack([shape(model, data, index) for index in range(model.ngeom)])
        assert np.linalg.norm(points[:, None] - points * (1, -1, 1), axis=2).min(axis=1).max() < 2e-4


def dragged(text, random, geom):
    kind, name = random.choice([("geom", geom), ("body", "link1_left"), ("joint", "joint0")])
    drag, point = grab(text, kind, name, random.choice(["move", "turn", "resize"][: 3 if kind == "geom" else 2]), 2)
    drag.pull(towards(point + np.array([random.uniform(-0.03, 0.03) for _ in "xyz"])), Snap())
    return drag.text([part for part in drag.gizmo.assembly.parts if part.get("name") == "stub"], symmetric=True)


def typed(text, random, geom):
    key, value = random.choice([("pos", "0.03"), ("euler", "20+5"), ("size", "0.03"), ("material", "titanium")])
    return change_property(*part(text, "geom", geom), key=key, typed={0: value}, symmetric=True).text


def moved(text, random, geom):
    assembly, nodes = parts(text, ("body", random.choice(["root", "mount", "link2_left"])), ("geom", geom))
    return reparent(assembly, *nodes, symmetric=True).text


def added_to(text, random, geom):
    return add_at_selection(*part(text, "geom", geom), kind=random.choice(["body", "sphere"]), symmetric=True).text


def powered(text, random, geom):
    assembly, node = part(text, "geom", geom)
    edge = transformed(assembly.placed(node), random.choice(edges_of(assembly, node)))
    commands = random.choice(
        [
            {"command": partial(hinge_on_edge, edge=edge), "mirrored": partial(hinge_on_edge, edge=edge * (1, -1, 1))},
            {"command": partial(add_joint, kind=random.choice(["hinge", "slide"]))},
        ]
    )
    text = on_both_sides(assembly, node, **commands).text
    for command in (add_motor, add_spring):
        text = on_both_sides(*part(text, "geom", geom), command=command).text
    return text


@pytest.mark.parametrize("seed", range(6))
@thorough
def test_a_mirrored_pair_stays_mirrored_through_any_edits(seed):
    random, text = Random(seed), mirror(*part(random_robot(seed), "body", "mount")).text
    edits = [dragged, dragged, typed, moved, added_to, powered]
    random.shuffle(edits)
    changes = 0
    for edit in edits:
        try:
            before, text = text, edit(text, random, random.choice(["shape0", "rod1", "shape2"]))
        except InputError:
            continue
        changes += text != before
        assert_symmetric(text)
    assert changes >= 4


def test_twins_need_no_names_but_must_be_mirror_images():
    assembly = Assembly(TEMPLATE.replace("_left", "_a").replace("_right", "_b").replace('name="wheel_', 'user="'))
    twins = {node: twin_of(assembly, node) for node in assembly.parts}
    assert [node.get("name") for node in twins if not twins[node]] == ["chassis", "root", "hull", "skid", "bumper"]
    for node, twin in twins.items():
        assert not twin or twins[twin] is node
    assembly, wheel = part(TEMPLATE.replace("0.15 0.37", "0.16 0.37"), "body", "wheel_left")
    assert twin_of(assembly, wheel) is None


def test_with_symmetry_off_only_the_part_itself_changes():
    change = partial(change_property, *part(TEMPLATE, "body", "wheel_left"), key="pos", typed={1: "0.37 + 0.03"})
    assert change().text == TEMPLATE.replace("0.15 0.37", "0.15 0.4")
    assert change(symmetric=True).text == TEMPLATE.replace("0.37", "0.4")


def test_a_twin_that_turns_the_other_way_keeps_its_signs():
    text = TEMPLATE.replace('"axle_right" type="hinge" axis="0 1 0"', '"axle_right" type="hinge" axis="0 -1 0"')
    text = text.replace('"axle_right" gear="200"', '"axle_right" gear="-200"')
    text = change_property(*part(text, "actuator", "left"), key="gear", typed={0: "300"}, symmetric=True).text
    for key, values in (("range", {0: "-10", 1: "50"}), ("axis", {0: "0.2"})):
        text = change_property(*part(text, "joint", "axle_left"), key=key, typed=values, symmetric=True).text
    model, _ = compiled(text)
    assert model.actuator_gear[:, 0].tolist() == [300, -300]
    assert np.degrees(model.joint("axle_right").range) == pytest.approx([-50, 10], abs=1e-3)
    assert model.joint("axle_right").axis == pytest.approx(transformed(MIRROR, model.joint("axle_left").axis), abs=1e-5)
    assert_symmetric(text)
