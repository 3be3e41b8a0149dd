from pathlib import Path

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QApplication

from engine.bot import CONTROLLER_FILE, ROBOT_FILE
from studio.ui.widgets.basic import timer

CTRL, LEFT = Qt.KeyboardModifier.ControlModifier, Qt.MouseButton.LeftButton


def test_typing_survives_a_crash(qtbot, launch, arena_home):
    qtbot.keyClicks(launch("low-wedge").editors.active, "<!-- mine -->")
    qtbot.waitUntil(lambda: any(arena_home.glob("drafts/*.json")))
    assert launch().editors.active.text.startswith("<!-- mine -->")


def test_a_new_bot_reloads_outside_changes_and_asks_when_both_changed(qtbot, page, answer):
    answer("ant")
    qtbot.keyClick(page.editors.active, Qt.Key.Key_N, CTRL)
    editor, path = page.editors.active, Path(page.window().services.workspace.current.entry.reference, ROBOT_FILE)
    assert path.parent.name == "ant"
    path.write_text(first := editor.text + "<!-- 1 -->")
    qtbot.waitUntil(lambda: editor.text == first)
    qtbot.keyClicks(editor, " ")
    path.write_text(second := first + "<!-- 2 -->")
    qtbot.waitUntil(page.editors.conflict.isVisible)
    qtbot.mouseClick(page.editors.take_theirs, LEFT)
    assert editor.text == second
    editor.undo()
    assert editor.text == " " + first


def test_a_refused_name_stays_in_the_dialog_with_the_reason(qtbot, page):
    seen = []

    def type_names():
        if dialog := QApplication.activeModalWidget():
            seen.append((dialog.textValue(), dialog.labelText()))
            dialog.setTextValue("ant" if seen[1:] else "ant!")
            dialog.accept()

    (typist := timer(page, 10, type_names, repeat=True)).start()
    page.files.new.trigger()
    typist.stop()
    assert seen[1][0] == "ant!" and "letters, digits" in seen[1][1] and page.workspace.current.entry.name == "ant"


def test_a_hidden_page_writes_its_drafts_and_then_stops_polling(qtbot, page, arena_home):
    document = page.workspace.create("ant")
    qtbot.keyClicks(page.editors.active, "<!-- mine -->")
    page.hide()
    qtbot.waitUntil(lambda: any(arena_home.glob("drafts/*.json")))
    qtbot.waitUntil(lambda: not any(each.isActive() for each in page.files.findChildren(QTimer)))
    (document.entry.path / CONTROLLER_FILE).write_text("# theirs")
    qtbot.wait(1200)
    assert document.texts[CONTROLLER_FILE] != "# theirs"
    page.show()
    qtbot.waitUntil(lambda: document.texts[CONTROLLER_FILE] == "# theirs")
