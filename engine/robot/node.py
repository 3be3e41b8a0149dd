"""An XML element that remembers where and how its author wrote it."""

from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass, field


@dataclass(eq=False, slots=True)
class Node:
    """An XML element. `line` is where its start tag opens. The last three fields keep the author's text, for export."""

    tag: str
    attrib: dict[str, str] = field(default_factory=dict)
    line: int = 1
    children: list["Node"] = field(default_factory=list, repr=False)
    lead: str = ""  # Comments and white space before the start tag.
    start_tag: str = ""
    trail: str = ""  # Comments and white space before the end tag.

    def __str__(self) -> str:
        """How messages refer to the element."""
        name = self.attrib.get("name")
        return f"{self.tag} {quoted(name)}" if name else f"<{self.tag}>"

    def get(self, attribute: str, fallback: str = "") -> str:
        return self.attrib.get(attribute, fallback)

    def all(self, *tags: str) -> list["Node"]:
        """The children with one of these tags."""
        return [child for child in self.children if child.tag in tags]

    def inside(self, *sections: str) -> list["Node"]:
        """The children of the children with one of these tags."""
        return [child for section in self.all(*sections) for child in section.children]

    def walk(self, only: Collection[str] | None = None) -> Iterator["Node"]:
        """This element and its descendants in document order, passing through `only` these tags if given."""
        stack = [self]
        while stack:
            node = stack.pop()
            yield node
            stack += [child for child in reversed(node.children) if only is None or child.tag in only]

    def take(self, unwanted: Callable[["Node"], bool]) -> list["Node"]:
        """Remove and return the children that match."""
        taken = [child for child in self.children if unwanted(child)]
        if taken:
            gone = set(taken)
            self.children = [child for child in self.children if child not in gone]
        return taken


def numbers(text: str) -> list[float] | None:
    """An attribute's numbers, or None if it holds anything else."""
    try:
        return [float(word) for word in text.split()]
    except ValueError:
        return None


def is_zero(text: str) -> bool:
    values = numbers(text)
    return values is not None and not any(values)


def quoted(text: str) -> str:
    """The author's text as a message shows it: short, and on one line."""
    return repr(text if len(text) <= 60 else text[:59] + "…")


def unused_name(stem: str, taken: set[str]) -> str:
    """A name that is not yet in `taken`, to which it is added."""
    number = 1
    while f"{stem}_{number}" in taken:
        number += len(taken)
    taken.add(f"{stem}_{number}")
    return f"{stem}_{number}"
