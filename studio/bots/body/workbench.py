"""The current bot's body as parts: which one is selected, and the commands that change them."""

from collections import deque
from collections.abc import Callable, Sequence
from concurrent.futures import Executor, Future, ThreadPoolExecutor
from functools import partial

import numpy as np

from engine.bot import CONTROLLER_FILE, ROBOT_FILE
from engine.errors import ArenaError, InputError
from engine.robot.node import Node
from engine.util.arrays import Floats
from studio.background.events import Event, Post, when_done
from studio.bots.body.assembly import Assembly
from studio.bots.body.offer import MotorWatch, Offer
from studio.bots.body.outcome import Outcome
from studio.bots.body.properties import set_property
from studio.bots.body.references import Name, name_of, names_within
from studio.bots.editing.document import Document
from studio.bots.editing.preview import Preview
from studio.util.failures import describe_failure

# Runs in the checker's process, on the body and the selected part.
Command = Callable[[Assembly, Node | None], Outcome]


class Workbench:
    """`assembly` is the last text that was well-formed, and `preview` the check of that text.

    The selection follows the editor's cursor, except that after a command it is the part that the command names.
    """

    def __init__(self, checks: Executor, post: Post) -> None:
        self.assembly: Assembly | None = None
        self.preview: Preview | None = None
        self.selected: Node | None = None
        self.offer: Offer | None = None
        self.rebuilt: Event[[]] = Event()
        self.selection_changed: Event[[]] = Event()
        self.revealed: Event[Node | None] = Event()  # The editor should show this part.
        self.wrote: Event[str] = Event()  # with the file's name
        self.offer_changed: Event[[]] = Event()
        self.announced: Event[str] = Event()
        self.refused: Event[str] = Event()
        self._checks, self._post, self._reader = checks, post, ThreadPoolExecutor(1, "parts")
        self._document: Document | None = None
        self._latest: Preview | None = None
        self._watch: MotorWatch | None = None
        self._cursor: int | None = None
        self._wanted: Name | int | None = None  # An index into the parts.
        self._commands: deque[Command] = deque()

    @property
    def is_current(self) -> bool:
        return bool(self.assembly and self._document and self.assembly.source.text == self._document.texts[ROBOT_FILE])

    @property
    def is_drawn(self) -> bool:
        """Whether the picture shows the assembly, body for body."""
        pose = self.preview.pose if self.preview else None
        return bool(self.assembly and pose and len(pose.frames) == len(self.assembly.bodies))

    def world_frame(self, body: Node) -> Floats:
        """Where the picture shows a body."""
        assert self.assembly and self.preview and self.preview.pose
        return np.array(self.preview.pose.frames[self.assembly.bodies.index(body)])

    def open(self, document: Document) -> None:
        self._document = document
        self.assembly = self.preview = self.selected = self._latest = self._cursor = self._wanted = None
        self.rebuilt.emit()
        self.selection_changed.emit()
        self.dismiss_offer()

    def close(self) -> None:
        self._reader.shutdown(cancel_futures=True)

    def take(self, preview: Preview) -> None:
        """A check has finished. Its text is read on another thread, since thousands of parts take a while."""
        self._latest = preview
        if self.assembly and self.assembly.source.text == preview.bot.xml:
            self._adopt(self.assembly, preview)
        else:
            future = self._reader.submit(Assembly, preview.bot.xml)
            when_done(future, self._post, partial(self._receive, preview))

    def point_at(self, offset: int) -> None:
        """The user has moved the editor's cursor."""
        self._cursor, self._wanted = offset, None
        if self.assembly and self.is_current:
            self._select(self.assembly.part_at(offset))

    def choose(self, node: Node | None) -> None:
        """The user has picked a part anywhere but in the editor."""
        if self.assembly and self.is_current:
            self._cursor = self.assembly.source.spans[node].start if node else None
            self.revealed.emit(node)
            self._select(node)

    def replace_text(self, text: str) -> None:
        """With an edit of attributes, which leaves the same part selected."""
        index = self.assembly.parts.index(self.selected) if self.assembly and self.selected else None
        self._apply(Outcome(text), index)

    def set_property(self, key: str, values: Sequence[str]) -> None:
        """Of the selected part. Raises an ArenaError if the value, or the text as it stands, cannot be used."""
        assembly, node = self._refreshed()
        if node:
            models = {values[0].strip(): name_of(node)[1]} if key == "name" and node.tag == "motor" else {}
            self._apply(Outcome(set_property(assembly, node, key, values), models=models), assembly.parts.index(node))

    def run(self, command: Command) -> None:
        """Commands wait for each other, so each starts from the text that the last one left."""
        self._commands.append(command)
        if len(self._commands) == 1:
            self._start()

    def accept_offer(self) -> None:
        if self._document and self.assembly and self.offer and self.offer.controller:
            self._watch = MotorWatch(_motors(self.assembly))
            self._document.edit(CONTROLLER_FILE, self.offer.controller)
            self.wrote.emit(CONTROLLER_FILE)
            self.announced.emit("Updated what controller.py returns. A new motor copies its twin's command, or gets 0.")
            self.review_offer()

    def dismiss_offer(self) -> None:
        self._watch = None
        self.review_offer()

    def review_offer(self) -> None:
        self.offer = None
        if self._watch and self._document and self.assembly:
            self.offer = self._watch.offer(_motors(self.assembly), self._document.texts[CONTROLLER_FILE])
        self.offer_changed.emit()

    def _receive(self, preview: Preview, future: Future[Assembly]) -> None:
        if preview is not self._latest or not self._document or preview.bot.xml != self._document.texts[ROBOT_FILE]:
            return
        if isinstance(future.exception(), ArenaError):  # The check's findings say why.
            self.preview = None
            self.rebuilt.emit()
        else:
            self._adopt(future.result(), preview)

    def _adopt(self, assembly: Assembly, preview: Preview | None) -> None:
        wanted, self._wanted = self._wanted, None
        if assembly is not self.assembly:
            self.selected = None if self._cursor is None else assembly.part_at(self._cursor)
        self.assembly, self.preview = assembly, preview
        if wanted is not None:
            node = assembly.parts[wanted] if isinstance(wanted, int) else names_within(assembly.parts[:1]).get(wanted)
            self.selected, self._cursor = node, assembly.source.spans[node].start if node else None
            self.revealed.emit(node)
        self.rebuilt.emit()
        self.selection_changed.emit()
        self.review_offer()

    def _select(self, node: Node | None) -> None:
        if node is not self.selected:
            self.selected = node
            self.selection_changed.emit()

    def _refreshed(self) -> tuple[Assembly, Node | None]:
        """For a command that comes before the last edit has been checked."""
        assert self._document
        if not self.is_current:
            try:
                assembly = Assembly(self._document.texts[ROBOT_FILE])
            except ArenaError as error:
                raise InputError(f"Put robot.xml right first. {error}") from error
            self._adopt(assembly, None)
        assert self.assembly
        return self.assembly, self.selected

    def _start(self) -> None:
        try:
            assembly, node = self._refreshed()
        except ArenaError as error:
            self._commands.clear()
            self.refused.emit(str(error))
            return
        index = assembly.parts.index(node) if node else None
        future = self._checks.submit(_perform, self._commands[0], assembly.source.text, index)
        finish = partial(self._finish, self._document, assembly.source.text)
        when_done(future, self._post, finish)

    def _finish(self, document: Document | None, text: str, future: Future[Outcome]) -> None:
        self._commands.popleft()
        if error := future.exception():
            self._commands.clear()
            self.refused.emit(describe_failure(error))
        elif document and document is self._document and document.texts[ROBOT_FILE] == text:
            self._apply(future.result(), future.result().selected)
        else:
            self._commands.clear()
            self.announced.emit("robot.xml changed meanwhile, so nothing was done. Try again.")
        if self._commands:
            self._start()

    def _apply(self, outcome: Outcome, wanted: Name | int | None) -> None:
        assert self._document and self.assembly
        self._watch = self._watch or MotorWatch(_motors(self.assembly))
        self._watch.learn(outcome.models)
        if outcome.text != self._document.texts[ROBOT_FILE]:
            self._document.edit(ROBOT_FILE, outcome.text)
            self._wanted, self._cursor = wanted, None
            self.wrote.emit(ROBOT_FILE)
        if outcome.message:
            self.announced.emit(outcome.message)


def _perform(command: Command, text: str, index: int | None) -> Outcome:
    assembly = Assembly(text)
    return command(assembly, None if index is None else assembly.parts[index])


def _motors(assembly: Assembly) -> list[str]:
    return [name for motor in assembly.motors if (name := name_of(motor)[1])]
