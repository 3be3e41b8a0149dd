"""Changing names in the text of controller.py: a renamed part's, or a misspelt one."""

import ast
import keyword
from collections.abc import Iterable
from typing import NamedTuple

from engine.observation.usage.part_references import part_references
from engine.observation.usage.slips import traceable_tree
from studio.bots.body.python_text import PythonText
from studio.util.formatting import listed

Spelled = ast.Constant | ast.keyword | ast.Name


class Renamed(NamedTuple):
    """The controller's new text, and a sentence for the user. That is empty if the controller never names the part."""

    controller: str
    message: str


def with_part_renamed(controller: str, kind: str, old: str, new: str, *, is_shared: bool) -> Renamed:
    """Renames a part in the controller. `is_shared` says that a part of another kind has the old name too."""
    if (tree := traceable_tree(controller)) is None:
        unread = f"controller.py could not be read, so rename '{old}' in it yourself."
        return Renamed(controller, unread if old in controller else "")
    written, doubtful = part_references(tree, kind, old, new, is_shared=is_shared)
    renamed = respelled(controller, written, new)
    if traceable_tree(renamed) is None:  # An f-string cannot hold every name.
        renamed, written, doubtful = controller, [], sorted({*doubtful, *(node.lineno for node in written)})
    sentences = [f"Renamed '{old}' to '{new}' in controller.py too."] if written else []
    if doubtful:
        lines = listed([str(line) for line in doubtful])
        sentences.append(f"Check line{'s' if len(doubtful) > 1 else ''} {lines} of controller.py for the old name.")
    return Renamed(renamed, " ".join(sentences))


def respelled(controller: str, nodes: Iterable[Spelled], new: str) -> str:
    """The controller with another word in these strings, keywords and variables. All else stays as it is written."""
    source, splices = PythonText(controller), []
    for node in set(nodes):
        start, end = source.span(node)
        if isinstance(node, ast.Constant):
            splices.append((start, end, _literal(new, controller[end - 1])))
        elif isinstance(node, ast.Name):
            splices.append((start, end, new))
        elif new.isidentifier() and not keyword.iskeyword(new):
            splices.append((start, start + len(node.arg or ""), new))
        else:
            splices += [(start, controller.index("=", start) + 1, f"**{{{new!r}: "), (end, end, "}")]
    return source.spliced(splices)


def _literal(text: str, quote: str) -> str:
    return quote + text.replace("\\", "\\\\").replace(quote, f"\\{quote}") + quote
