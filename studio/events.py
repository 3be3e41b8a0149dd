"""How state tells its views that it changed."""

from collections.abc import Callable
from concurrent.futures import Future
from functools import partial
from typing import Generic, ParamSpec, TypeVar

Arguments = ParamSpec("Arguments")
Value = TypeVar("Value")

# Runs a function later on the thread that owns the state. It may be called from any thread.
Post = Callable[[Callable[[], None]], None]


class Event(Generic[Arguments]):
    """Listeners are called in order, on the thread that emits."""

    def __init__(self) -> None:
        self._listeners: list[Callable[Arguments, object]] = []

    def connect(self, listener: Callable[Arguments, object]) -> None:
        self._listeners.append(listener)

    def emit(self, *args: Arguments.args, **kwargs: Arguments.kwargs) -> None:
        for listener in tuple(self._listeners):
            listener(*args, **kwargs)


def when_done(future: Future[Value], post: Post, then: Callable[[Future[Value]], None]) -> None:
    """`then` is called on the thread that `post` leads to."""
    future.add_done_callback(lambda done: post(partial(then, done)))
