import pytest

from tests.studio.ui.experiments.models.conftest import open_page

__all__ = ["open_page"]


@pytest.fixture
def open_policies(open_page, until):
    def start():
        page = open_page("Policies")
        until(lambda: page.view_model.editor.listing)
        return page

    return start
