from random import Random

import pytest

from engine.errors import InputError
from studio.bots.body.assembly import Assembly
from studio.bots.body.body_moves import group, possible_parents, reparent
from studio.bots.editing.preview import body_report
from tests.studio.bots.body.robots import TEMPLATE, assert_same_points, compiled, part, parts, random_robot, shape
from tests.support.paths import bot_folder
from tests.support.thorough import thorough

CRAB = (bot_folder("cable-crab") / "robot.xml").read_text()


def assert_nothing_moved(before, after):
    old, new = compiled(before), compiled(after)
    assert (new[0].ngeom, new[0].njnt, new[0].nsite) == (old[0].ngeom, old[0].njnt, old[0].nsite)
    for name in (old[0].geom(index).name for index in range(old[0].ngeom)):
        assert_same_points(shape(*old, name), shape(*new, name))
        assert new[0].geom(name).friction == pytest.approx(old[0].geom(name).friction)
    for name in (old[0].joint(index).name for index in range(1, old[0].njnt)):
        assert new[1].joint(name).xanchor == pytest.approx(old[1].joint(name).xanchor, abs=2e-5)
        if len(old[1].joint(name).qpos) == 1:
            assert new[1].joint(name).xaxis == pytest.approx(old[1].joint(name).xaxis, abs=2e-5)
    for name in (old[0].site(index).name for index in range(old[0].nsite)):
        assert new[1].site(name).xpos == pytest.approx(old[1].site(name).xpos, abs=2e-5)
    assert body_report(after).mass_kg == pytest.approx(body_report(before).mass_kg, abs=0.01)


@pytest.mark.parametrize("seed", range(10))
@thorough
def test_parts_moved_into_any_body_stay_where_mujoco_had_them_and_keep_their_class(seed):
    random = Random(seed)
    start = random_robot(seed).replace('name="link1_left"', 'name="link1_left" childclass="soft"')
    start = start.replace(
        '<default class="rod">', '<default class="soft"><geom material="foam"/></default>\n<default class="rod">'
    )
    text = start = CRAB if seed % 8 == 0 else start.replace("\n", "\r\n") if seed % 2 else start
    moves = 0
    while moves < 3:
        assembly = Assembly(text)
        nodes = random.sample(
            [node for node in assembly.parts[2:] if node.tag in ("body", "geom", "site")], 1 + seed % 2
        )
        try:
            body = random.choice(possible_parents(assembly, nodes) or [assembly.root])
            text = reparent(assembly, body, *nodes, symmetric=True).text
        except InputError:
            continue
        moves += 1
        if body.get("name"):
            home = part(text, "body", body.get("name"))[1]
            assert {node.get("name") for node in nodes} <= {inner.get("name") for inner in home.walk()}
        assert_nothing_moved(start, text)
        assert text.count("<!--") == start.count("<!--")
        assert text.count("\n") == text.count("\r\n") or "\r" not in start


def test_a_joint_keeps_its_anchor_and_axis_in_another_body():
    text = random_robot(1).replace('type="ball"', 'type="hinge"')
    assembly, (body, joint) = parts(text, ("body", "mount"), ("joint", "joint2"))
    assert_nothing_moved(text, reparent(assembly, body, joint).text)


def test_a_part_takes_its_own_comments_along_and_leaves_a_heading():
    text = TEMPLATE.replace('      <geom name="skid"', '      <!-- Lower parts -->\n      <geom name="skid"')
    text = text.replace('      <geom name="bumper"', '      <!-- Soft -->\n      <geom name="bumper"')
    text = text.replace('braking"/>', 'braking"/> <!-- 2 cm -->\n')
    assembly, (wheel, *geoms) = parts(text, ("body", "wheel_left"), ("geom", "bumper"), ("geom", "skid"))
    moved = reparent(assembly, wheel, *geoms).text
    assert 'Left tyre"/>\n        <!-- Soft -->\n        <geom name="bumper"' in moved
    assert 'braking"/> <!-- 2 cm -->\n' in moved
    assembly, (wheel, hull) = parts(
        TEMPLATE.replace('<geom name="hull"', '<!-- All -->\n<geom name="hull"'),
        ("body", "wheel_left"),
        ("geom", "hull"),
    )
    moved = reparent(assembly, wheel, hull).text
    assert moved.index("<!-- All -->") < moved.index("wheel_left")


def test_moving_there_and_back_restores_the_text():
    assembly, (wheel, bumper) = parts(TEMPLATE, ("body", "wheel_left"), ("geom", "bumper"))
    assembly, bumper = part(reparent(assembly, wheel, bumper).text, "geom", "bumper")
    assert reparent(assembly, assembly.root, bumper).text == TEMPLATE


def test_parts_of_several_bodies_are_grouped_where_they_are():
    text = random_robot(2)
    assembly, nodes = parts(text, ("geom", "shape0"), ("geom", "rod1"), ("body", "link2_left"))
    outcome = group(assembly, *nodes)
    assert [child.get("name") for child in part(outcome.text, *outcome.selected)[1].children] == [
        "shape0",
        "rod1",
        "link2_left",
    ]
    assert_nothing_moved(text, outcome.text)


def test_a_group_cannot_take_a_wheels_only_geom():
    assembly, nodes = parts(TEMPLATE, ("geom", "tyre_left"), ("geom", "skid"))
    with pytest.raises(InputError, match="needs a geom"):
        group(assembly, *nodes)


@pytest.mark.parametrize(
    ("moved", "body", "cause"),
    [
        (("body", "chassis"), "wheel_left", "stay where they are"),
        (("body", "wheel_left"), "wheel_left", "inside itself"),
        (("geom", "tyre_left"), "chassis", "needs a geom"),
        (("joint", "axle_left"), "chassis", "no other"),
        (("actuator", "left"), "wheel_left", "no body"),
        (("geom", "hull"), "chassis", "already"),
    ],
)
def test_a_move_that_makes_no_robot_is_refused_with_the_reason(moved, body, cause):
    assembly, nodes = parts(TEMPLATE, ("body", body), moved)
    with pytest.raises(InputError, match=cause):
        reparent(assembly, *nodes)
