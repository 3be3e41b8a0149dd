"""The elements of robot.xml with their places in the text, and edits that leave the rest of the text alone."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import count

from engine.robot.defaults import Defaults
from engine.robot.finding_list import FindingList
from engine.robot.node import Node
from engine.robot.reader import read_document
from engine.robot.writer import authored_text
from engine.util.text import UNSAFE

_MARKUP = re.compile(
    r"""<!--.*?-->|<!\[CDATA\[.*?\]\]>|<\?.*?>|<(/?)([^\s/>]++)(?>(?:[^>"']++|"[^"]*+"|'[^']*+')*)>""", re.DOTALL
)
_MARGIN = re.compile(r"[ \t]*")
_REST_OF_LINE = re.compile(r"[ \t]*(?:<!--(?:(?!-->)[^\n])*-->[ \t]*)?(?=\r?\n)")
_BLANK_REST = re.compile(r"[ \t]*\r?\n")
_COMMENTS_ABOVE = re.compile(r"\n((?:[ \t]*<!--(?:(?!-->).)*-->[ \t]*\r?\n)+)[ \t]*\Z", re.DOTALL)

_Splice = tuple[int, int, str]


@dataclass(frozen=True)
class Span:
    """An element's character offsets. The start tag is `start:opened` and the end tag, if any, `closing:end`."""

    start: int
    opened: int
    closing: int
    end: int


class Source:
    """A parsed robot.xml, with `elements` in the text's order. Raises Refusal, an ArenaError, unless well-formed."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.root = read_document(text, FindingList()).root
        self.elements = list(self.root.walk())
        self.parents = {child: node for node in self.elements for child in node.children}
        found = _spans(text)
        if not self.root.start_tag:  # The author left <mujoco> out, so it has no tags.
            start, end = found[0].start, max(span.end for span in found)
            found.insert(0, Span(start, start, end, end))
        self.spans = dict(zip(self.elements, found, strict=True))
        self._starts = [span.start for span in found]

    @cached_property
    def names(self) -> frozenset[str]:
        return frozenset(node.get("name").strip() for node in self.elements)

    @cached_property
    def defaults(self) -> Defaults:
        """What the elements inherit."""
        # Defaults deletes a class that is not defined, and the next edit of that element would then drop it too.
        written = {node: dict(node.attrib) for node in self.elements if {"class", "childclass"} & node.attrib.keys()}
        defaults = Defaults(self.root, FindingList())
        for node, attrib in written.items():
            node.attrib = attrib
        return defaults

    def at(self, offset: int) -> Node | None:
        """The innermost element that holds this place or ends at it."""
        index = bisect_right(self._starts, offset) - 1
        node = self.elements[index] if index >= 0 else None
        while node and offset > self.spans[node].end:
            node = self.parents.get(node)
        return node

    def margin(self, node: Node) -> str:
        """The indentation of the line on which the element starts."""
        blanks = _MARGIN.match(self.text, self.text.rfind("\n", 0, self.spans[node].start) + 1)
        return blanks[0] if blanks else ""

    def unused_name(self, stem: str) -> str:
        """`stem`, with a number if any element has that name."""
        return unique_name(stem, set(self.names))


class Edit:
    """Changes to one Source, which stays as it is. New XML is given without a margin, two spaces to a level."""

    def __init__(self, source: Source) -> None:
        self.source = source
        self._attributes: dict[Node, dict[str, str]] = {}
        self._appended: dict[Node, list[str]] = {}
        self._sections: dict[str, list[str]] = {}
        self._splices: list[_Splice] = []
        self._names: set[str] = set()  # filled when first needed
        self._newline = "\r\n" if "\r\n" in source.text else "\n"
        margins = (source.margin(child).removeprefix(source.margin(source.root)) for child in source.root.children)
        self._indent = next(filter(None, margins), "  ")

    def set(self, node: Node, attribute: str, value: str | None) -> None:
        """Sets an attribute, or with None removes it. A new one goes last, but before the description."""
        attributes = self._attributes.setdefault(node, dict(node.attrib))
        if value is None:
            attributes.pop(attribute, None)
        else:
            attributes[attribute] = value

    def changes(self, node: Node) -> dict[str, str]:
        """The attributes that have been given a new value."""
        return {name: value for name, value in self._attributes.get(node, {}).items() if value != node.attrib.get(name)}

    def unused_name(self, stem: str) -> str:
        """`stem`, with a number if any element has that name or this edit has given it out before."""
        self._names = self._names or set(self.source.names)
        return unique_name(stem, self._names)

    def remove(self, node: Node) -> None:
        """Removes an element, with its line if nothing else stands on it."""
        self._remove(self.source.spans[node].start, self.source.spans[node].end)

    def cut(self, node: Node, xml: str) -> str:
        """Removes an element with the comments that are about it alone, and returns `xml` with those around it."""
        text, span, margin = self.source.text, self.source.spans[node], self.source.margin(node)
        siblings = self.source.parents[node].children
        following = siblings[siblings.index(node) + 1 :][:1]
        # A comment above a run of elements is their heading, and stays.
        heads_a_run = any(sibling.lead.count("\n") < 2 for sibling in following)
        above = None if heads_a_run else _COMMENTS_ABOVE.search(text, span.start - len(node.lead), span.start)
        rest = _REST_OF_LINE.match(text, span.end)
        beside = rest[0].rstrip() if rest else ""
        self._remove(above.start(1) if above else span.start, span.end + len(beside))
        comments = [line.removeprefix(margin) for line in above[1].splitlines()] if above else []
        return "\n".join([*comments, xml + beside])

    def insert_after(self, node: Node, xml: str) -> None:
        """Inserts XML as the next sibling, on a line of its own."""
        self._splices.append(self._after(node, xml))

    def append(self, parent: Node, xml: str) -> None:
        """Inserts XML as the last child."""
        if parent.children:
            self.insert_after(parent.children[-1], xml)
        else:
            self._appended.setdefault(parent, []).append(xml)

    def add_child(self, body: Node, tag: str, xml: str) -> None:
        """Inserts XML into a body in the usual order: joints, geoms, sites and then bodies, each after the others."""
        order = ("joint", "geom", "site", "body")
        earlier = body.all("freejoint", *order[: order.index(tag) + 1])
        if earlier:
            self.insert_after(earlier[-1], xml)
        elif not body.children:
            self.append(body, xml)
        else:
            opened = self.source.spans[body].opened
            rest = _REST_OF_LINE.match(self.source.text, opened)
            place = rest.end() if rest else opened
            self._splices.append((place, place, self._lines(xml, self.source.margin(body.children[0]))))

    def add_to_section(self, tag: str, xml: str) -> None:
        """Appends XML to a top-level section such as "asset" or "actuator", which is made if need be."""
        if sections := self.source.root.all(tag):
            self.append(sections[-1], xml)
        else:
            self._sections.setdefault(tag, []).append(xml)

    def replace(self, node: Node, xml: str) -> None:
        """Puts XML in an element's place."""
        span = self.source.spans[node]
        self._splices.append((span.start, span.end, self._lines(xml, self.source.margin(node)).lstrip()))

    def text(self) -> str:
        return self._spliced(0, len(self.source.text))

    def text_of(self, node: Node) -> str:
        """One element as edited, in the form that the inserting methods take."""
        span, margin = self.source.spans[node], self.source.margin(node)
        lines = self._spliced(span.start, span.end).split(self._newline)
        return "\n".join(_reindented(line.removeprefix(margin), self._indent, "  ") for line in lines)

    def _remove(self, start: int, end: int) -> None:
        text = self.source.text
        line = text.rfind("\n", 0, start) + 1
        rest = None if text[line:start].strip() else _BLANK_REST.match(text, end)
        if rest and line:  # It takes the line break before it, so that what is inserted after it survives.
            self._splices.append((line - len(self._break_before(line)), end + len(rest[0].rstrip("\r\n")), ""))
        else:
            self._splices.append((start, rest.end() if rest else end, ""))

    def _break_before(self, line: int) -> str:
        return "\r\n" if self.source.text.endswith("\r\n", 0, line) else "\n"

    def _spliced(self, start: int, end: int) -> str:
        pieces, text = [], self.source.text
        splices = [*self._splices, *self._new_sections(), *self._new_tags(start, end)]
        for first, last, new in sorted(splices, key=lambda splice: splice[:2]):
            if start <= first and last <= end:  # What lies inside a removed element is passed over.
                pieces += [text[start:first], new]
                start = last
        return "".join([*pieces, text[start:end]])

    def _new_tags(self, start: int, end: int) -> list[_Splice]:
        splices = []
        for node in self._attributes.keys() | self._appended.keys():
            if not start <= self.source.spans[node].start < end:
                continue
            span, margin = self.source.spans[node], self.source.margin(node)
            tag = _start_tag(node, self._attributes.get(node, node.attrib)).replace("\n", self._newline)
            if node in self._appended:
                inner = self._lines("\n".join(self._appended[node]), margin + self._indent)
                if tag.endswith("/>"):
                    tag, inner = tag[:-2].rstrip() + ">", f"{inner}{self._newline}{margin}</{node.tag}>"
                elif "\n" not in node.trail:
                    inner += self._newline + margin
                tag += inner
            splices.append((span.start, span.opened, tag))
        return splices

    def _new_sections(self) -> Iterator[_Splice]:
        for tag, children in self._sections.items():
            inner = "\n".join(children).replace("\n", "\n  ")
            yield self._after(self.source.root.children[-1], f"<{tag}>\n  {inner}\n</{tag}>")

    def _after(self, node: Node, xml: str) -> _Splice:
        end = self.source.spans[node].end
        rest = _REST_OF_LINE.match(self.source.text, end)
        place = rest.end() if rest else end
        return place, place, self._lines(xml, self.source.margin(node))

    def _lines(self, xml: str, margin: str) -> str:
        lines = (_reindented(line, "  ", self._indent) for line in xml.split("\n"))
        return "".join(self._newline + (margin + line if line else "") for line in lines)


def element(tag: str, /, *children: str, **attributes: str) -> str:
    """An element, with its values escaped and each child on a line of its own."""
    empty = authored_text(Node(tag, attributes))
    if not children:
        return empty
    return "\n  ".join([empty.removesuffix("/>") + ">", *children]) + f"\n</{tag}>"


def comment_text(text: str) -> str:
    """The text as an XML comment can hold it: without control characters or two hyphens in a row."""
    return re.sub("-(?=-)", "- ", UNSAFE.sub("?", text))


def unique_name(stem: str, taken: set[str]) -> str:
    """`stem`, or the first of stem_2, stem_3… that is not yet in `taken`, to which it is added."""
    if stem in taken:
        base = re.sub(r"_\d+$", "", stem)
        stem = next(name for number in count(2) if (name := f"{base}_{number}") not in taken)
    taken.add(stem)
    return stem


def _spans(text: str) -> list[Span]:
    spans: list[Span] = []
    opened: list[int] = []
    for tag in _MARKUP.finditer(text):
        if not tag[2] or (tag[2] == "mjcf" and not opened):
            continue
        start, end = tag.span()
        if tag[1]:
            index = opened.pop()
            spans[index] = Span(spans[index].start, spans[index].opened, start, end)
        else:
            if text[end - 2] != "/":
                opened.append(len(spans))
            spans.append(Span(start, end, end, end))
    return spans


def _start_tag(node: Node, attributes: dict[str, str]) -> str:
    def rewritten(tag: str, values: dict[str, str]) -> str:
        bare = replace(node, attrib=values, children=[], lead="", trail="", start_tag=tag)
        return authored_text(bare).removesuffix(f"</{node.tag}>")

    described_last = list(node.attrib)[-1:] == ["description"] and "description" in attributes
    if not (described_last and attributes.keys() - node.attrib.keys()):
        return rewritten(node.start_tag, attributes)
    others = {name: value for name, value in attributes.items() if name != "description"}
    description = rewritten(node.start_tag, {"description": attributes["description"]})
    return rewritten(node.start_tag, others).rstrip("/> \t\n") + description.removeprefix(f"<{node.tag}")


def _reindented(line: str, old: str, new: str) -> str:
    """Changes a line's unit of indentation, if it opens with a tag. Other lines are aligned by their author."""
    depth, is_tag = 0, line.lstrip().startswith("<")
    while is_tag and line.startswith(old, depth * len(old)):
        depth += 1
    return new * depth + line[depth * len(old) :]
