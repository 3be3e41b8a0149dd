"""The numbers written in a bot's two files, with their places in the text."""

import ast
import math
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from engine.bot import CONTROLLER_FILE, ROBOT_FILE
from engine.robot.node import Node, numbers
from studio.bots.body.python_text import PythonText
from studio.bots.body.source import Source

_ATTRIBUTE = re.compile(r"""([^\s=<>"']+)\s*=\s*(?:"([^"]*)"|'([^']*)')""")
_WHOLE_ATTRIBUTES = ("condim", "contype", "conaffinity", "group", "priority", "maxhullvert")
_NAMING_ATTRIBUTES = ("name", "description", "class", "childclass", "joint", "site", "tendon", "mesh", "material")
_MAX_COMPONENTS = 16  # A longer list is a mesh's.


@dataclass(frozen=True)
class Number:
    """A number in a file, at the characters `start:end`. `line` counts from 1.

    `name` is what a mark calls it, such as SPEED, GAINS[1] or size[2]. It is empty for a number inside an expression.
    """

    file: str
    start: int
    end: int
    line: int
    name: str
    value: float
    whole: bool


def controller_numbers(source: str) -> list[Number]:
    """The controller's numbers in order, each with its sign, and without indexes. Raises SyntaxError."""
    try:
        module = ast.parse(source)
    except (ValueError, RecursionError, MemoryError) as error:
        raise SyntaxError(str(error)) from error
    text = PythonText(source)
    names = {value: name for node in ast.walk(module) for name, value in _named_values(node)}
    found, pending = [], list[ast.AST]([module])
    while pending:
        node = pending.pop()
        if isinstance(node, ast.expr) and (value := _value(node)) is not None:
            (start, end), name = text.span(node), names.get(node, "")
            found.append(Number(CONTROLLER_FILE, start, end, node.lineno, name, value, isinstance(value, int)))
        elif isinstance(node, ast.Subscript):
            pending.append(node.value)
        elif not isinstance(node, ast.JoinedStr):
            pending += ast.iter_child_nodes(node)
    return sorted(found, key=lambda number: number.start)


def element_numbers(source: Source, node: Node) -> dict[str, list[Number]]:
    """The numbers in an element's start tag, by attribute."""
    span, text = source.spans[node], source.text
    found = {}
    for attribute in _ATTRIBUTE.finditer(text, span.start, span.opened):
        name, group = attribute[1], 2 if attribute[2] is not None else 3
        if name in _NAMING_ATTRIBUTES or len(attribute[group].split(maxsplit=_MAX_COMPONENTS)) > _MAX_COMPONENTS:
            continue
        values = numbers(attribute[group])
        if not values or not all(map(math.isfinite, values)):
            continue
        words = re.compile(r"\S+").finditer(text, *attribute.span(group))
        found[name] = [
            Number(
                ROBOT_FILE,
                *word.span(),
                line=node.line + text.count("\n", span.start, word.start()),
                name=f"{name}[{index}]" if len(values) > 1 else name,
                value=value,
                whole=name in _WHOLE_ATTRIBUTES,
            )
            for index, (word, value) in enumerate(zip(words, values, strict=True))
        ]
    return found


def written(number: Number, value: float) -> str:
    """A value as it is written in the number's place. Python's floats keep their point."""
    if number.whole:
        return str(round(value))
    text = repr(float(f"{value:z.12g}"))
    return text.removesuffix(".0") if number.file == ROBOT_FILE else text


def with_values(text: str, values: Mapping[Number, float]) -> str:
    """One file's text with these numbers replaced. One that keeps its value also keeps its spelling."""
    for number in sorted(values, key=lambda number: -number.start):
        if values[number] != number.value:
            text = text[: number.start] + written(number, values[number]) + text[number.end :]
    return text


def _value(node: ast.expr) -> float | None:
    match node:
        case ast.Constant(value=bool()):
            return None
        case ast.Constant(value=int(value) | float(value)) if abs(value) < 1e300:
            return value
        case ast.UnaryOp(op=ast.USub(), operand=ast.Constant() as operand) if (size := _value(operand)) is not None:
            return -size
    return None


def _named_values(node: ast.AST) -> Iterator[tuple[str, ast.AST]]:
    """The expressions to which a statement, call, signature or dict gives a name."""
    match node:
        case ast.Assign(targets=[*_, target], value=value) | ast.AnnAssign(target=target, value=ast.expr() as value):
            yield from _assigned(target, value)
        case ast.keyword(arg=str(name), value=value):
            yield from _with_items(name, value)
        case ast.arguments(args=arguments, defaults=defaults):
            for argument, default in zip(reversed(arguments), reversed(defaults), strict=False):
                yield from _with_items(argument.arg, default)
        case ast.Dict(keys=keys, values=values):
            for key, item in zip(keys, values, strict=True):
                if isinstance(key, ast.Constant) and isinstance(key.value, str) and key.value.isidentifier():
                    yield from _with_items(key.value, item)


def _assigned(target: ast.expr, value: ast.expr) -> Iterator[tuple[str, ast.AST]]:
    match target, value:
        case (ast.Name(id=name) | ast.Attribute(attr=name), _):
            yield from _with_items(name, value)
        case (ast.Tuple(elts=targets), ast.Tuple(elts=values)) if len(targets) == len(values):
            for pair in zip(targets, values, strict=True):
                yield from _assigned(*pair)


def _with_items(name: str, value: ast.expr) -> Iterator[tuple[str, ast.AST]]:
    yield name, value
    if isinstance(value, ast.Tuple | ast.List):
        yield from ((f"{name}[{index}]", item) for index, item in enumerate(value.elts))
