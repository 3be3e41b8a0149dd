import pytest

from tests.faults.activities import Bench
from tests.support.model_server import ModelServer


@pytest.fixture(scope="session")
def bench(tmp_path_factory):
    with ModelServer() as server:
        yield Bench(tmp_path_factory.mktemp("bench"), server)


@pytest.fixture(autouse=True)
def no_keyring(monkeypatch):
    monkeypatch.setenv("PYTHON_KEYRING_BACKEND", "keyring.backends.fail.Keyring")
