import queue

import pytest


class UiThread:
    """Stands in for the window's event loop."""

    def __init__(self):
        self._posted = queue.SimpleQueue()
        self.post = self._posted.put

    def run_until(self, condition):
        while not condition():
            self._posted.get(timeout=60)()

    def run_posted(self):
        while not self._posted.empty():
            self._posted.get()()


@pytest.fixture
def ui():
    return UiThread()
