"""Work that a person waits for, sees the progress of, and can stop."""

import threading
from collections.abc import Callable
from functools import partial
from typing import Generic, TypeVar

from studio.background.events import Event, Post
from studio.background.pool import Control
from studio.experiments.policy.measurement import Progress
from studio.util.failures import describe_failure

Value = TypeVar("Value")


class Errand(Generic[Value]):
    """Starting another stops the last. Its fields and events belong to the thread that `post` leads to."""

    def __init__(self, post: Post) -> None:
        self.progress, self.trouble = (0, 0), ""
        self.changed: Event[[]] = Event()
        self.finished: Event[[Value]] = Event()
        self._post = post
        self._control: Control | None = None

    @property
    def busy(self) -> bool:
        return self._control is not None

    def start(self, work: Callable[[Control, Progress], Value]) -> None:
        """`work` runs on a thread, so it must leave all that is heavy to workers."""
        self.stop()
        self._control = control = Control()

        def report(then: Callable[[], None]) -> None:
            self._post(lambda: then() if control is self._control else None)

        def attempt() -> None:
            try:
                report(partial(self._finish, work(control, lambda *counts: report(partial(self._advance, counts)))))
            except Exception as error:
                report(partial(self.stop, describe_failure(error)))

        threading.Thread(target=attempt, daemon=True).start()
        self.changed.emit()

    def stop(self, trouble: str = "") -> None:
        if self._control:
            self._control.cancelled.set()
        self._control, self.progress, self.trouble = None, (0, 0), trouble
        self.changed.emit()

    def _advance(self, progress: tuple[int, int]) -> None:
        self.progress = progress
        self.changed.emit()

    def _finish(self, value: Value) -> None:
        self.stop()
        self.finished.emit(value)
