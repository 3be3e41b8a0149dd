"""Writes a tree of nodes back to text: plainly for MuJoCo, or in the author's own layout."""

import re
from collections.abc import Iterator
from html import unescape

from engine.robot.node import Node

_ESCAPES = str.maketrans(
    {"&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;", "\n": "&#10;", "\r": "&#13;", "\t": "&#9;"}
)
_ATTRIBUTE = re.compile(r"""(\s++)([^\s=]++)\s*=\s*("[^"]*"|'[^']*')""")
_SPACES = str.maketrans("\n\t", "  ")


def plain_text(root: Node) -> str:
    """The tree with the nth element of `root.walk()` on line n, so that MuJoCo's line numbers name elements."""
    pieces = []
    for node, opening in _tags(root):
        if opening:
            attributes = "".join(_attribute(name, value) for name, value in node.attrib.items())
            pieces.append(f"\n<{node.tag}{attributes}{'' if node.children else '/'}>")
        elif node.children:
            pieces.append(f"</{node.tag}>")
    return "".join(pieces).lstrip() + "\n"


def authored_text(root: Node) -> str:
    """The tree in its author's layout. Whatever is unchanged comes out as it was read, comments included."""
    pieces = []
    for node, opening in _tags(root):
        empty = not node.children and not node.trail and (node.start_tag or "/>").endswith("/>")
        if opening:
            pieces.append(f"{node.lead}{_start_tag(node)}{'/' if empty else ''}>")
        elif not empty:
            pieces.append(f"{node.trail}</{node.tag}>")
    return "".join(pieces)


def _tags(root: Node) -> Iterator[tuple[Node, bool]]:
    """Each element twice, as it opens and as it closes."""
    stack = [(root, True)]
    while stack:
        node, opening = stack.pop()
        yield node, opening
        if opening:
            stack += [(node, False), *((child, True) for child in reversed(node.children))]


def _start_tag(node: Node) -> str:
    """The start tag up to its closing bracket, with only the changed attributes written anew."""
    pieces, pending = [f"<{node.tag}"], dict(node.attrib)
    written = node.start_tag.removesuffix(">").removesuffix("/")
    for match in _ATTRIBUTE.finditer(written.rstrip()):
        space, name, literal = match.groups()
        if name in pending:
            value = pending.pop(name)
            unchanged = value == unescape(literal[1:-1].translate(_SPACES))
            pieces.append(match[0] if unchanged else space + _attribute(name, value).lstrip())
    pieces += [_attribute(name, value) for name, value in pending.items()]
    return "".join(pieces) + written[len(written.rstrip()) :]


def _attribute(name: str, value: str) -> str:
    return f' {name}="{value.translate(_ESCAPES)}"'
