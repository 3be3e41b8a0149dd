import mujoco
import numpy as np
import pytest

from engine.errors import InputError
from studio.bots.body.deletion import delete
from studio.bots.body.duplication import duplicate, mirror
from studio.bots.body.symmetry import other_side
from studio.bots.editing.preview import body_report
from tests.studio.bots.body.robots import (
    TEMPLATE,
    assert_same_points,
    compiled,
    line_changes,
    part,
    parts,
    random_robot,
    rules_broken,
    shape,
)
from tests.support.paths import bot_folder

CRAB = (bot_folder("cable-crab") / "robot.xml").read_text()
FLIP = (1, -1, 1)
GEOMS = [f"{stem}{level}" for stem in ("shape", "rod") for level in range(3)]


def driven(text, commands, steps=150):
    """In empty space, with nothing touching."""
    model, data = compiled(text)
    model.opt.gravity[:] = 0
    model.opt.disableflags |= mujoco.mjtDisableBit.mjDSBL_CONTACT
    for name, command in commands.items():
        data.actuator(name).ctrl = command
    mujoco.mj_step(model, data, steps)
    mujoco.mj_kinematics(model, data)
    return model, data


@pytest.mark.parametrize("seed", range(12))
@pytest.mark.parametrize("body", ["mount", "link1_left"])
def test_a_mirrored_part_is_the_mirror_image_and_no_old_line_changes(seed, body):
    text = random_robot(seed).replace("</body></body></body>", "</body>\n</body>\n</body>")
    mirrored = mirror(*part(text, "body", body)).text
    world = compiled(mirrored)
    for name in GEOMS:
        if body == "mount" or not name.endswith("0"):
            assert_same_points(shape(*world, f"{name}_mirrored"), shape(*world, name) * FLIP)
    remaining = iter(mirrored.splitlines())
    assert all(line in remaining for line in text.splitlines())


@pytest.mark.parametrize("seed", range(8))
def test_the_same_commands_move_a_mirrored_arm_as_the_mirror_image(seed):
    outcome = mirror(*part(random_robot(seed), "body", "mount"))
    world = driven(outcome.text, dict.fromkeys([*outcome.like_motors, *outcome.like_motors.values()], 1))
    assert abs(shape(*world, "rod2") - shape(*compiled(outcome.text), "rod2")).max() > 0.001
    for name in GEOMS:
        assert_same_points(shape(*world, f"{name}_mirrored"), shape(*world, name) * FLIP)


@pytest.mark.parametrize("body", ["left_claw", "right_claw", "flap", "rear_left"])
def test_cables_cranks_and_site_motors_are_mirrored_with_their_far_ends(body):
    outcome = mirror(*part(CRAB, "body", body))
    ((new, old),) = outcome.like_motors.items()
    model, data = compiled(outcome.text)
    speeds = []
    for motor, name in ((old, body), (new, outcome.selected[1])):
        data.ctrl[:] = 0
        data.actuator(motor).ctrl = 1
        mujoco.mj_forward(model, data)
        speeds.append(data.qfrc_actuator[model.body(name).dofadr[0]])
    assert speeds[0] == pytest.approx(speeds[1])
    assert abs(speeds[0]) > 1


def test_a_deleted_wheel_comes_back_as_it_was_by_mirroring_the_other():
    without = delete(*part(TEMPLATE, "geom", "tyre_right")).text
    assert len(line_changes(TEMPLATE, without)[0]) == 5
    outcome = mirror(*part(without, "geom", "tyre_left"))
    assert outcome.text == TEMPLATE
    assert outcome.like_motors == {"right": "left"}


def test_a_part_of_a_wheel_is_mirrored_into_the_other_wheel():
    cap = '<geom name="cap_left" size="0.02" pos="0 0.05 0" material="steel" description="Left cap"/>\n'
    text = TEMPLATE.replace('<geom name="tyre_left"', cap + '<geom name="tyre_left"')
    model, _ = compiled(mirror(*part(text, "geom", "cap_left")).text)
    assert model.geom("cap_right").bodyid == model.body("wheel_right").id
    assert model.geom("cap_right").pos == pytest.approx([0, -0.05, 0])


@pytest.mark.parametrize("seed", range(8))
def test_a_duplicate_is_the_same_shape_elsewhere_and_deleting_it_restores_the_text(seed):
    text = random_robot(seed)
    for kind, name, geom in (("body", "mount", "shape2"), ("geom", "rod1", "rod1")):
        outcome = duplicate(*part(text, kind, name))
        world = compiled(outcome.text)
        shifts = shape(*world, f"{geom}_2") - shape(*world, geom)
        assert np.ptp(shifts, axis=0).max() < 1e-5 < abs(shifts).max()
        assert delete(*part(outcome.text, *outcome.selected)).text == text


def test_a_duplicated_wheel_has_a_motor_and_touches_nothing():
    outcome = duplicate(*part(TEMPLATE, "geom", "tyre_left"))
    assert body_report(outcome.text).robot.motors == ("left", "right", "left_2")
    assert rules_broken(outcome.text) == set()


def test_a_tyre_stands_for_its_wheel_but_a_hub_only_for_itself():
    pusher = (bot_folder("pusher") / "robot.xml").read_text()
    assert duplicate(*part(pusher, "geom", "tyre_rear_left")).selected == ("body", "wheel_rear_left_2")
    assert len(line_changes(pusher, delete(*part(pusher, "geom", "hub_rear_left")).text)[0]) == 1


@pytest.mark.parametrize(
    ("command", "kind", "name", "cause"),
    [
        (mirror, "geom", "bumper", "own mirror image"),
        (duplicate, "body", "chassis", "other than the root"),
        (delete, "joint", "root", "free joint"),
    ],
)
def test_what_makes_no_sense_is_refused_with_the_reason(command, kind, name, cause):
    with pytest.raises(InputError, match=cause):
        command(*part(TEMPLATE, kind, name))


def test_names_change_sides():
    names = ["wheel_left", "RightArm", "frontLeft", "tyre_fl", "leftover", "bright"]
    assert list(map(other_side, names)) == ["wheel_right", "LeftArm", "frontRight", "tyre_fr", "leftover", "bright"]


def test_several_parts_are_copied_as_one_arrangement():
    assembly, nodes = parts(TEMPLATE, ("geom", "skid"), ("geom", "bumper"))
    outcome = duplicate(assembly, *nodes)
    assert (*outcome.also_selected, outcome.selected) == (("geom", "skid_2"), ("geom", "bumper_2"))
    _, data = compiled(outcome.text)
    shifts = [data.geom(f"{name}_2").xpos - data.geom(name).xpos for name in ("skid", "bumper")]
    assert shifts[0] == pytest.approx(shifts[1]) and shifts[0].any()
