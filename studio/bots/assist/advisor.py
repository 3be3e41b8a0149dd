"""Completion, help and quick fixes for the editors, worked out in the background."""

from collections.abc import Callable, Sequence
from functools import partial
from importlib import import_module
from pickle import UnpicklingError
from typing import Any, Literal, NamedTuple

from engine.bot import ROBOT_FILE, Bot
from engine.findings import Finding
from studio.background.executors import Executors
from studio.background.task import OnFailure, Task
from studio.background.workers import Workers
from studio.bots.assist import key_completion, xml_completion
from studio.bots.assist.fixes import Fix, find_fixes
from studio.bots.assist.suggestions import Completions
from studio.bots.editing.workspace import Workspace

Fixes = dict[Finding, list[Fix]]


class TextPosition(NamedTuple):
    file: str
    text: str
    position: int


class Advisor:
    """Runs the editors' requests in the background. A new request replaces the last one of its kind.

    jedi has a process of its own, which starts when first needed and then stays, since it is slow to warm up again.
    The rest is light enough for a thread.
    """

    def __init__(self, workspace: Workspace, executors: Executors, failed: OnFailure) -> None:
        self._workspace = workspace
        self._jedi = Workers(1)
        self._warm = False
        task = partial(Task, post=executors.post, failed=failed, latest_wins=True)
        self._in_thread = {kind: task(executors.threads) for kind in ("complete", "describe", "marks", "menu", "fix")}
        self._in_jedi = {kind: task(self._jedi) for kind in ("complete", "describe", "warm_up")}

    def warm_up(self) -> None:
        if not self._warm:
            self._warm = True
            self._in_jedi["warm_up"].run(partial(_call_jedi, "warm_up"))

    def complete(self, place: TextPosition, then: Callable[[Completions | None], object]) -> None:
        self._ask("complete", place, then)

    def describe(self, place: TextPosition, then: Callable[[str], object]) -> None:
        self._ask("describe", place, then)

    def fixes(
        self, purpose: Literal["marks", "menu"], bot: Bot, findings: Sequence[Finding], then: Callable[[Fixes], object]
    ) -> None:
        path = self._workspace.current.entry.path / ROBOT_FILE if self._workspace.current else None
        self._in_thread[purpose].run(partial(find_fixes, bot.xml, findings, bot.controller or "", path), then)

    def fixed_text(self, fix: Fix, then: Callable[[str], object]) -> None:
        self._in_thread["fix"].run(fix.text, then)

    def close(self) -> None:
        for task in (*self._in_thread.values(), *self._in_jedi.values()):
            task.cancel()
        self._jedi.shutdown(cancel_futures=True)

    def _ask(self, question: str, place: TextPosition, then: Callable[[Any], object]) -> None:
        """Calls the function named `question` in xml_completion, or in key_completion and then code_completion."""
        in_thread, in_jedi = self._in_thread[question], self._in_jedi[question]

        def or_else_jedi(answer: object) -> None:
            if answer is None:
                in_jedi.run(partial(_call_jedi, question, place.text, place.position), then)
            else:
                then(answer)

        in_jedi.cancel()
        if place.file == ROBOT_FILE:
            in_thread.run(partial(getattr(xml_completion, question), place.text, place.position), then)
        elif document := self._workspace.current:
            work = partial(getattr(key_completion, question), place.text, place.position, document.texts[ROBOT_FILE])
            in_thread.run(work, or_else_jedi)


def _call_jedi(function: str, *arguments: object) -> Any:
    """Calls a function of code_completion, so that only the worker imports jedi."""
    completion = import_module("studio.bots.assist.code_completion")
    try:
        return getattr(completion, function)(*arguments)
    except (EOFError, UnpicklingError):  # A window that closed while jedi wrote its cache left a file cut short.
        completion.clear_cache()
        return getattr(completion, function)(*arguments)
