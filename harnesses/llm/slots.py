"""The limit on simultaneous requests to one host, shared by all of this process's runs."""

import threading
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from harnesses.llm.budget import POLL_SECONDS
from harnesses.llm.errors import CallCancelled

DEFAULT_LIMIT = 4

_in_flight: Counter[str] = Counter()
_freed = threading.Condition()


@contextmanager
def slot(host: str, limit: int, cancelled: Callable[[], bool]) -> Iterator[None]:
    while True:
        if cancelled():
            raise CallCancelled("Cancelled.")
        with _freed:
            if _in_flight[host] < limit:
                _in_flight[host] += 1
                break
            _freed.wait(POLL_SECONDS)  # Then ask again, since a pause or a cancel may have come meanwhile.
    try:
        yield
    finally:
        with _freed:
            _in_flight[host] -= 1
            _freed.notify_all()
