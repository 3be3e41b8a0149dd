"""Events without Qt, by which view models tell widgets that they have changed."""

from collections.abc import Callable
from typing import Generic, ParamSpec

Arguments = ParamSpec("Arguments")

# Runs a function later on the UI thread. It may be called from any thread.
Post = Callable[[Callable[[], None]], None]


class Event(Generic[Arguments]):
    """A list of listeners. They are called in order, on the thread that emits."""

    def __init__(self) -> None:
        self._listeners: list[Callable[Arguments, object]] = []

    def connect(self, listener: Callable[Arguments, object]) -> None:
        self._listeners.append(listener)

    def disconnect(self, listener: Callable[Arguments, object]) -> None:
        self._listeners.remove(listener)

    def emit(self, *args: Arguments.args, **kwargs: Arguments.kwargs) -> None:
        for listener in tuple(self._listeners):
            listener(*args, **kwargs)


class Visibility:
    """Whether a page is on show."""

    def __init__(self, shown: bool = False) -> None:
        self.shown = shown
        self.changed: Event[[]] = Event()

    def set(self, shown: bool) -> None:
        if shown != self.shown:
            self.shown = shown
            self.changed.emit()
