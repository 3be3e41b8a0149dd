import pytest

from tests.studio.ui.harness.conftest import next_question, open_page

__all__ = ["next_question", "open_page"]


@pytest.fixture
def open_policies(open_page, until):
    def start():
        page = open_page("Policies")
        until(lambda: page.desk.writing.listing)
        return page

    return start
