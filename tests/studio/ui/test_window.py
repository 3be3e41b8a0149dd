import threading

import psutil
import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication, QDialog, QMessageBox

from studio.ui.pages.log_dialog import LogDialog
from studio.ui.window import PAGES


def visit(window, title):
    next(action for action in window.actions() if action.text() == title).trigger()


def shown_page(window):
    return next((title for title, page in window._pages.items() if page.isVisible()), None)


@pytest.mark.parametrize("broken", ["studio.no_such_page:Page", "studio.ui.window:PAGES"])
def test_a_page_that_fails_to_load_says_so_and_the_log_has_why(page, until, broken):
    window = page.window()
    window._entries["Models"] = window._entries["Models"]._replace(page=broken)
    visit(window, "Models")
    until(lambda: isinstance(QApplication.activeModalWidget(), QMessageBox))
    box = QApplication.activeModalWidget()
    assert "could not be opened" in box.text()
    assert window.cursor().shape() == Qt.CursorShape.ArrowCursor
    assert window._switches.checkedAction().text() == shown_page(window) == "Design"
    box.accept()
    window.show_log.trigger()
    dialog = window.findChild(LogDialog)
    assert "Traceback" in dialog.text.text
    dialog.accept()
    until(lambda: not window.findChildren(QDialog))


def test_visiting_every_page_leaves_few_processes_and_no_polling(page, until, qtbot):
    window, before = page.window(), set(psutil.Process().children())
    for entry in (*PAGES[1:], PAGES[0]):
        visit(window, entry.title)
        until(lambda title=entry.title: shown_page(window) == title)
        qtbot.wait(1000)
    until(lambda: all(thread.name != "LiveQuery" for thread in threading.enumerate()))
    assert len(set(psutil.Process().children()) - before) <= 3


def test_a_page_is_built_once_and_only_when_shown(page):
    window = page.window()
    assert list(window._pages) == ["Design"]
    assert window.show_page("Tournaments") is window.show_page("Tournaments")
    assert list(window._pages) == ["Design", "Tournaments"]
