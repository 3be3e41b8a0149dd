"""The body editor's state: the open robot's parts, the selected ones, and the commands that change them."""

from collections import deque
from collections.abc import Sequence
from concurrent.futures import Executor
from dataclasses import dataclass
from functools import partial

import numpy as np

from engine.bot import CONTROLLER_FILE, ROBOT_FILE
from engine.errors import ArenaError, InputError
from engine.robot.node import Node
from engine.util.arrays import Floats
from studio.background.events import Event
from studio.background.executors import Executors
from studio.background.task import Task
from studio.bots.body.assembly import Assembly, editable_assembly
from studio.bots.body.ballast import refilled
from studio.bots.body.body_moves import reparent
from studio.bots.body.controller_names import with_part_renamed
from studio.bots.body.frames import transformed
from studio.bots.body.motor_watch import ControllerUpdate, MotorWatch
from studio.bots.body.outcome import Command, Outcome
from studio.bots.body.properties import set_property
from studio.bots.body.references import Name, name_of, names_within
from studio.bots.body.shared_edits import Typed, change_property
from studio.bots.editing.document import Document
from studio.bots.editing.preview import Preview

_CHANGED = "robot.xml changed meanwhile, so nothing was done. Try again."


@dataclass(frozen=True)
class _Request:
    """A queued command. `parts` has the index and name of those that it is for; None is the selection at its turn."""

    command: Command
    parts: Sequence[tuple[int, Name]] | None
    needs_selection: bool = False
    keeps_selection: bool = False  # It changes only attributes.


