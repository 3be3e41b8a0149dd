"""Answers the editors' questions off the window's thread."""

from collections.abc import Callable, Sequence
from concurrent.futures import Executor, Future, ThreadPoolExecutor
from functools import partial
from importlib import import_module
from typing import Any, NamedTuple, TypeVar

from engine.bot import ROBOT_FILE
from engine.findings import Finding
from studio.background.events import Event, Post, when_done
from studio.background.workers import Workers
from studio.bots.assist import keys, robot
from studio.bots.assist.fixes import Fix, find_fixes
from studio.bots.assist.suggestions import Offer
from studio.bots.editing.workspace import Workspace
from studio.util.failures import describe_failure

Answer = TypeVar("Answer")


class Place(NamedTuple):
    file: str
    text: str
    position: int


class Advisor:
    """Of each kind of question only the latest is answered, on the thread that `post` leads to.

    jedi has a process of its own, started when first needed. The rest is light enough for a thread.
    """

    def __init__(self, workspace: Workspace, post: Post) -> None:
        self.failed: Event[str] = Event()
        self._workspace, self._post = workspace, post
        self._thread, self._jedi = ThreadPoolExecutor(1, "advisor"), Workers(1)
        self._latest: dict[str, Future[Any]] = {}
        self._warm = False

    def warm_up(self) -> None:
        if not self._warm:
            self._warm = True
            self._ask("warm up", self._jedi, partial(_in_python, "warm_up"), lambda _nothing: None)

    def complete(self, place: Place, then: Callable[[Offer | None], object]) -> None:
        self._consult("complete", place, then)

    def describe(self, place: Place, then: Callable[[str], object]) -> None:
        self._consult("describe", place, then)

    def fixes(
        self, purpose: str, xml: str, findings: Sequence[Finding], then: Callable[[dict[Finding, list[Fix]]], object]
    ) -> None:
        self._ask(purpose, self._thread, partial(find_fixes, xml, findings), then)

    def mend(self, fix: Fix, then: Callable[[str], object]) -> None:
        self._ask("mend", self._thread, fix.text, then)

    def close(self) -> None:
        self._latest.clear()
        self._thread.shutdown(wait=False, cancel_futures=True)
        self._jedi.shutdown(cancel_futures=True)

    def _consult(self, question: str, place: Place, then: Callable[[Any], object]) -> None:
        """`question` names a function that the modules robot, keys and python all have."""

        def or_else_jedi(answer: object) -> None:
            if answer is None:
                self._ask(question, self._jedi, partial(_in_python, question, place.text, place.position), then)
            else:
                then(answer)

        if place.file == ROBOT_FILE:
            self._ask(question, self._thread, partial(getattr(robot, question), place.text, place.position), then)
        elif document := self._workspace.current:
            job = partial(getattr(keys, question), place.text, place.position, document.texts[ROBOT_FILE])
            self._ask(question, self._thread, job, or_else_jedi)

    def _ask(self, kind: str, executor: Executor, job: Callable[[], Answer], then: Callable[[Answer], object]) -> None:
        if earlier := self._latest.get(kind):
            earlier.cancel()
        self._latest[kind] = future = executor.submit(job)
        when_done(future, self._post, partial(self._finish, kind, then))

    def _finish(self, kind: str, then: Callable[[Answer], object], future: Future[Answer]) -> None:
        if self._latest.get(kind) is future:
            if error := future.exception():
                self.failed.emit(f"No help is to be had here. {describe_failure(error)}")
            else:
                then(future.result())


def _in_python(function: str, *arguments: object) -> Any:
    """Imports jedi in the worker alone."""
    return getattr(import_module("studio.bots.assist.python"), function)(*arguments)
