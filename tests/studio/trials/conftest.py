import pytest

from studio.store.database import Store


@pytest.fixture
def store():
    with Store() as opened:
        yield opened
