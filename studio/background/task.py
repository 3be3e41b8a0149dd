"""Background work that is done once."""

from collections.abc import Callable
from concurrent.futures import Executor, Future
from functools import partial
from typing import Any, NamedTuple, TypeVar

from studio.background.events import Event, Post
from studio.util.error_log import describe_failure, log_if_failed

Value = TypeVar("Value")
OnFailure = Callable[[str], object]  # gets a message for the user


class _Request(NamedTuple):
    work: Callable[[], Any]
    then: Callable[[Any], object] | None
    failed: OnFailure
    title: str


class Task:
    """Runs functions in the background, and reports each result or error on the UI thread.

    With `latest_wins`, one function runs at a time, and of those requested meanwhile only the last is run and reported.
    """

    def __init__(self, executor: Executor, post: Post, failed: OnFailure, *, latest_wins: bool = False) -> None:
        self.changed: Event[[]] = Event()  # `busy` or `titles` may have changed
        self._executor, self._post, self._failed, self._latest_wins = executor, post, failed, latest_wins
        self._wanted: dict[object, _Request] = {}  # those still to be reported, by a token of their own
        self._running = 0

    @property
    def busy(self) -> bool:
        """Whether a result is still to come."""
        return bool(self._wanted)

    @property
    def titles(self) -> list[str]:
        """The titles of unfinished requests, such as "Exporting", to show to the user."""
        return [request.title for request in self._wanted.values() if request.title]

    def run(
        self,
        work: Callable[[], Value],
        then: Callable[[Value], object] | None = None,
        failed: OnFailure | None = None,
        title: str = "",
    ) -> None:
        """Runs `work` and gives its result to `then`. An error goes to `failed`, by default the task's own."""
        if self._latest_wins:
            self._wanted.clear()
        token = object()
        self._wanted[token] = _Request(work, then, failed or self._failed, title)
        if not (self._latest_wins and self._running):
            self._start(token)
        self.changed.emit()

    def cancel(self) -> None:
        """Reports nothing that was requested so far. Work that was already submitted still runs to its end."""
        self._wanted.clear()
        self.changed.emit()

    def _start(self, token: object) -> None:
        future = self._executor.submit(self._wanted[token].work)
        self._running += 1
        future.add_done_callback(log_if_failed)
        future.add_done_callback(lambda done: self._post(partial(self._finish, token, done)))

    def _finish(self, token: object, future: Future[Any]) -> None:
        self._running -= 1
        request = self._wanted.pop(token, None)
        if future.cancelled():  # The executor was shut down.
            return
        if self._latest_wins and self._wanted:
            self._start(next(iter(self._wanted)))
        if request is None:
            return
        self.changed.emit()
        if error := future.exception():
            request.failed(describe_failure(error))
        elif request.then:
            request.then(future.result())
