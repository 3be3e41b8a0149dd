"""The competition's static rules for controllers. They decide what may be entered; they are no security boundary."""

import ast
from collections.abc import Iterator

from engine.sandbox import permitted
from engine.sandbox.references import Problem, References, line_of

_BANNED_NAMES = permitted.REMOVED_BUILTINS | {"__import__", "__builtins__"}
_FILE_METHODS = ("tofile", "dump")
_ALLOWED_IMPORTS = f"Controllers may import {', '.join(permitted.IMPORTABLE)}."

Faults = Iterator[tuple[str, str]]  # each a rule and a message


def rejections(references: References) -> Iterator[Problem]:
    if "policy_step" not in references.bound:
        yield Problem("syntax", 1, "There is no policy_step. Define a function policy_step(obs) that returns commands.")
    for node in references.nodes:
        for rule, message in _faults(node, references):
            yield Problem(rule, line_of(node), message)


def _faults(node: ast.AST, references: References) -> Faults:
    match node:
        case ast.Name(id=name) if name in _BANNED_NAMES:
            yield _builtin(name)
        case ast.Attribute():
            yield from _attribute_faults(node, references)
        case ast.Subscript(slice=ast.Constant(value=str(key))) if "__" in key:
            yield "dunder", "A key written in square brackets cannot contain '__'. Use another key."
        case ast.Call(func=ast.Name(id="hasattr"), args=[owner, ast.Constant(value=str(name)), *_]):
            yield from _hasattr_faults(name, references.starts_at_library(owner))
        case ast.keyword(arg="allow_pickle", value=value):
            if not (isinstance(value, ast.Constant) and value.value is False):
                yield "pickle", "allow_pickle can only be False. Remove it."
        case ast.Import() | ast.ImportFrom():
            for alias in node.names:
                yield from _import_faults(node, alias, references)


def _builtin(name: str) -> tuple[str, str]:
    return "builtin", f"'{name}' is a removed builtin, and no variable or attribute may have its name. Use another."


def _attribute_faults(node: ast.Attribute, references: References) -> Faults:
    name = node.attr
    if name in _BANNED_NAMES:
        yield _builtin(name)
    for word in (node.value.id if isinstance(node.value, ast.Name) else "", name):
        if word in permitted.MODULE_WORDS:
            yield "module-name", f"'{word}' is a banned module's name, so it cannot stand next to a dot. Rename it."
    if name.startswith("__") and name.endswith("__"):
        yield "dunder", f"Attributes such as '.{name}' are not allowed, even on super(). Use an ordinary method."
    if name in _FILE_METHODS:
        yield "file", f"'.{name}' is not allowed on any object, as it could write a file. Remove or rename it."
    if references.starts_at_library(node) and _is_off_limits(name):
        yield "library", f"'.{name}' is not allowed on a library or on what it returns. Use its other public names."


def _is_off_limits(name: str) -> bool:
    return permitted.is_hidden(name) or name in permitted.EXCLUDED_SUBMODULES or name == "register"


def _hasattr_faults(name: str, on_library: bool) -> Faults:
    if "__" in name:
        yield "dunder", "hasattr cannot ask for a name that contains '__'. Use isinstance instead."
    if name in _FILE_METHODS:
        yield "file", f"hasattr cannot ask for '{name}'. Remove the test."
    if on_library and name in permitted.DENIED_NAMES:
        yield "library", f"hasattr cannot ask a library for '{name}'. Remove the test."


def _import_faults(node: ast.Import | ast.ImportFrom, alias: ast.alias, references: References) -> Faults:
    is_from = isinstance(node, ast.ImportFrom)
    path = f"{'.' * node.level}{node.module or ''}.{alias.name}" if isinstance(node, ast.ImportFrom) else alias.name
    if path.startswith("."):
        yield "import", f"Relative imports are not allowed. {_ALLOWED_IMPORTS}"
    elif not permitted.is_importable(path) or permitted.MODULE_WORDS.intersection(path.split(".")):
        yield "import", f"'{path}' cannot be imported. {_ALLOWED_IMPORTS}"
    elif alias.name == "*":
        yield "import", "'import *' is not allowed. Name what you import."
    elif is_from and permitted.is_hidden(alias.name):
        yield "library", f"'{path}' is hidden from controllers. Use the library's other public names."
    if alias.asname in permitted.MODULE_WORDS and alias.asname in references.used:
        yield "import", f"The alias '{alias.asname}' is a banned module's name. Choose another."
