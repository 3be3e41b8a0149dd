import shutil
from dataclasses import replace

import pytest
from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QFileDialog, QLineEdit

from engine.match.game import Settings
from engine.sandbox.limits import Limits
from studio.editing.workspace import Workspace
from studio.store.database import Store
from studio.tournament.runner import Runner
from studio.tournament.submissions import Submission
from studio.ui.services import Services
from studio.ui.window import PAGES, MainWindow
from studio.workers import Workers
from tests.bots import rover
from tests.entrants import CIRCLE, SHORT, entered, quitter, submission
from tests.studio.ui.tournament.driving import MARKUP, PATIENCE


@pytest.fixture(scope="session")
def played(tmp_path_factory):
    """A finished tournament. MARKUP wins it, hungry loses every game to a limit, and broken could not be read."""
    path = tmp_path_factory.mktemp("played") / "arena.db"
    hungry = rover(f"if obs['t'] == 0: np.empty(300 << 20, 'u1')\n{CIRCLE}", name="hungry")
    bots = [quitter(2), submission(quitter(9, MARKUP), author=MARKUP), quitter(4), hungry]
    terms = replace(SHORT, settings=Settings(Limits(memory_bytes=200 << 20)))
    with Store(path) as store, Workers(2) as pool:
        tournament = entered(store, [*bots, Submission("broken", None, problem=f"No {MARKUP}.")], terms, name=MARKUP)
        Runner(store, tournament, pool).run()
    return path


@pytest.fixture
def store():
    with Store() as opened:
        yield opened


@pytest.fixture
def open_page(qtbot, arena_home):
    windows = []

    def start():
        entries = [entry for entry in PAGES if entry.title == "Tournaments"]
        windows.append(window := MainWindow(Services(Workspace(arena_home), Workers(1)), entries))
        window.show()
        page = window.current_page
        qtbot.waitUntil(lambda: page.watch.tournaments is not None, timeout=PATIENCE)
        qtbot.waitUntil(lambda: not page.watch.tournaments or page.watch.survey is not None, timeout=PATIENCE)
        return page

    yield start
    for window in windows:
        if window.isVisible():
            window.current_page.shut_down()
        window.services.close()
        window.hide()
        window.deleteLater()


@pytest.fixture
def cup(played, arena_home, open_page):
    shutil.copy(played, arena_home / "arena.db")
    return open_page()


@pytest.fixture
def until(qtbot):
    return lambda condition: qtbot.waitUntil(lambda: bool(condition()), timeout=PATIENCE)


@pytest.fixture
def click(qtbot):
    """A button, or a table's row."""

    def press(widget, row=None):
        assert widget.isVisible() and widget.isEnabled()
        if row is None:
            qtbot.mouseClick(widget, Qt.MouseButton.LeftButton)
        else:
            place = widget.visualRect(widget.model().index(row, 1)).center()
            qtbot.mouseClick(widget.viewport(), Qt.MouseButton.LeftButton, pos=place)

    return press


@pytest.fixture
def choose_path(qapp):
    """Has the next file dialog answered."""

    def arrange(path):
        def respond():
            if isinstance(dialog := qapp.activeModalWidget(), QFileDialog):
                timer.stop()
                dialog.findChild(QLineEdit, "fileNameEdit").setText(str(path))
                dialog.accept()

        timer = QTimer(qapp, interval=10)
        timer.timeout.connect(respond)
        timer.start()

    return arrange
