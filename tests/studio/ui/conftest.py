import pytest
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QDialog, QLineEdit, QMessageBox

from studio.ui.app import open_window
from studio.viewing.playback import Clip, read_recording
from studio.workers import Workers


@pytest.fixture
def launch(qtbot):
    """Opens the window and returns its Design page once the robot has been checked."""
    windows = []

    def start(bot=None, recording=None):
        windows.append(window := open_window(Workers(1), bot, recording and Clip(read_recording(recording))))
        window.activateWindow()
        page = window.show_page("Design")
        qtbot.waitUntil(lambda: window.isActiveWindow() and page.problems.findings is not None, timeout=30_000)
        return page

    yield start
    for window in windows:
        if window.isVisible():
            window.show_page("Design").shut_down()
        window.services.close()
        window.hide()
        window.deleteLater()


@pytest.fixture
def page(launch):
    return launch()


@pytest.fixture
def answer(qapp):
    """Has the next dialog answered, by a message box's button or by typing. Returns a list that gets the box's text."""

    def arrange(choice):
        asked = []

        def respond():
            for dialog in qapp.topLevelWidgets():
                if isinstance(dialog, QDialog) and dialog.isVisible():
                    timer.stop()
                    if isinstance(dialog, QMessageBox):
                        asked.append(dialog.text())
                        next(button for button in dialog.buttons() if button.text() == choice).click()
                    else:
                        (field := dialog.findChild(QLineEdit)).selectAll()
                        field.insert(choice)
                        dialog.accept()

        timer = QTimer(qapp, interval=10)
        timer.timeout.connect(respond)
        timer.start()
        return asked

    return arrange
