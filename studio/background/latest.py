"""Work for which only the newest request matters."""

from collections.abc import Callable
from concurrent.futures import Executor, Future
from functools import partial
from typing import Generic, TypeVar

from studio.background.events import Event, Post, when_done
from studio.util.failures import describe_failure

Value = TypeVar("Value")


class Latest(Generic[Value]):
    """At most one job is under way. Of those asked for meanwhile, only the last is done and reported."""

    def __init__(self, executor: Executor, post: Post) -> None:
        self.ready: Event[Value] = Event()
        self.failed: Event[str] = Event()
        self._executor, self._post = executor, post
        self._wanted: Callable[[], Value] | None = None
        self._busy = False

    def request(self, job: Callable[[], Value]) -> None:
        self._wanted = job
        if not self._busy:
            self._busy = True
            when_done(self._executor.submit(job), self._post, partial(self._finish, job))

    def forget(self) -> None:
        self._wanted = None

    def _finish(self, job: Callable[[], Value], future: Future[Value]) -> None:
        self._busy = False
        if self._wanted is not job:
            if self._wanted:
                self.request(self._wanted)
        elif error := future.exception():
            self.failed.emit(describe_failure(error))
        else:
            self.ready.emit(future.result())
