import pytest
import trimesh
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog

from engine.bot import ROBOT_FILE
from engine.robot.body import verify_body
from studio.bots.meshes.opened_mesh import open_mesh
from studio.bots.meshes.profile import PRESETS
from studio.ui import dialogs
from tests.support.bots import rover, save

PATIENCE = 90_000
CTRL = Qt.KeyboardModifier.ControlModifier
LEFT, RIGHT = Qt.MouseButton.LeftButton, Qt.MouseButton.RightButton


@pytest.fixture
def page(launch, tmp_path):
    return launch(str(save(tmp_path / "rover", rover())))


@pytest.fixture
def dialog(page, qtbot):
    qtbot.keyClick(page, Qt.Key.Key_M, Qt.KeyboardModifier.ControlModifier | Qt.KeyboardModifier.ShiftModifier)
    qtbot.waitUntil(page.meshes.dialog.isVisible)
    return activated(qtbot, page.meshes.dialog)


def activated(qtbot, dialog):
    dialog.activateWindow()
    qtbot.waitUntil(dialog.isActiveWindow)
    return dialog


def choose(qtbot, choice, text):
    while choice.currentText() != text:
        qtbot.keyClick(choice, Qt.Key.Key_Down if choice.findText(text) > choice.currentIndex() else Qt.Key.Key_Up)


def draw(qtbot, dialog, *points):
    choose(qtbot, dialog.profile.preset, "Custom")
    for point in points:
        qtbot.mouseClick(dialog.profile.canvas, LEFT, pos=dialog.profile.canvas.pixel(point).toPoint())


def ghosts(page):
    return [finding for finding in page.problems.findings or () if finding.rule == "ghost-surface"]


def test_points_are_clicked_dragged_typed_deleted_and_restored(dialog, qtbot):
    canvas = dialog.profile.canvas
    draw(qtbot, dialog, (0.002, 0), (0.4, 0.003), (0, 0.2), (0.2, 0))
    assert canvas.points == [(0, 0), (0.2, 0), (0.4, 0), (0, 0.2)]
    qtbot.mousePress(canvas, LEFT, pos=canvas.pixel((0.4, 0)).toPoint())
    qtbot.mouseMove(canvas, canvas.pixel((0.35, 0.1)).toPoint())
    qtbot.mouseRelease(canvas, LEFT)
    assert canvas.points[2] == (0.35, 0.1)
    dialog.profile.up.selectAll()
    qtbot.keyClicks(dialog.profile.up, "123\r")
    qtbot.mouseClick(canvas, RIGHT, pos=canvas.pixel((0.2, 0)).toPoint())
    assert canvas.points == [(0, 0), (0.35, 0.123), (0, 0.2)] and dialog.isVisible()
    qtbot.keyClick(canvas, Qt.Key.Key_Z, Qt.KeyboardModifier.ControlModifier)
    qtbot.mouseClick(canvas, LEFT, pos=canvas.pixel((0.4, -0.04)).toPoint())
    qtbot.waitUntil(lambda: "crosses" in dialog.verdict.text())
    assert len(canvas.points) == 5 and not dialog.insert.isEnabled()


def test_a_drawn_ghost_is_inserted_listed_shown_and_undone_in_one_step(page, dialog, qtbot):
    texts, viewport = page.workspace.current.texts, page.robot.viewport
    before = texts[ROBOT_FILE]
    draw(qtbot, dialog, (0, 0), (0.5, 0), (0, 0.2))
    choose(qtbot, dialog.blunt, "Keep as they are")
    choose(qtbot, dialog.material, "foam")
    qtbot.waitUntil(dialog.insert.isEnabled, timeout=PATIENCE)
    assert "8.00 kg" in dialog.facts.text() and "Ghost surface" in dialog.verdict.text()
    qtbot.mouseClick(dialog.insert, LEFT)
    qtbot.waitUntil(lambda: bool(ghosts(page)), timeout=PATIENCE)
    [line] = [ghost.line for ghost in ghosts(page)]
    assert 'type="sdf"' in texts[ROBOT_FILE].splitlines()[line - 1]

    page.workspace.current.edit(ROBOT_FILE, texts[ROBOT_FILE].replace("<worldbody>", "<worldbody>\n"))
    qtbot.waitUntil(lambda: [ghost.line for ghost in ghosts(page)] == [line + 1], timeout=PATIENCE)
    page.meshes.show_surfaces.trigger()
    qtbot.waitUntil(lambda: "collision_surface" in viewport.picture.shot.model_xml, timeout=PATIENCE)

    page.editors.active.undo()
    page.editors.active.undo()
    assert texts[ROBOT_FILE] == before
    qtbot.waitUntil(lambda: "collision_surface" not in viewport.picture.shot.model_xml, timeout=PATIENCE)
    assert not ghosts(page)


