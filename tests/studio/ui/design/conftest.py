import pytest

from tests.support.bots import save

PATIENCE = 180_000  # milliseconds, enough for Numba's first compile


@pytest.fixture
def with_bot(launch, tmp_path):
    return lambda bot: launch(str(save(tmp_path / bot.name, bot)))


@pytest.fixture
def until(qtbot):
    def wait(condition):
        qtbot.waitUntil(lambda: bool(condition()), timeout=PATIENCE)
        return condition()

    return wait
