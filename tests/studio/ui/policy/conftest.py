import pytest

from tests.studio.ui.harness.conftest import answer, choose_path, click, model_server, open_page, until

__all__ = ["answer", "choose_path", "click", "model_server", "open_page", "until"]


@pytest.fixture
def open_policies(open_page, until):
    def start():
        page = open_page("Policies")
        until(lambda: page.desk.writing.listing)
        return page

    return start