class BodyViewModel:
    """The open robot as parts. `assembly` is the last text that was well-formed, and `preview` that text's check.

    The selection follows the editor's cursor, except that after a command it is the parts that the command names.
    """

    def __init__(self, checks: Executor, executors: Executors) -> None:
        self.assembly: Assembly | None = None
        self.preview: Preview | None = None
        self.selection: list[Node] = []  # in the order in which they were chosen
        self.symmetric = True  # A part's twin changes with it.
        self.whole_class = False  # An inherited value is changed on its default.
        self.refills_ballast = False  # Each command ends by bringing the robot back to the mass limit.
        self.update: ControllerUpdate | None = None  # what controller.py needs, since the motors changed
        self.rebuilt: Event[[]] = Event()
        self.selection_changed: Event[[]] = Event()
        self.revealed: Event[Node | None] = Event()  # The editor should show this part.
        self.wrote: Event[str] = Event()  # with the file's name
        self.update_changed: Event[[]] = Event()
        self.announced: Event[str] = Event()
        self.refused: Event[str] = Event()
        self._parsing = Task(executors.threads, executors.post, self.announced.emit, latest_wins=True)
        self._running = Task(checks, executors.post, self._refuse)
        self._document: Document | None = None
        self._watch: MotorWatch | None = None
        self._cursor: int | None = None
        self._wanted: Sequence[Name | int] | None = None  # the parts to select next, by name or index
        self._requests: deque[_Request] = deque()

    @property
    def selected(self) -> Node | None:
        """The part that was selected last, which has the handles and the inspector."""
        return self.selection[-1] if self.selection else None

    @property
    def busy(self) -> bool:
        """Whether a command has yet to finish."""
        return bool(self._requests)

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

    def in_world(self, part: Node, points: Floats) -> Floats:
        """Where the picture shows some points of a part's own frame."""
        assert self.assembly
        return transformed(self.world_frame(self.assembly.parents[part]) @ self.assembly.local(part), points)

    def open(self, document: Document) -> None:
        self._document = document
        self._parsing.cancel()
        self.assembly = self.preview = self._cursor = self._wanted = None
        self.selection = []
        self.rebuilt.emit()
        self.selection_changed.emit()
        self.dismiss_update()

    def set_preview(self, preview: Preview) -> None:
        """Takes a finished check. Its text is parsed on a thread, since thousands of parts take a while."""
        if self.assembly and self.assembly.source.text == preview.bot.xml:
            self._parsing.cancel()
            self._adopt(self.assembly, preview)
        else:
            self._parsing.run(partial(_parse, preview.bot.xml), partial(self._parsed, preview))

    def point_at(self, offset: int) -> None:
        """Selects the part at the editor's cursor, which the user has moved."""
        self._cursor, self._wanted = offset, None
        if self.assembly and self.is_current:
            self._select(_part_at(self.assembly, offset))

    def choose(self, *nodes: Node | None) -> None:
        """Selects the parts that the user has picked outside the editor, and has the editor show the last."""
        if self.assembly and self.is_current:
            parts = [node for node in nodes if node]
            self._reveal(parts)
            self._select(parts)

    def toggle(self, node: Node) -> None:
        """Adds a part to the selection, or takes it out."""
        others = [part for part in self.selection if part is not node]
        self.choose(*others, None if node in self.selection else node)

    def replace_text(self, text: str) -> None:
        """Replaces robot.xml with a text that differs only in attributes, so the same parts stay selected."""
        assert self.assembly
        self.run_at_once(partial(_replace, old=self.assembly.source.text, new=text), keeps_selection=True)

    def set_property(self, key: str, typed: Typed) -> None:
        """Changes the selected parts. Raises an ArenaError if the value, or the text as it stands, cannot be used."""
        assembly, node = self._refreshed(), self.selected
        if node and key == "name":
            self._rename(assembly, node, typed[0].strip())
        elif node:
            command = partial(
                change_property, key=key, typed=typed, symmetric=self.symmetric, whole_class=self.whole_class
            )
            if self.whole_class or len(self.selection) > 1:  # It may reach thousands of parts.
                self._queue(_Request(command, _identified(assembly, self.selection), keeps_selection=True))
            else:
                self.run_at_once(command, keeps_selection=True)

    def move_into(self, body: Node) -> None:
        """Makes the selected parts children of a body."""
        if self.assembly and self.selection:
            parts = _identified(self.assembly, [body, *self.selection])
            self._queue(_Request(partial(reparent, symmetric=self.symmetric), parts))

    def run(self, command: Command, *, on_selection: bool = False) -> None:
        """Queues a command. They run one at a time, so each starts from the text that the last one left."""
        self._queue(_Request(command, None if on_selection else (), needs_selection=on_selection))

    def run_at_selection(self, command: Command) -> None:
        """Queues a command that takes the selection, even if that is empty."""
        self._queue(_Request(command, None))

    def run_at_once(self, command: Command, *, keeps_selection: bool = False) -> None:
        """Runs a command that compiles nothing on the selection, and lets an ArenaError through.

        It is queued instead if others are, or if the ballast must follow it.
        """
        assembly = self._refreshed()
        if self.busy or self.refills_ballast:
            self._queue(_Request(command, _identified(assembly, self.selection), keeps_selection=keeps_selection))
        else:
            self._apply(command(assembly, *self.selection), keeps_selection=keeps_selection)

    def apply_update(self) -> None:
        if self._document and self.assembly and self.update and self.update.controller:
            self._watch = MotorWatch(_motors(self.assembly))
            self._document.edit(CONTROLLER_FILE, self.update.controller)
            self.wrote.emit(CONTROLLER_FILE)
            self.announced.emit("Updated what controller.py returns. A new motor copies its twin's command, or gets 0.")
            self.refresh_update()

    def dismiss_update(self) -> None:
        self._watch = None
        self.refresh_update()

    def refresh_update(self) -> None:
        self.update = None
        if self._watch and self._document and self.assembly:
            self.update = self._watch.needed_update(_motors(self.assembly), self._document.texts[CONTROLLER_FILE])
        self.update_changed.emit()

    def _rename(self, assembly: Assembly, node: Node, new: str) -> None:
        """Renames a part in both files, as one edit."""
        assert self._document
        xml, (kind, old) = set_property(assembly, node, "name", [new]), name_of(node)
        if old in ("", new):
            self._apply(Outcome(xml), keeps_selection=True)
            return
        selection = self._selected_indices()
        is_shared = sum(name == old for _, name in names_within([assembly.source.root])) > 1
        controller, message = with_part_renamed(
            self._document.texts[CONTROLLER_FILE],
            "motor" if node.tag == "motor" else kind,
            old,
            new,
            is_shared=is_shared,
        )
        if self._watch and node.tag == "motor":
            self._watch.add_alias(old, new)
        self._document.edit_together({ROBOT_FILE: xml, CONTROLLER_FILE: controller})
        self._wanted, self._cursor = selection, None
        self.wrote.emit(ROBOT_FILE)
        if message:
            self.announced.emit(message)

    def _parsed(self, preview: Preview, assembly: Assembly | None) -> None:
        if not self._document or preview.bot.xml != self._document.texts[ROBOT_FILE]:
            return
        if assembly:
            self._adopt(assembly, preview)
        else:
            self.preview = None
            self.rebuilt.emit()

    def _adopt(self, assembly: Assembly, preview: Preview | None) -> None:
        wanted, self._wanted = self._wanted, None
        if assembly is not self.assembly:
            self.selection = [] if self._cursor is None else _part_at(assembly, self._cursor)
        self.assembly, self.preview = assembly, preview
        if wanted:
            parts: dict[Name | int, Node] = dict(enumerate(assembly.parts))
            parts |= {name_of(part): part for part in assembly.parts}
            self.selection = [parts[key] for key in wanted if key in parts]
            self._reveal(self.selection)
        self.rebuilt.emit()
        self.selection_changed.emit()
        self.refresh_update()

    def _reveal(self, nodes: Sequence[Node]) -> None:
        assert self.assembly
        self._cursor = self.assembly.source.spans[nodes[-1]].start if nodes else None
        self.revealed.emit(nodes[-1] if nodes else None)

    def _select(self, nodes: list[Node]) -> None:
        if nodes != self.selection:
            self.selection = nodes
            self.selection_changed.emit()

    def _selected_indices(self) -> list[int]:
        return [index for index, _ in _identified(self.assembly, self.selection)] if self.assembly else []

    def _refreshed(self) -> Assembly:
        """The assembly, parsed now if the last edit has not been checked yet."""
        assert self._document
        if not self.is_current:
            self._adopt(editable_assembly(self._document.texts[ROBOT_FILE]), None)
        assert self.assembly
        return self.assembly

    def _queue(self, request: _Request) -> None:
        self._requests.append(request)
        if len(self._requests) == 1:
            self._start()

    def _start(self) -> None:
        request = self._requests[0]
        try:
            assembly = self._refreshed()
            if request.needs_selection and not self.selection:
                raise InputError("Select a part first: click it in the picture, in the Parts tree or in robot.xml.")
        except ArenaError as error:
            self._refuse(str(error))
            return
        parts = _identified(assembly, self.selection) if request.parts is None else request.parts
        text = assembly.source.text
        work = partial(_perform, request.command, text, parts, refills_ballast=self.refills_ballast)
        self._running.run(work, partial(self._done, self._document, text))

    def _refuse(self, reason: str) -> None:
        self._requests.clear()
        self.rebuilt.emit()  # A field or a dragged part goes back to what the text says.
        self.refused.emit(reason)

    def _done(self, document: Document | None, text: str, outcome: Outcome) -> None:
        request = self._requests.popleft()
        if document and document is self._document and document.texts[ROBOT_FILE] == text:
            self._apply(outcome, keeps_selection=request.keeps_selection)
        else:
            self._requests.clear()
            self.announced.emit(_CHANGED)
        if self._requests:
            self._start()

    def _apply(self, outcome: Outcome, *, keeps_selection: bool) -> None:
        assert self._document and self.assembly
        self._watch = self._watch or MotorWatch(_motors(self.assembly))
        self._watch.learn(outcome.like_motors)
        if outcome.text != self._document.texts[ROBOT_FILE]:
            named = [name for name in (*outcome.also_selected, outcome.selected) if name]
            wanted = self._selected_indices() if keeps_selection else named
            self._document.edit(ROBOT_FILE, outcome.text)
            self._wanted, self._cursor = wanted, None
            self.wrote.emit(ROBOT_FILE)
        if outcome.message:
            self.announced.emit(outcome.message)


def _parse(text: str) -> Assembly | None:
    try:
        return Assembly(text)
    except ArenaError:  # The check's findings say why.
        return None


def _part_at(assembly: Assembly, offset: int) -> list[Node]:
    part = assembly.part_at(offset)
    return [part] if part else []


def _identified(assembly: Assembly, nodes: Sequence[Node]) -> list[tuple[int, Name]]:
    indices = {part: index for index, part in enumerate(assembly.parts)}
    return [(indices[node], name_of(node)) for node in nodes]


def _perform(command: Command, text: str, parts: Sequence[tuple[int, Name]], *, refills_ballast: bool) -> Outcome:
    assembly = Assembly(text)
    if not set(parts) <= set(enumerate(map(name_of, assembly.parts))):
        raise InputError(_CHANGED)
    outcome = command(assembly, *(assembly.parts[index] for index, _ in parts))
    return refilled(outcome) if refills_ballast and outcome.text != text else outcome


def _replace(assembly: Assembly, *_selection: Node, old: str, new: str) -> Outcome:
    if assembly.source.text != old:
        raise InputError(_CHANGED)
    return Outcome(new)


def _motors(assembly: Assembly) -> list[str]:
    return [name for motor in assembly.motors if (name := name_of(motor)[1])]
