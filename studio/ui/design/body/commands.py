"""The commands that add to the body or change the selected parts, and the menus that offer them."""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QApplication, QMenu, QWidget

from engine.robot.node import Node
from engine.rules import BUILD
from engine.util.arrays import Floats
from studio.bots.body.ballast import fill_ballast
from studio.bots.body.body_moves import group, possible_parents
from studio.bots.body.deletion import delete
from studio.bots.body.drives import add_motor, add_spring, add_tendon
from studio.bots.body.duplication import duplicate, mirror
from studio.bots.body.frames import MIRROR, transformed
from studio.bots.body.joints import JOINT_KINDS, add_joint, hinge_on_edge
from studio.bots.body.outcome import Command
from studio.bots.body.ready_parts import PLAIN_PARTS, READY_PARTS, add_at_selection
from studio.bots.body.selection import body_of, carrier_of
from studio.bots.body.symmetry import on_both_sides
from studio.bots.body.view_model import BodyViewModel
from studio.ui.design.body.edge_picker import EdgePicker
from studio.ui.widgets.basic import action, checkable, submenu

_JOINT_TITLES = {"hinge": "Hinge through the middle", "slide": "Slide", "ball": "Ball joint"}


class BodyCommands:
    """The actions. `places` are the picture and the tree, in which a plain key is a command."""

    def __init__(self, owner: QWidget, model: BodyViewModel, picker: EdgePicker, places: Sequence[QWidget]) -> None:
        self._owner, self._model, self._picker = owner, model, picker
        command, plain = partial(action, owner), partial(with_plain_key, places)
        on_selection = partial(model.run, on_selection=True)
        self.ready = {kind: command(kind.capitalize(), partial(self._add_part, kind)) for kind in READY_PARTS}
        self.joints = {
            kind: command(_JOINT_TITLES[kind], partial(self._run_on_pair, partial(add_joint, kind=kind)))
            for kind in JOINT_KINDS
        }
        self.hinge_on_edge = checkable(plain("&Hinge on an edge", picker.toggle, "H", "angle-acute"))
        self.motor = command("&Motor", self._add_motor, glyph="lightning-bolt")
        self.spring = command("&Spring", partial(self._run_on_pair, add_spring, shares_middle=True))
        self.tendon = command("&Tendon", partial(self._run_on_pair, add_tendon, shares_middle=True))
        self.group = plain("&Group into a new body", partial(self._run_on_pair, group), "G", "group")
        self.duplicate = command("&Duplicate", partial(on_selection, duplicate), "Ctrl+D", "content-duplicate")
        self.mirror = command("&Mirror left to right", partial(on_selection, mirror), "Ctrl+M", "flip-horizontal")
        self.delete = plain("De&lete", partial(on_selection, delete), "Del", "trash-can-outline")
        self.move_into = plain("Move &into another body…", self._offer_parents, "M", "file-tree")
        self.fill = command(f"&Fill ballast to {BUILD.max_mass:g} kg", partial(model.run, fill_ballast))
        self.parents_menu, self.context_menu = QMenu(owner), QMenu(owner)
        self._make_menus()
        model.selection_changed.connect(self._follow_selection)
        picker.toggled.connect(self.hinge_on_edge.setChecked)
        picker.picked.connect(self._add_hinge)

    def offer_mesh(self, command: QAction) -> None:
        """Lists the command that adds a mesh after the ready-made parts."""
        self._add_menu.insertAction(self._after_ready_parts, command)

    def _make_menus(self) -> None:
        joints = [self.hinge_on_edge, *self.joints.values()]
        drives = [self.motor, self.spring, self.tendon]
        self._shapes = submenu(self._owner, "Shape", "cube-outline", [self.ready[kind] for kind in PLAIN_PARTS])
        self._heading = QAction(self._owner, enabled=False)
        fitted = [command for kind, command in self.ready.items() if kind not in PLAIN_PARTS]
        self._add_menu = menu = QMenu(self._owner)
        menu.addActions([self._heading, *fitted])
        self._after_ready_parts = menu.addSeparator()
        for section in ([self._shapes], joints, drives):
            menu.addActions(section)
            menu.addSeparator()
        self.add = action(self._owner, "&Add", lambda: None, glyph="plus")
        self.add.setMenu(menu)
        changes = [self.move_into, self.group, self.duplicate, self.mirror, self.delete]
        self.on_parts = [self.add, *changes]
        self._need_selection = [*joints, *drives, *changes]
        self.context_menu.addActions([self.add, self.hinge_on_edge])
        self.context_menu.addSeparator()
        self.context_menu.addActions(changes)

    def _follow_selection(self) -> None:
        assembly, node = self._model.assembly, self._model.selected
        for command in self._need_selection:
            command.setEnabled(node is not None)
        if assembly:
            self._heading.setText(f"To {_title(carrier_of(assembly, node))}:")
            base = node if node and node.tag == "geom" else body_of(assembly, node)
            self._shapes.setText(f"Shape or body on {_title(base)}")

    def _offer_parents(self) -> None:
        """Opens a list of the bodies that can take the selection, in which a letter finds a name."""
        model, menu = self._model, self.parents_menu
        bodies = possible_parents(model.assembly, model.selection) if model.assembly else []
        if not bodies:
            model.announced.emit("No other body can take the selection.")
            return
        menu.clear()
        for body in bodies:
            menu.addAction(_title(body), partial(model.move_into, body))
        menu.setActiveAction(menu.actions()[0])
        place = QApplication.focusWidget() or self._owner
        menu.popup(place.mapToGlobal(place.rect().center()))

    def _add_part(self, kind: str) -> None:
        command = partial(add_at_selection, kind=kind, refills_ballast=self._model.refills_ballast)
        self._model.run_at_selection(partial(command, symmetric=self._model.symmetric))

    def _add_motor(self) -> None:
        self._run_on_pair(partial(add_motor, refills_ballast=self._model.refills_ballast))

    def _add_hinge(self, edge: Floats) -> None:
        mirrored = partial(hinge_on_edge, edge=transformed(MIRROR, edge))
        self._run_on_pair(partial(hinge_on_edge, edge=edge), mirrored=mirrored)

    def _run_on_pair(self, command: Command, mirrored: Command | None = None, *, shares_middle: bool = False) -> None:
        """Runs a command on the selection and, with symmetry on, on its twins."""
        if self._model.symmetric:
            command = partial(on_both_sides, command=command, mirrored=mirrored, shares_middle=shares_middle)
        self._model.run(command, on_selection=True)


def with_plain_key(places: Sequence[QWidget], text: str, run: Callable[[], None], key: str, glyph: str) -> QAction:
    """Makes a command whose key works only in these widgets, where nothing is typed."""
    made = action(places[0], text, run, key, glyph)
    made.setShortcutContext(Qt.ShortcutContext.WidgetShortcut)
    for place in places[1:]:
        place.addAction(made)
    return made


def _title(node: Node) -> str:
    """A part's name for a menu, in which & would mark a key."""
    return (node.get("name")[:40] or f"the {node.tag} on line {node.line}").replace("&", "&&")
