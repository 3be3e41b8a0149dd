import pytest

from studio.store.database import Store
from studio.workers import Workers


@pytest.fixture(scope="session")
def pool():
    with Workers(2) as workers:
        yield workers


@pytest.fixture
def store():
    with Store() as opened:
        yield opened
