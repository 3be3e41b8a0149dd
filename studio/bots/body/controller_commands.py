"""Keeping controller.py in step with the motors: it must return a command for each, and for no other."""

import ast
from collections.abc import Collection, Iterator, Mapping, Sequence

from studio.bots.body.python_text import PythonText, Splice
from studio.bots.body.source import unique_name


def with_motors(controller: str, added: Mapping[str, str | None], removed: Collection[str]) -> str | None:
    """The controller with only the `return` statements of policy_step changed, or None if that cannot do it.

    Each added motor is commanded like the older motor that it maps to, or with 0.
    """
    try:
        module = ast.parse(controller)
    except (SyntaxError, ValueError, RecursionError):
        return None
    steps = [node for node in module.body if isinstance(node, ast.FunctionDef) and node.name == "policy_step"]
    if not steps:
        return None
    source = PythonText(controller)
    returns, writer = _returns(steps[-1]), _Writer(source, steps[-1], added, removed)
    splices = [writer.rewritten(statement) for statement in returns]
    if not splices or None in splices:
        return None
    return source.spliced(splice for some in splices for splice in some or ())


def _returns(node: ast.AST) -> Iterator[ast.Return]:
    for child in ast.iter_child_nodes(node):
        if isinstance(child, ast.Return):
            yield child
        elif isinstance(child, ast.stmt | ast.ExceptHandler | ast.match_case) and not hasattr(child, "decorator_list"):
            yield from _returns(child)


class _Writer:
    """Rewrites the `return` statements of one policy_step."""

    def __init__(
        self, source: PythonText, step: ast.FunctionDef, added: Mapping[str, str | None], removed: Collection[str]
    ) -> None:
        self._source, self._added, self._removed = source, added, removed
        self._variable = unique_name("commands", {node.id for node in ast.walk(step) if isinstance(node, ast.Name)})

    def rewritten(self, statement: ast.Return) -> Sequence[Splice] | None:
        value = statement.value
        if isinstance(value, ast.Dict) and (splices := self._in_display(value)) is not None:
            return splices
        if value is None or isinstance(value, ast.List | ast.Tuple | ast.Constant) or self._removed:
            return None
        return self._around(statement, value)

    def _in_display(self, display: ast.Dict) -> list[Splice] | None:
        """Edits a dict literal. Returns None unless every key is written out."""
        pairs = zip(display.keys, display.values, strict=True)
        values = {str(key.value): value for key, value in pairs if isinstance(key, ast.Constant)}
        if not values or len(values) < len(display.keys):
            return None
        renamed = {model: name for name, model in self._added.items() if model in self._removed and model in values}
        new = {name: model for name, model in self._added.items() if name not in (*values, *renamed.values())}
        # Evaluating a call twice could change what the controller remembers.
        if any(model and (model not in values or _has(values[model], ast.Call)) for model in new.values()):
            return None
        start, end = self._source.span(display)
        inside = self._source.text[start + 1 : end - 1]
        if _has(display, ast.NamedExpr) or ("#" in inside and self._removed):
            return None
        entries = [f"{_literal(name)}: {self._text(values[model]) if model else '0.0'}" for name, model in new.items()]
        lead = inside[: len(inside) - len(inside.lstrip())]
        separator = "," + (lead if "\n" in lead else " ")
        if "#" in inside:  # Comments stay with their entries if the new ones go first.
            return [(start + 1, start + 1, "".join(f"{lead}{entry}," for entry in entries))]
        kept = {
            renamed.get(name, name): value
            for name, value in values.items()
            if name in renamed or name not in self._removed
        }
        entries[:0] = [f"{_literal(name)}: {self._text(value)}" for name, value in kept.items()]
        trail = inside[len(inside.rstrip().removesuffix(",")) :] if entries else ""
        return [(start + 1, end - 1, lead + separator.join(entries) + trail)]

    def _around(self, statement: ast.Return, value: ast.expr) -> list[Splice] | None:
        """Wraps a returned value in a dict of the new commands. The controller's own come last, so they win."""
        start, end = self._source.span(statement)
        margin = self._source.text[self._source.offset(statement.lineno) : start]
        if margin.strip():
            return None
        variable = value.id if isinstance(value, ast.Name) else self._variable
        assignment = f"{variable} = {self._source.text[start:end].removeprefix('return').strip()}\n{margin}"
        named = "" if isinstance(value, ast.Name) else assignment
        commands = {name: f"{variable}[{_literal(model)}]" if model else "0.0" for name, model in self._added.items()}
        entries = "".join(f"{_literal(name)}: {command}, " for name, command in commands.items())
        return [(start, end, f"{named}return {{{entries}**{variable}}}")]

    def _text(self, node: ast.expr) -> str:
        text = self._source.text[slice(*self._source.span(node))]
        return f"({text})" if "\n" in text else text


def _has(expression: ast.expr, kind: type[ast.expr]) -> bool:
    return any(isinstance(node, kind) for node in ast.walk(expression))


def _literal(name: str) -> str:
    return f'"{name}"' if name.isidentifier() else repr(name)
