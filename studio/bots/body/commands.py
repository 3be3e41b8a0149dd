"""The Body menu's commands, in a form that can be sent to another process."""

from collections.abc import Callable
from functools import partial

from engine.errors import InputError
from engine.robot.node import Node
from studio.bots.body.assembly import Assembly
from studio.bots.body.ballast import fill_ballast
from studio.bots.body.deletion import delete
from studio.bots.body.duplication import duplicate, mirror
from studio.bots.body.outcome import Outcome
from studio.bots.body.ready_parts import add_part


def add(kind: str, assembly: Assembly, _selected: Node | None) -> Outcome:
    return add_part(assembly, kind)


def fill(assembly: Assembly, _selected: Node | None) -> Outcome:
    return fill_ballast(assembly)


def _on_selection(change: Callable[[Assembly, Node], Outcome], assembly: Assembly, selected: Node | None) -> Outcome:
    if not selected:
        raise InputError("Select a part first: click it in the picture, in the Parts tree or in robot.xml.")
    return change(assembly, selected)


duplicate_selected = partial(_on_selection, duplicate)
mirror_selected = partial(_on_selection, mirror)
delete_selected = partial(_on_selection, delete)
