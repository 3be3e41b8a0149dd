"""The parsed robot.xml that quick fixes read, and the changes that they return."""

from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from engine.robot.node import Node
from studio.bots.assist.partial_xml import tags
from studio.bots.body.source import Edit, Source


class Change(NamedTuple):
    """A quick fix of one element: its title in the menu, and the function that makes it."""

    title: str
    make: Callable[["FixEdit"], object]


class FixContext(Source):
    """The text as written, with what its parts inherit. `parts` leaves out the defaults and other settings.

    `path` is where the text is saved, if it is.
    """

    def __init__(self, text: str, path: Path | None = None) -> None:
        super().__init__(text)
        self.path = path
        sections = self.root.all("asset", "worldbody", "tendon", "actuator")
        found = (node for section in sections for node in section.walk())
        self.parts = dict.fromkeys(node for node in found if self.parents[node].tag not in ("fixed", "spatial"))

    def giver(self, node: Node, attribute: str) -> Node:
        return self.defaults.giver(node, attribute) if node in self.parts else node

    def value(self, node: Node, attribute: str, fallback: str = "") -> str:
        return self.giver(node, attribute).get(attribute, fallback)


class FixEdit(Edit):
    """An Edit with the operations that only quick fixes need."""

    def insert_first(self, parent: Node, xml: str) -> None:
        """Inserts XML as the first child of an element that has some."""
        place = self.source.spans[parent].opened
        self._splices.append((place, place, self._lines(xml, self.source.margin(parent.children[0]))))

    def rewrite(self, node: Node, attribute: str, new: Callable[[str], str]) -> None:
        """Changes a value as it is written, with the line breaks that XML reads as spaces."""
        span = self.source.spans[node]
        old = next(tags(self.source.text[span.start : span.opened])).attributes()[attribute]
        self._splices.append((span.start + old.value_start, span.start + old.value_end, new(old.value)))


def attribute_change(title: str, node: Node, values: dict[str, str | None]) -> Change:
    """A change that sets attributes of one element. None removes an attribute."""

    def make(edit: Edit) -> None:
        for name, value in values.items():
            edit.set(node, name, value)

    return Change(title, make)
