import zipfile

import pytest
from PySide6.QtCore import Qt

from engine.design_notes import NOTES_FILE, DesignNotes

Key, CTRL, ALT = Qt.Key, Qt.KeyboardModifier.ControlModifier, Qt.KeyboardModifier.AltModifier
LEFT = Qt.MouseButton.LeftButton
PATIENCE = 60_000


@pytest.fixture
def page(launch, qtbot):
    page = launch()
    page.workspace.create("mine")
    qtbot.waitUntil(lambda: page.problems.findings == [], timeout=PATIENCE)
    return page


def test_notes_are_marked_saved_exported_and_never_silently_replaced(qtbot, page, choose_path, tmp_path):
    notes, editors, path = page.editors.notes, page.editors, page.workspace.current.entry.path / NOTES_FILE
    editors.show_page(notes)
    qtbot.keyClicks(field := notes.fields["combat_plan"], "Push.\rHard.")
    assert editors.tabs.tabText(2) == "Notes •"
    qtbot.keyClick(field, Key.Key_S, CTRL)
    assert editors.tabs.tabText(2) == "Notes"
    assert DesignNotes.from_json(path.read_bytes()).combat_plan == "Push.\nHard."
    choose_path(archive := tmp_path / "out.zip")
    qtbot.keyClick(field, Key.Key_E, CTRL)
    qtbot.waitUntil(archive.exists, timeout=PATIENCE)
    assert zipfile.ZipFile(archive).read(NOTES_FILE) == path.read_bytes()

    path.write_text("{broken")
    qtbot.waitUntil(notes.error_banner.isVisible, timeout=PATIENCE)
    assert not field.isEnabled() and not page.workspace.current.modified
    qtbot.mouseClick(notes.start_afresh, LEFT)
    assert field.isEnabled() and page.workspace.current.modified and path.read_text() == "{broken"
