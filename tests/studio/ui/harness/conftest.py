import pytest
from PySide6.QtWidgets import QInputDialog, QMessageBox

from studio.ui.models.budget import ResumeDialog


@pytest.fixture
def open_page(model_server, open_at, until):
    def start(title="Models"):
        page = open_at(title)
        until(lambda: page.desk.jobs.value is not None)
        return page

    return start


@pytest.fixture
def next_question(qapp):
    """Here questions come over other dialogs."""
    return lambda: isinstance(top := qapp.activeModalWidget(), QMessageBox | QInputDialog | ResumeDialog) and top
