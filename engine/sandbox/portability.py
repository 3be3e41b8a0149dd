"""Warnings about controller code that works here and may fail in the competition."""

import ast
from collections.abc import Iterator

from engine.sandbox.references import Problem, References, line_of

_ADDED_SINCE_3_10 = {
    "math": "cbrt exp2 fma sumprod",
    "random": "binomialvariate",
    "collections.abc": "Buffer",
    "typing": "LiteralString Never NoDefault NotRequired ReadOnly Required Self TypeAliasType TypeIs TypeVarTuple "
    "Unpack assert_never assert_type clear_overloads dataclass_transform get_overloads get_protocol_members "
    "is_protocol override reveal_type",
}
_NEWER_NAMES = {f"{module}.{name}" for module, names in _ADDED_SINCE_3_10.items() for name in names.split()}
_NEWER_BUILTINS = {"BaseExceptionGroup", "ExceptionGroup", "PythonFinalizationError"}
_IMPORTING_METHODS = {"std", "var", "prod"}


def portability_warnings(references: References) -> Iterator[Problem]:
    for node in references.nodes:
        match node:
            case ast.Attribute() if references.path(node) in _NEWER_NAMES:
                yield _newer(references.path(node), node)
            case ast.ImportFrom():
                paths = (f"{node.module}.{alias.name}" for alias in node.names)
                yield from (_newer(path, node) for path in paths if path in _NEWER_NAMES)
            case ast.Name(id=name) if name in _NEWER_BUILTINS and name not in references.bound:
                yield _newer(name, node)
            case ast.Call(func=ast.Attribute(value=owner, attr=name)) if name in _IMPORTING_METHODS:
                if references.path(owner) not in ("numpy", "math"):
                    message = f"An array's .{name}() probably trips the competition's import guard. Use np.{name}(a)."
                    yield Problem("array-method", line_of(node.func), message)


def _newer(name: str, node: ast.AST) -> Problem:
    message = f"{name} is newer than Python 3.10, which the competition runs, so it would fail there. Do without it."
    return Problem("newer-python", line_of(node), message)
