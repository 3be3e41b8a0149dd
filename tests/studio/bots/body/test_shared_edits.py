import pytest

from studio.bots.body.assembly import Assembly
from studio.bots.body.properties import properties
from studio.bots.body.shared_edits import change_property, heirs
from tests.studio.bots.body.robots import (
    TEMPLATE,
    assert_same_points,
    compiled,
    line_changes,
    part,
    parts,
    random_robot,
    shape,
)
from tests.support.paths import bot_folder

CRAB = (bot_folder("cable-crab") / "robot.xml").read_text()


def test_one_box_changes_on_every_selected_part_that_has_it():
    assembly, nodes = parts(TEMPLATE, ("actuator", "left"), ("geom", "skid"), ("geom", "bumper"))
    text = change_property(assembly, *nodes, key="pos", typed={2: "-0.1/2"}).text
    assert text == TEMPLATE.replace("0 -0.09", "0 -0.05").replace("0 -0.06", "0 -0.05")


MIXED = """<mujoco><asset><mesh name="m" vertex="0 0 0 1 0 0 0 1 0 0 0 1"/></asset><worldbody><body><freejoint/>
<geom name="mesh" type="sdf" mesh="m"/><body><joint name="slide" type="slide" range="0 0.1"/>
<joint name="hinge" range="0 1"/><geom name="box" type="box" size="0.1 0.1 0.1"/></body></body></worldbody></mujoco>"""


@pytest.mark.parametrize(
    ("other", "shown", "key", "typed"),
    [
        (("joint", "hinge"), ("geom", "box"), "type", {0: "sphere"}),
        (("geom", "mesh"), ("geom", "box"), "type", {0: "sphere"}),
        (("geom", "mesh"), ("geom", "box"), "size", {0: "0.2"}),
        (("joint", "slide"), ("joint", "hinge"), "range", {1: "60"}),
    ],
)
def test_a_selected_part_keeps_a_value_that_means_something_else(other, shown, key, typed):
    assembly, nodes = parts(MIXED, other, shown)
    together, alone = (change_property(assembly, *each, key=key, typed=typed).text for each in (nodes, nodes[1:]))
    assert together == alone != MIXED


@pytest.mark.parametrize("symmetric", [False, True])
def test_an_inherited_value_changes_on_its_default_alone(symmetric):
    tyre = part(CRAB, "geom", "rear_left_tyre")
    outcome = change_property(*tyre, key="size", typed={0: "0.17"}, whole_class=True, symmetric=symmetric)
    assert outcome.text == CRAB.replace('size="0.16 0.05"', 'size="0.17 0.05"')
    assert "all 2" in outcome.message


@pytest.mark.parametrize("text", [CRAB, random_robot(0)], ids=range(2))
def test_any_inherited_field_changes_for_its_heirs_and_for_no_other_geom(text):
    assembly, tried = Assembly(text), set()
    for node in assembly.parts:
        for row in properties(assembly, node):
            if not row.inherited or (row.default, row.key) in tried:
                continue
            tried.add((row.default, row.key))
            new = (
                next(choice for choice in row.choices if choice != row.values[0] and choice != "ball")
                if row.choices
                else f"{float(row.values[0] or 0) - 0.002:g}"
            )
            after = change_property(assembly, node, key=row.key, typed={0: new}, whole_class=True).text
            changed, members = Assembly(after), heirs(assembly, row.default, row.attribute)
            for old, now in zip(assembly.parts, changed.parts, strict=True):
                if old is node and row.key != "euler":
                    assert {each.key: each.values[0] for each in properties(changed, now)}[row.key] == new
                elif old.tag == "geom" and old not in members:
                    assert_same_points(*(shape(*compiled(each), old.get("name")) for each in (text, after)))
            assert row.default.start_tag in "".join(line_changes(text, after)[0]), (node, row.key)
    assert len(tried) >= 3


def test_a_twin_with_a_value_of_its_own_changes_only_if_it_is_selected_too():
    text = TEMPLATE.replace('"axle_left" gear="200"', '"axle_left" gear="150"')
    assembly, motors = parts(text, ("actuator", "left"), ("actuator", "right"))
    for chosen, changed in ((motors[:1], 1), (motors, 2)):
        outcome = change_property(assembly, *chosen, key="gear", typed={0: "300"}, symmetric=True)
        assert outcome.text.count('gear="300"') == changed
