"""Keeping readings of the store up to date, as any window or command changes it."""

import logging
import threading
import time
from collections.abc import Callable
from functools import partial
from typing import Generic, TypeVar

from studio.background.chores import Chores
from studio.background.events import Event, Post
from studio.store.database import Store
from studio.util.failures import describe_failure

Value = TypeVar("Value")

log = logging.getLogger(__name__)

_POLL_SECONDS = 0.3
_RETRY_SECONDS = 5
_REST = 4  # times as long as a reading took, to leave the cores to the games


def keep_running(loop: Callable[[], None], closed: threading.Event, post: Post, failed: Event[[str]]) -> None:
    """On a thread of its own, until `closed` is set. After an error it tells `failed`, waits and starts again."""

    def persist() -> None:
        while not closed.is_set():
            try:
                loop()
            except Exception as error:
                if not closed.is_set():
                    log.debug("Cannot follow the store", exc_info=True)
                    post(partial(failed.emit, describe_failure(error)))
                    closed.wait(_RETRY_SECONDS)

    threading.Thread(target=persist, daemon=True).start()


def rest_until(started: float) -> float:
    """When to read again after a reading that has just ended, unless the user is waiting. By `time.monotonic`."""
    now = time.monotonic()
    return now + _REST * (now - started)


class Follower(Generic[Value]):
    """`read` runs in another process. The fields and events belong to the thread that `post` leads to.

    It reads again after `stale_seconds` even if nothing was written, since a process that dies writes nothing.
    """

    def __init__(
        self, read: Callable[..., Value], chores: Chores, post: Post, stale_seconds: float = float("inf")
    ) -> None:
        self.value: Value | None = None
        self.changed: Event[[]] = Event()
        self.failed: Event[[str]] = Event()
        self._read, self._chores, self._post, self._stale_seconds = read, chores, post, stale_seconds
        self._subject: dict[str, object] | None = None
        self._asked, self._closed = threading.Event(), chores.control.cancelled
        keep_running(self._keep_reading, self._closed, post, self.failed)

    def follow(self, **subject: object) -> None:
        """`read` is given the store and these keywords."""
        if subject != self._subject:
            self._subject, self.value = subject, None
            self.refresh()

    def rest(self) -> None:
        self._subject = self.value = None

    def refresh(self) -> None:
        self._asked.set()

    def _keep_reading(self) -> None:
        seen, rested, stale = None, 0.0, 0.0
        with Store() as store:
            while not self._closed.is_set():
                if asked := self._asked.wait(_POLL_SECONDS):
                    self._asked.clear()
                subject, version, started = self._subject, store.changes_by_others(), time.monotonic()
                if subject is not None and (asked or (started > rested and (version != seen or started > stale))):
                    value = self._chores.apart(partial(self._read, **subject))
                    self._post(partial(self._take, subject, value))
                    seen, stale = version, time.monotonic() + self._stale_seconds
                    rested = 0.0 if asked else rest_until(started)

    def _take(self, subject: dict[str, object], value: Value) -> None:
        if subject is self._subject and value != self.value:
            self.value = value
            self.changed.emit()
