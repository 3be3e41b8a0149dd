import pytest
from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QDialog, QFileDialog, QInputDialog, QLineEdit, QMessageBox

from studio.background.workers import Workers
from studio.bots.editing.workspace import Workspace
from studio.games.playback import Clip, read_recording
from studio.ui.app import open_window
from studio.ui.experiments.resume_dialog import ResumeDialog
from studio.ui.services import Services
from studio.ui.window import PAGES, MainWindow

PATIENCE = 120_000
# By exact type, since they may come over other dialogs. A plain QDialog asks for a ruling's reason.
QUESTIONS = (QMessageBox, QInputDialog, ResumeDialog, QDialog)


@pytest.fixture
def windows(qtbot):
    """Those added to it are closed afterwards, with no questions asked."""
    yield (opened := [])
    for window in opened:
        if window.isVisible():
            for page in window._pages.values():
                page.visibility.set(False)
                page.shut_down()
        window.services.close()
        window.hide()
        window.deleteLater()


@pytest.fixture
def launch(qtbot, windows):
    """Opens the window and returns its Design page once the robot has been checked."""

    def start(bot=None, recording=None):
        windows.append(window := open_window(Workers(1), bot, recording and Clip(read_recording(recording))))
        window.activateWindow()
        page = window.show_page("Design")
        qtbot.waitUntil(lambda: window.isActiveWindow() and page.problems.findings is not None, timeout=30_000)
        return page

    return start


@pytest.fixture
def page(launch):
    return launch()


@pytest.fixture
def open_at(arena_home, windows):
    """Opens the window straight at another page, and returns that."""

    def start(title):
        entries = sorted(PAGES, key=lambda entry: entry.title != title)
        windows.append(window := MainWindow(Services(Workspace(arena_home), Workers(1)), entries))
        window.show()
        return window.show_page(title)

    return start


@pytest.fixture
def until(qtbot):
    return lambda condition: qtbot.waitUntil(lambda: bool(condition()), timeout=PATIENCE)


@pytest.fixture
def click(qtbot):
    """A button, or a table's row."""

    def press(widget, row=None):
        assert widget.isVisible() and widget.isEnabled()
        if not widget.width():  # It has only just been shown, and is not laid out yet.
            qtbot.waitUntil(lambda: widget.width() > 0, timeout=PATIENCE)
        if row is None:
            qtbot.mouseClick(widget, Qt.MouseButton.LeftButton)
        else:
            place = widget.visualRect(widget.model().index(row, 1)).center()
            qtbot.mouseClick(widget.viewport(), Qt.MouseButton.LeftButton, pos=place)

    return press


@pytest.fixture
def when(qapp):
    """Has `respond` called once, with the first thing that `find` gives during this test."""
    timers = []

    def arrange(find, respond):
        def look():
            if found := find():
                timer.stop()
                respond(found)

        timers.append(timer := QTimer(qapp, interval=10))
        timer.timeout.connect(look)
        timer.start()

    yield arrange
    for timer in timers:
        timer.stop()


@pytest.fixture
def answer(qapp, when):
    """Has the next question answered, by a message box's button or by typing. Returns a list for the box's text."""

    def arrange(choice):
        asked = []

        def respond(dialog):
            if isinstance(dialog, QMessageBox):
                asked.append(dialog.text())
                next(button for button in dialog.buttons() if button.text() == choice).click()
            elif isinstance(dialog, ResumeDialog):
                dialog.resume.click()
            else:
                (field := dialog.findChild(QLineEdit)).selectAll()
                field.insert(choice)
                dialog.accept()

        when(lambda: type(top := qapp.activeModalWidget()) in QUESTIONS and top, respond)
        return asked

    return arrange


@pytest.fixture
def choose_path(qapp, when):
    """Has the next file dialog answered."""

    def arrange(path):
        def respond(dialog):
            dialog.findChild(QLineEdit, "fileNameEdit").setText(str(path))
            dialog.accept()

        when(lambda: isinstance(dialog := qapp.activeModalWidget(), QFileDialog) and dialog, respond)

    return arrange
