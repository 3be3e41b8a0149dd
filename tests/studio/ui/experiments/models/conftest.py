import pytest


@pytest.fixture
def open_page(model_server, open_at, until):
    def start(title="Models"):
        page = open_at(title)
        until(lambda: page.view_model.experiments.value is not None)
        return page

    return start
