"""How state tells its views that it changed."""

from collections.abc import Callable
from typing import Generic, ParamSpec

Arguments = ParamSpec("Arguments")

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
