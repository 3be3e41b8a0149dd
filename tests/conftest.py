import pytest
from hypothesis import settings

from studio.store.database import Store
from tests.support.model_server import model_server as model_server

settings.register_profile("quick", max_examples=50, derandomize=True, deadline=None, database=None)
settings.load_profile("quick")


@pytest.fixture(autouse=True)
def arena_home(tmp_path_factory, monkeypatch):
    """No test touches the user's own studio."""
    home = tmp_path_factory.mktemp("home")
    monkeypatch.setenv("ARENA_HOME", str(home))
    return home


@pytest.fixture
def store():
    with Store() as opened:
        yield opened
