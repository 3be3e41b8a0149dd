import pytest

from studio.background.workers import Workers


@pytest.fixture(scope="session")
def pool():
    with Workers(2) as workers:
        yield workers
