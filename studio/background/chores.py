"""The window's one-off work on the store, done where the window never waits for it."""

import threading
from collections.abc import Callable
from functools import partial

from studio.background.events import Event, Post
from studio.background.pool import Control, Value
from studio.background.workers import Workers
from studio.store.database import Store
from studio.util.failures import describe_failure

_AT_ONCE = 3


class Chores:
    """`then` and `failed` are called on the thread that `post` leads to."""

    def __init__(self, post: Post) -> None:
        self._post = post
        self.pool, self.control = Workers(_AT_ONCE), Control()  # The control is cancelled on closing.
        self.in_hand: list[str] = []  # what the user is told of, such as "Exporting"
        self.changed: Event[[]] = Event()

    def run(
        self,
        work: Callable[[Store], Value],
        then: Callable[[Value], object],
        failed: Callable[[str], object],
        title: str = "",
    ) -> None:
        """On a thread, so for work that is brief or that waits on `pool`."""

        def attempt() -> None:
            try:
                with Store() as store:
                    report = partial(then, work(store))
            except Exception as error:
                report = partial(failed, describe_failure(error))
            self._post(partial(self._finish, title, report))

        if title:
            self.in_hand.append(title)
            self.changed.emit()
        threading.Thread(target=attempt).start()

    def run_apart(
        self,
        work: Callable[[Store], Value],
        then: Callable[[Value], object],
        failed: Callable[[str], object],
        title: str = "",
    ) -> None:
        self.run(lambda _: self.apart(work), then, failed, title)

    def run_in_process(
        self, work: Callable[[], Value], then: Callable[[Value], object], failed: Callable[[str], object]
    ) -> None:
        """For work that needs no store."""
        self.run(lambda _: self.pool.submit(work).result(), then, failed)

    def apart(self, work: Callable[[Store], Value]) -> Value:
        """Waits for another process to do it, so `work` and its value are pickled."""
        value: Value = self.pool.submit(_with_store, work).result()
        return value

    def close(self) -> None:
        self.control.cancelled.set()
        self.pool.shutdown(cancel_futures=True)

    def _finish(self, title: str, report: Callable[[], object]) -> None:
        if title:
            self.in_hand.remove(title)
            self.changed.emit()
        report()


def _with_store(work: Callable[[Store], Value]) -> Value:
    with Store() as store:
        return work(store)
