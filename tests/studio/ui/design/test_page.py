import multiprocessing
from pathlib import Path

import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QOpenGLContext
from PySide6.QtWidgets import QLabel

from engine.bot import CONTROLLER_FILE, ROBOT_FILE
from engine.errors import InputError
from engine.export import write_bot
from engine.robot.files import load_bot
from studio.ui import theme

CTRL, LEFT = Qt.KeyboardModifier.ControlModifier, Qt.MouseButton.LeftButton


def click_item(qtbot, view, text):
    (item,) = view.findItems(text, Qt.MatchFlag.MatchStartsWith)
    qtbot.mouseClick(view.viewport(), LEFT, pos=view.visualItemRect(item).center())


def type_over(qtbot, editor, old, new):
    editor.go_to_line(1)
    assert editor.find(old)
    qtbot.keyClicks(editor, new)


def test_the_preview_follows_typing_and_a_broken_edit_keeps_the_last_view(qtbot, page):
    viewport, editor, mass = page.robot.viewport, page.editors.active, page.robot.mass
    qtbot.waitUntil(lambda: viewport.picture is not None)
    assert (page.problems.findings, mass.broken) == ([], False)
    type_over(qtbot, editor, '"steel"', '"tungsten"')
    qtbot.waitUntil(lambda: mass.broken and "tungsten" in viewport.picture.shot.model_xml)

    type_over(qtbot, editor, "<freejoint", "<<freejoint")
    line = editor.textCursor().blockNumber() + 1
    qtbot.waitUntil(lambda: "Last good view" in viewport.notice)
    assert viewport.picture
    page.editors.show_file(CONTROLLER_FILE)
    editor.go_to_line(1)
    click_item(qtbot, page.problems, ROBOT_FILE)
    assert (page.editors.active, editor.textCursor().blockNumber() + 1) == (editor, line)


def test_the_mouse_orbits_pans_and_zooms_and_the_theme_reaches_the_picture(qtbot, page):
    viewport = page.robot.viewport
    home = viewport.camera
    for button in (LEFT, Qt.MouseButton.RightButton):
        qtbot.mousePress(viewport, button, pos=QPoint(100, 100))
        qtbot.mouseMove(viewport, QPoint(160, 120))
        qtbot.mouseRelease(viewport, button, pos=QPoint(160, 120))
    assert viewport.camera.azimuth != home.azimuth and viewport.camera.target != home.target
    qtbot.mouseDClick(viewport, LEFT)
    assert viewport.camera == home
    for _ in range(2):
        page.window().toggle_theme.trigger()
        qtbot.waitUntil(lambda: bool(viewport.picture) and viewport.picture.shot.dark == theme.is_dark())
        assert (viewport.picture.image.pixelColor(5, 5).lightness() < 128) == theme.is_dark()


def test_switching_bots_keeps_unsaved_text_and_undo_history(qtbot, page):
    qtbot.keyClicks(page.editors.active, "  ")
    click_item(qtbot, page.bots.list, "low-wedge")
    qtbot.waitUntil(lambda: page.editors.active.text == load_bot("low-wedge").xml)
    click_item(qtbot, page.bots.list, "pusher •")
    qtbot.waitUntil(lambda: page.editors.active.text == "  " + load_bot("pusher").xml)
    qtbot.keyClick(page.editors.active, Qt.Key.Key_Z, CTRL)
    assert page.editors.active.text == load_bot("pusher").xml


def test_closing_asks_saves_a_copy_leaves_no_process_and_is_remembered(qtbot, launch, answer):
    others = set(multiprocessing.active_children())
    page = launch()
    qtbot.keyClicks(page.editors.active, "<!-- mine -->")
    answer("Cancel")
    assert not page.window().close()
    answer("Save")
    assert page.window().close()
    assert set(multiprocessing.active_children()) <= others
    again = launch()
    assert again.bots.list.currentItem().text() == "my-pusher"
    assert again.editors.active.text.startswith("<!-- mine -->")


def test_a_name_is_never_read_as_markup(launch, tmp_path):
    write_bot(load_bot("pusher"), folder := tmp_path / "<h1>big")
    labels = [label for label in launch(str(folder)).window().findChildren(QLabel) if "<h1>" in label.text()]
    assert {label.textFormat() for label in labels} == {Qt.TextFormat.PlainText}


@pytest.mark.parametrize("arguments", [{"bot": "no-such-bot"}, {"bot": "block"}, {"recording": Path(__file__)}])
def test_bad_input_is_refused_before_a_window_opens(launch, arguments):
    with pytest.raises(InputError):
        launch(**arguments)


def test_without_opengl_a_message_stands_in_for_the_picture(qtbot, launch, monkeypatch):
    monkeypatch.setattr(QOpenGLContext, "create", lambda _self: False)
    page = launch()
    qtbot.waitUntil(lambda: "OpenGL is not available" in page.robot.viewport.placeholder)
    assert page.robot.mass.value > 0


def test_the_probe_reports_a_missing_command_without_a_game_being_run(qtbot, page):
    document = page.workspace.current
    document.edit(CONTROLLER_FILE, "def policy_step(obs):\n    return {}\n")
    qtbot.waitUntil(lambda: [finding.rule for finding in page.problems.findings] == ["probe"], timeout=60_000)
    document.revert()
    qtbot.waitUntil(lambda: not page.problems.findings, timeout=60_000)


def test_opponents_of_one_name_are_told_apart(page):
    page.workspace.create("pusher")
    assert all(page.game.run_bar.opponent.findText(f"pusher ({origin})") > 0 for origin in ("own", "sample"))
