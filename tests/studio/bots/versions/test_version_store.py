import queue

from studio.bots.versions.history import History
from studio.bots.versions.version_store import VersionStore
from studio.store.database import Store
from tests.support.bots import rover


def test_writes_are_served_in_order_and_finished_by_closing(arena_home):
    posted, numbers = queue.Queue(), []
    versions = VersionStore(posted.put, numbers.append)
    for number in range(10):
        versions.add_version("a", rover(f"return {number}"), numbers.append)
    versions.move("a", "b")
    versions.close()
    with Store() as store:
        assert len(History(store).versions("b")) == 10
    while not posted.empty():
        posted.get()()
    assert numbers == list(range(1, 11))