def test_a_file_in_the_wrong_units_says_so_and_is_inserted_in_the_right_ones(
    page, dialog, qtbot, tmp_path, monkeypatch
):
    trimesh.creation.box((0.2, 0.1, 0.1)).export(path := tmp_path / "Nose Cone.stl")
    monkeypatch.setattr(dialogs, "ask_path", lambda *_arguments: path)
    dialog.sources.show_page(dialog.file)
    qtbot.mouseClick(dialog.file.browse, LEFT)
    qtbot.waitUntil(lambda: "other units" in dialog.verdict.text(), timeout=PATIENCE)
    choose(qtbot, dialog.file.units, "metres")
    qtbot.waitUntil(dialog.insert.isEnabled, timeout=PATIENCE)
    qtbot.mouseClick(dialog.insert, LEFT)
    masses = {geom.name: geom.mass_kg for geom in verify_body(page.workspace.current.bot.xml).masses.geoms}
    assert masses["nose_cone"] == pytest.approx(5.4)


def test_a_file_that_may_be_in_inches_says_so_and_is_framed_again_in_them(dialog, qtbot, tmp_path, monkeypatch):
    trimesh.creation.box((30, 10, 4)).export(path := tmp_path / "plough.stl")
    monkeypatch.setattr(dialogs, "ask_path", lambda *_arguments: path)
    dialog.sources.show_page(dialog.file)
    qtbot.mouseClick(dialog.file.browse, LEFT)
    qtbot.waitUntil(lambda: "In inches it would be 0.76 m across" in dialog.verdict.text(), timeout=PATIENCE)
    close = dialog.viewport.camera.distance
    choose(qtbot, dialog.file.units, "inches")
    qtbot.waitUntil(dialog.insert.isEnabled, timeout=PATIENCE)
    assert "inches" not in dialog.verdict.text() and dialog.viewport.camera.distance > close


def test_a_closed_dialog_is_deleted_even_while_busy_and_the_next_opens_as_it_was_left(page, dialog, qtbot):
    choose(qtbot, dialog.profile.preset, "Ring")
    choose(qtbot, dialog.profile.snap, "1 mm")
    choose(qtbot, dialog.material, "foam")
    dialog.profile.canvas.move_selected((0.09, 0.04))
    qtbot.keyClicks(dialog.name, "hoop")
    qtbot.waitUntil(dialog.insert.isEnabled, timeout=PATIENCE)
    left, part = dialog.form, dialog.preview.part
    dialog.viewport.look(dialog.viewport.camera)
    assert dialog.viewport.busy
    dialog.reject()
    qtbot.waitUntil(lambda: not page.findChildren(QDialog))
    assert page.meshes.dialog is None

    page.meshes.add.trigger()
    again = page.meshes.dialog
    assert (again.form, again.profile.canvas.snap) == (left, 0.001)
    qtbot.waitUntil(lambda: bool(again.preview and again.viewport.picture), timeout=PATIENCE)
    assert again.preview.part == part
    again.reject()


def test_a_mesh_is_opened_again_edited_with_undo_and_redo_and_replaced_in_one_step(page, dialog, qtbot, until):
    document = page.workspace.current
    choose(qtbot, dialog.material, "foam")
    until(dialog.insert.isEnabled)
    qtbot.mouseClick(dialog.insert, LEFT)
    page.workspace.save(document)
    before = document.texts[ROBOT_FILE]
    until(page.meshes.edit.isEnabled)
    page.meshes.edit.trigger()
    dialog = activated(qtbot, until(lambda: page.meshes.dialog))
    canvas, wedge = dialog.profile.canvas, dialog.profile.shape
    assert (wedge, dialog.material.currentText()) == (PRESETS["Wedge"], "foam") and not dialog.history.undo.isEnabled()

    qtbot.mousePress(canvas, LEFT, pos=canvas.pixel((0, 0.16)).toPoint())
    for height in (0.14, 0.12):
        qtbot.mouseMove(canvas, canvas.pixel((0, height)).toPoint())
    qtbot.mouseRelease(canvas, LEFT)
    dialog.profile.length.setFocus()
    dialog.profile.length.selectAll()
    qtbot.keyClicks(dialog.profile.length, "500\r")
    edited = dialog.profile.shape
    choose(qtbot, dialog.profile.preset, "Ring")
    for _ in range(3):
        qtbot.keyClick(dialog.profile.length, Qt.Key.Key_Z, CTRL)
    assert dialog.profile.shape == wedge and not dialog.history.undo.isEnabled()
    for _ in range(2):
        qtbot.keyClick(canvas, Qt.Key.Key_Y, CTRL)
    assert dialog.profile.shape == edited and (edited.width, edited.points[-1]) == (0.5, (0, 0.12))

    until(dialog.insert.isEnabled)
    qtbot.mouseClick(dialog.insert, LEFT)
    assert open_mesh(document.texts[ROBOT_FILE], "wedge").shape == edited
    page.editors.active.undo()
    assert document.texts[ROBOT_FILE] == before
