"""Background work that reads the store again whenever it changes."""

import math
import threading
import time
from collections.abc import Callable
from concurrent.futures import Executor
from functools import partial
from typing import Generic, TypeVar

from studio.background.events import Event, Post, Visibility
from studio.store.database import Store, with_store
from studio.util.error_log import describe_failure

Value = TypeVar("Value")

_POLL_SECONDS = 0.3
RETRY_SECONDS = 5
REST = 4  # After a read, wait this many times as long as it took, which leaves the cores to the games.


class LiveQuery(Generic[Value]):
    """Keeps `value` up to date as any window or command changes the store, but only while its page is on show.

    `read` gets the store and runs on `executor`. Fields and events belong to the UI thread. A process that dies writes
    nothing, so a query that shows whether one is running should give `stale_seconds`, after which it reads regardless.
    """

    def __init__(
        self,
        read: Callable[..., Value],
        executor: Executor,
        post: Post,
        visibility: Visibility,
        stale_seconds: float = math.inf,
    ) -> None:
        self.value: Value | None = None
        self.changed: Event[[]] = Event()
        self.failed: Event[[str]] = Event()  # It tries again by itself.
        self._read, self._executor, self._post, self._stale_seconds = read, executor, post, stale_seconds
        self._visibility = visibility
        self._arguments: dict[str, object] | None = None
        # Wakes the thread that is polling now. A thread whose event is no longer this one ends.
        self._wake: threading.Event | None = None
        visibility.changed.connect(self._restart)

    def follow(self, **arguments: object) -> None:
        """Starts reading, with these keyword arguments for `read`. If they differ from the last, `value` is cleared."""
        if arguments != self._arguments:
            self._arguments, self.value = arguments, None
            self._restart()

    def clear(self) -> None:
        """Stops reading, and forgets `value`."""
        self._arguments = self.value = None
        self._restart()

    def refresh(self) -> None:
        """Reads now, because the user has changed something and is waiting to see it."""
        if self._wake:
            self._wake.set()

    def _restart(self) -> None:
        previous, self._wake = self._wake, None
        if previous:
            previous.set()
        if self._arguments is not None and self._visibility.shown:
            self._wake = threading.Event()
            read = partial(with_store, self._read, **self._arguments)
            threading.Thread(target=self._keep_polling, args=(read, self._wake), name="LiveQuery", daemon=True).start()

    def _keep_polling(self, read: Callable[[], Value], wake: threading.Event) -> None:
        while wake is self._wake:
            try:
                self._poll(read, wake)
            except Exception as error:
                if wake is self._wake:
                    self._post(partial(self.failed.emit, describe_failure(error)))
                    wake.wait(RETRY_SECONDS)

    def _poll(self, read: Callable[[], Value], wake: threading.Event) -> None:
        asked, seen, rested_at, stale_at = True, None, 0.0, 0.0
        wake.clear()
        with Store() as store:
            while wake is self._wake:
                version, started = store.changes_by_others(), time.monotonic()
                if asked or (started > rested_at and (version != seen or started > stale_at)):
                    self._post(partial(self._take, wake, self._executor.submit(read).result()))
                    now = time.monotonic()
                    seen, stale_at = version, now + self._stale_seconds
                    rested_at = now if asked else now + REST * (now - started)
                if asked := wake.wait(_POLL_SECONDS):
                    wake.clear()

    def _take(self, wake: threading.Event, value: Value) -> None:
        if wake is self._wake and value != self.value:
            self.value = value
            self.changed.emit()
