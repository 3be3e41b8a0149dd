"""Figures from an attempt's files: its policy's length, and how its self-reported score compares."""

import ast
import io
import json
import tokenize
import warnings
from typing import Literal

Verdict = Literal["agrees", "over", "under"]

_DOCUMENTED = (ast.Module, ast.ClassDef, ast.FunctionDef, ast.AsyncFunctionDef)


def sloc(source: str) -> int | None:
    """The number of lines other than blanks, comments and docstrings, or None if the source is not Python."""
    lines = io.StringIO(source.removeprefix("\ufeff"), newline=None).readlines()
    try:
        with warnings.catch_warnings(action="ignore"):
            tree = ast.parse("".join(lines))
        tokens = list(tokenize.generate_tokens(iter(lines).__next__))
    except (SyntaxError, ValueError, RecursionError, MemoryError, tokenize.TokenError):
        return None
    documented = (node for node in ast.walk(tree) if isinstance(node, _DOCUMENTED))
    docstrings = (node.body[0] for node in documented if ast.get_docstring(node, clean=False) is not None)
    prose = {row for each in docstrings for row in range(each.lineno, (each.end_lineno or 0) + 1)}
    code = (
        token
        for token in tokens
        if token.string.strip() and token.type != tokenize.COMMENT
        if not (token.start[0] in prose and (token.type == tokenize.STRING or token.string in "()"))
    )
    return len({row for token in code for row in range(token.start[0], token.end[0] + 1) if lines[row - 1].strip()})


def self_score(self_report: str) -> float | None:
    """The number under "self_score" in a JSON object, or None if the text has no such number."""
    try:
        score = json.loads(self_report)["self_score"]
    except (ValueError, KeyError, TypeError, RecursionError):
        return None
    return float(score) if type(score) in (int, float) and abs(score) < 1e300 else None


def verdict(claimed: float | None, measured: float | None) -> Verdict | None:
    if claimed is None or measured is None:
        return None
    if abs(claimed - measured) <= abs(measured) * (0.01 + 1e-12):
        return "agrees"
    return "over" if claimed > measured else "under"
