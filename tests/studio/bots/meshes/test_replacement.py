from dataclasses import replace

import numpy as np
import pytest
import trimesh
from hypothesis import given, settings
from hypothesis import strategies as st

from engine.errors import InputError
from engine.robot.body import verify_body
from engine.robot.template import template_bot
from studio.bots.body.duplication import duplicate, mirror
from studio.bots.body.source import Edit
from studio.bots.meshes.blunting import blunted
from studio.bots.meshes.insertion import MeshPart
from studio.bots.meshes.mesh_preview import preview_mesh
from studio.bots.meshes.opened_mesh import open_mesh
from studio.bots.meshes.profile import PRESETS, SWEEPS, Profile
from studio.bots.meshes.profile_text import describe, read_profile
from studio.bots.meshes.recipe import MeshFile, Recipe, StoredShape, Target
from studio.bots.meshes.replacement import find_mesh, put_mesh
from studio.bots.meshes.solid import bounds, mesh_attributes, swept

ROBOT = template_bot("fresh").xml
HOOK = Profile(((0.02, 0), (0.2, 0.01), (0.15, 0.08), (0.02, 0.05)), "Extrude upward", 0.04)


def part_of(profile, finish=lambda solid: solid):
    return MeshPart("hook", describe(profile), "foam", "0.6 0.2 0.2", **mesh_attributes(finish(swept(profile))))


def with_mesh_attribute(text, attribute, value):
    assembly, _, mesh = find_mesh(text, "hook")
    edit = Edit(assembly.source)
    edit.set(mesh, attribute, value)
    return edit.text()


def box_of(text, name="hook"):
    assembly, geom, _ = find_mesh(text, name)
    return assembly.bounds(geom)


@settings(max_examples=100, derandomize=True)
@given(st.text(max_size=12), st.integers(0, 70))
def test_a_damaged_description_never_raises(junk, place):
    text = describe(HOOK)
    assert isinstance(read_profile(text[:place] + junk + text[place + 2 :]), Profile | None)


@pytest.mark.parametrize("finish", [lambda solid: solid, blunted])
@pytest.mark.parametrize("preset", PRESETS)
def test_a_drawn_mesh_opens_as_its_profile(preset, finish):
    text, name = put_mesh(ROBOT, part_of(PRESETS[preset], finish), None)
    assert open_mesh(text, name).shape == PRESETS[preset]


@pytest.mark.parametrize("sweep", SWEEPS)
@pytest.mark.parametrize("scale", ["2 2 2", "1.5 1.5 3", "2 -0.5 2", "1 2 3"])
def test_a_resized_mesh_opens_at_the_size_that_it_has(sweep, scale):
    text = with_mesh_attribute(put_mesh(ROBOT, part_of(replace(HOOK, sweep=sweep)), None)[0], "scale", scale)
    opened = open_mesh(text, "hook")
    if isinstance(opened.shape, Profile):
        assert bounds(swept(opened.shape)) + np.array([0.6, 0.2, 0.2]) == pytest.approx(box_of(text), abs=1e-5)
        assert box_of(put_mesh(text, part_of(opened.shape), Target("hook"))[0]) == pytest.approx(box_of(text), abs=1e-5)
    else:
        assert SWEEPS[sweep].revolves and scale != "2 2 2" and "stretched" in opened.note


def test_vertices_that_were_edited_by_hand_are_never_swapped_for_the_old_profile():
    text = put_mesh(ROBOT, part_of(HOOK), None)[0].replace("0.15 0.08 0.02", "0.153 0.08 0.02")
    opened = open_mesh(text, "hook")
    assert isinstance(opened.shape, StoredShape) and "no profile" in opened.note
    longer = replace(opened.shape, size=(0.36, *opened.shape.size[1:]))
    preview = preview_mesh(text, Recipe(longer, material="foam", blunt=False, target=Target("hook")))
    assert (
        "0.306 0.08 0.02" in preview.part.vertex
        and not open_mesh(put_mesh(text, preview.part, Target("hook"))[0], "hook").note
    )


@pytest.mark.parametrize("copy", [duplicate, mirror])
def test_copies_and_mirror_images_follow_unless_only_one_is_wanted(copy):
    text = put_mesh(ROBOT, part_of(HOOK), None)[0]
    text = copy(*find_mesh(text, "hook")[:2]).text
    (other,) = open_mesh(text, "hook").copies
    flip = -1 if copy is mirror else 1
    wide = replace(HOOK, points=(*HOOK.points[:3], (0.02, 0.12)))
    both = put_mesh(text, replace(part_of(wide), material="steel"), Target("hook"))[0]
    assert open_mesh(both, other).shape.points == tuple((x, flip * y) for x, y in wide.points)
    assert open_mesh(both, other).material == "steel" and verify_body(both).robot
    alone = put_mesh(text, part_of(wide), Target("hook", with_copies=False))[0]
    assert open_mesh(alone, other).shape == open_mesh(text, other).shape and open_mesh(alone, "hook").shape == wide


def test_a_saved_mass_does_not_outlive_its_mesh():
    text = put_mesh(ROBOT, part_of(HOOK), None)[0]
    mass = next(geom.mass_kg for geom in verify_body(text).masses.geoms if geom.name == "hook")
    text = text.replace('name="hook"', f'name="hook" mass="{mass}"')
    assert verify_body(text).robot
    assert verify_body(put_mesh(text, part_of(replace(HOOK, width=0.08)), Target("hook"))[0]).robot


def test_a_file_takes_the_old_shapes_middle_and_nothing_else_changes(tmp_path):
    text = put_mesh(ROBOT, part_of(HOOK), None)[0].replace('"Drawn profile: extrude upward"', '"My hook"')
    trimesh.creation.box((100, 50, 20)).export(path := tmp_path / "new.stl")
    part = preview_mesh(text, Recipe(MeshFile(path), material="foam", target=Target("hook"))).part
    new = put_mesh(text, part, Target("hook"))[0]
    assert box_of(new).mean(axis=0) == pytest.approx(box_of(text).mean(axis=0))
    assert new.partition("<mesh")[0] == text.partition("<mesh")[0]
    assert open_mesh(new, "hook").shape.size == pytest.approx((0.1, 0.05, 0.02))


def test_a_broken_mesh_opens_and_can_be_drawn_anew_but_not_resized():
    text = with_mesh_attribute(put_mesh(ROBOT, part_of(HOOK), None)[0], "face", "0 1 99")
    with pytest.raises(InputError, match="not a closed solid"):
        preview_mesh(text, Recipe(open_mesh(text, "hook").shape, target=Target("hook")))
    assert verify_body(put_mesh(text, part_of(HOOK), Target("hook"))[0]).robot
    with pytest.raises(InputError, match="no longer has"):
        open_mesh(text, "hull")
