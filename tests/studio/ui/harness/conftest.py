import pytest
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QInputDialog, QMessageBox

from studio.editing.workspace import Workspace
from studio.ui.models.budget import ResumeDialog
from studio.ui.services import Services
from studio.ui.window import PAGES, MainWindow
from studio.workers import Workers
from tests.model_server import model_server
from tests.studio.ui.tournament.conftest import choose_path, click, store, until

__all__ = ["choose_path", "click", "model_server", "store", "until"]


@pytest.fixture
def open_page(arena_home, model_server, until):
    windows = []

    def start(title="Models"):
        entries = sorted(PAGES, key=lambda entry: entry.title != title)
        windows.append(window := MainWindow(Services(Workspace(arena_home), Workers(1)), entries))
        window.show()
        page = window.show_page(title)
        until(lambda: page.desk.jobs.value is not None)
        return page

    yield start
    for window in windows:
        if window.isVisible():
            for page in window._pages.values():
                page.shut_down()
        window.services.close()
        window.hide()
        window.deleteLater()


@pytest.fixture
def answer(qapp):
    """Has the next question answered, even over another dialog. Returns a list that gets a message box's text."""

    def arrange(choice):
        asked = []

        def respond():
            match dialog := qapp.activeModalWidget():
                case QMessageBox():
                    asked.append(dialog.text())
                    next(button for button in dialog.buttons() if button.text() == choice).click()
                case QInputDialog():
                    dialog.setTextValue(choice)
                    dialog.accept()
                case ResumeDialog():
                    dialog.resume.click()
                case _:
                    return
            timer.stop()

        timer = QTimer(qapp, interval=10)
        timer.timeout.connect(respond)
        timer.start()
        return asked

    return arrange
