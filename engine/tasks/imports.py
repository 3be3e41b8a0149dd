"""The import check. It explains the rule early; the sandbox is what enforces it."""

import ast
import sys
import warnings
from collections.abc import Iterator
from typing import NamedTuple

from engine.sandbox.child import POLICY_FILE
from engine.sandbox.syntax import parsable_text
from engine.tasks.results import Fault

_ALLOWED = sys.stdlib_module_names | {"numpy"}
_OPAQUE = ("__import__", "importlib", "exec", "eval")
_MAX_FLAGS, _MAX_PATH_CHARACTERS = 20, 200

warnings.filterwarnings("ignore", module="policy$")  # The sandbox shows them to the author.


class Checked(NamedTuple):
    text: str  # as it is run
    fault: Fault | None = None
    flags: tuple[str, ...] = ()


def check_imports(source: str) -> Checked:
    try:
        text = parsable_text(source.removeprefix("\ufeff"), "policy")
        nodes = list(ast.walk(ast.parse(text, POLICY_FILE)))
    except SyntaxError as error:
        return Checked("", Fault(type(error).__name__, error.msg, error.lineno or 1))
    except (RecursionError, MemoryError):
        return Checked("", Fault("SyntaxError", "The code is nested too deeply for Python", 1))
    imports = sorted(found for node in nodes for found in _imports(node))
    uses = {(line, "importlib") for line, path in imports if path.partition(".")[0] == "importlib"}
    uses |= {found for node in nodes for found in _opaque_uses(node)}
    flags = tuple(f"line {line} uses {name}, which can hide an import" for line, name in sorted(uses)[:_MAX_FLAGS])
    for line, path in imports:
        if path.partition(".")[0] not in _ALLOWED:
            message = f"A policy may import only NumPy and the standard library, not {path[:_MAX_PATH_CHARACTERS]}"
            return Checked(text, Fault("ImportError", message, line), flags)
    return Checked(text, None, flags)


def _imports(node: ast.AST) -> Iterator[tuple[int, str]]:
    """The line and full dotted path of each name that a statement imports."""
    if isinstance(node, ast.Import):
        yield from ((alias.lineno, alias.name) for alias in node.names)
    elif isinstance(node, ast.ImportFrom):
        package = "." * node.level + (f"{node.module}." if node.module else "")
        yield from ((node.lineno, package + alias.name) for alias in node.names)


def _opaque_uses(node: ast.AST) -> Iterator[tuple[int, str]]:
    match node:
        case ast.Name(id=name) | ast.Attribute(value=ast.Name(id="builtins" | "__builtins__"), attr=name):
            if name in _OPAQUE:
                yield node.lineno, name
        case ast.ImportFrom(module="builtins"):
            yield from ((node.lineno, alias.name) for alias in node.names if alias.name in _OPAQUE)
