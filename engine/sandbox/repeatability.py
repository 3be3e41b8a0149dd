"""What in a controller's source can make the same game go another way: addresses, unset memory and the clock."""

import ast
from collections.abc import Iterator

from engine.sandbox.references import Problem, References, line_of

_RISKY_BUILTINS = {"set", "frozenset", "id", "hash", "repr", "ascii", "object"}
_RISKY_NUMPY = {"empty", "empty_like", "datetime64"}
_SET_OPERATORS = (ast.BitOr, ast.BitAnd, ast.BitXor, ast.Sub)
_SET_ORDER = (
    "This set holds objects that Python orders by their memory addresses, so the same game may go another way each "
    "time. Use a list or a dict."
)
_ADDRESS = "{} gives a memory address, so the same game may go another way each time. Number your objects yourself."
_CLOCK = "This reads the clock, so the same game may go another way each time. Use obs['elapsed_time']."


def repeatability_warnings(references: References) -> Iterator[Problem]:
    """The places that very likely keep a game from repeating."""
    objects, searched = _Objects(references), _only_searched(references)
    for node in references.nodes:
        match node:
            case ast.Name(id="id") if "id" not in objects.own_names:
                yield Problem("unrepeatable", line_of(node), _ADDRESS.format("id()"))
            case ast.Call(func=ast.Name(id="hash"), args=[value]) if objects.within(value):
                yield Problem("unrepeatable", line_of(node), _ADDRESS.format("hash() of this object"))
            case ast.Call(args=[ast.Constant(value="now" | "today"), *_]):
                if references.path(node.func) == "numpy.datetime64":
                    yield Problem("unrepeatable", line_of(node), _CLOCK)
            case ast.Set(elts=items) if node not in searched:
                if any(objects.within(item) or _is_none(item) for item in items):
                    yield Problem("unrepeatable", line_of(node), _SET_ORDER)
            case (
                ast.SetComp(elt=value)
                | ast.Call(func=ast.Name(id="set" | "frozenset") | ast.Attribute(attr="add"), args=[value])
            ) if node not in searched and objects.within(value):
                yield Problem("unrepeatable", line_of(node), _SET_ORDER)


def has_risky_code(references: References) -> bool:
    """Whether the source has anything that could keep a game from repeating, however it is used. Most are harmless."""
    searched = _only_searched(references)
    risky = any(_is_risky(node, references) for node in references.nodes if node not in searched)
    return risky or _may_format_an_address(references)


def _may_format_an_address(references: References) -> bool:
    """Whether text that is more than a message is made of a value, other than a loop's plain numbers or words."""
    nodes = references.nodes
    messages = {part for node in nodes if _is_message(node) for part in ast.walk(node)}
    counters = {node.target for node in nodes if isinstance(node, ast.For | ast.comprehension) and _is_plain(node.iter)}
    names = [node for node in nodes if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store)]
    plain = {name.id for name in names if name in counters} - {name.id for name in names if name not in counters}
    plain -= {node.arg for node in nodes if isinstance(node, ast.arg)}
    formatted = (value for node in nodes if node not in messages for value in _formatted_by(node))
    return not all(isinstance(value, ast.Name) and value.id in plain for value in formatted)


def _is_plain(items: ast.expr) -> bool:
    match items:
        case ast.Tuple(elts=values) | ast.List(elts=values):
            return all(isinstance(value, ast.Constant) for value in values)
        case ast.Call(func=ast.Name(id="range")) | ast.Constant():
            return True
    return False


def _is_message(node: ast.AST) -> bool:
    match node:
        case ast.Raise() | ast.Call(func=ast.Name(id="print")):
            return True
    return False


def _formatted_by(node: ast.AST) -> list[ast.AST]:
    """The values that a node makes text of, or the node itself if they cannot be told."""
    match node:
        case ast.FormattedValue(value=value) | ast.Call(func=ast.Name(id="str" | "format"), args=[value, *_]):
            return [value]
        case ast.Attribute(attr="format" | "format_map" | "args"):  # An error's args may quote an object.
            return [node]
        case ast.BinOp(left=ast.Constant(value=str()), op=ast.Mod(), right=value):
            return [value]
        case ast.Assign(value=ast.Constant(value=str(text))) if "%s" in text or "%r" in text:
            return [node]
        case ast.Call(func=function) if not (isinstance(function, ast.Name) and function.id == "isinstance"):
            given = [*node.args, *(keyword.value for keyword in node.keywords)]
            return [node for each in given if isinstance(each, ast.Name) and each.id in ("str", "format")]
    return []


def _is_risky(node: ast.AST, references: References) -> bool:
    match node:
        case ast.Set(elts=items):
            return not all(isinstance(item, ast.Constant) and isinstance(item.value, str | int) for item in items)
        case ast.SetComp() | ast.keyword(arg="where"):
            return True
        case ast.Name(id=name) if name in _RISKY_BUILTINS:
            return True
        case ast.BinOp(op=operator) if isinstance(operator, _SET_OPERATORS):
            return _is_dict_view(node.left) or _is_dict_view(node.right)
        case ast.Call():
            return references.path(node.func) == "numpy.ndarray"
    return references.path(node).removeprefix("numpy.") in _RISKY_NUMPY


def _is_dict_view(node: ast.AST) -> bool:
    return isinstance(node, ast.Call) and isinstance(node.func, ast.Attribute) and node.func.attr in ("keys", "items")


def _is_none(node: ast.AST) -> bool:
    return isinstance(node, ast.Constant) and node.value is None


def _only_searched(references: References) -> set[ast.AST]:
    """The expressions to the right of `in`, whose order does not matter."""
    comparisons = (node for node in references.nodes if isinstance(node, ast.Compare))
    return {node.comparators[-1] for node in comparisons if isinstance(node.ops[-1], ast.In | ast.NotIn)}


class _Objects:
    """Finds values that hash by address: functions, classes, and instances of classes that define no hash."""

    def __init__(self, references: References) -> None:
        nodes = references.nodes
        self.own_names = references.bound | {node.arg for node in nodes if isinstance(node, ast.arg)}
        self._classes = {"object"}
        self._names = {node.name for node in nodes if isinstance(node, ast.FunctionDef | ast.ClassDef)}
        self._names -= {node.arg for node in nodes if isinstance(node, ast.arg)}
        self._names -= {node.id for node in nodes if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store)}
        for node in sorted((node for node in nodes if isinstance(node, ast.ClassDef | ast.Assign)), key=line_of):
            if isinstance(node, ast.ClassDef):
                if self._hashes_by_address(node):
                    self._classes.add(node.name)
            elif self.within(node.value):
                self._names.update(target.id for target in node.targets if isinstance(target, ast.Name))

    def within(self, node: ast.AST) -> bool:
        """Whether an expression is such a value, or a collection of them."""
        match node:
            case ast.Lambda():
                return True
            case ast.Name(id=name):
                return name in self._names
            case ast.Call(func=ast.Name(id=name)):
                return name in self._classes
            case ast.List(elts=items) | ast.Tuple(elts=items):
                return any(map(self.within, items))
            case ast.ListComp(elt=item) | ast.GeneratorExp(elt=item) | ast.Starred(value=item):
                return self.within(item)
        return False

    def _hashes_by_address(self, node: ast.ClassDef) -> bool:
        has_hash = any(isinstance(member, ast.FunctionDef) and member.name == "__hash__" for member in node.body)
        return not has_hash and all(isinstance(base, ast.Name) and base.id in self._classes for base in node.bases)
