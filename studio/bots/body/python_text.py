"""The text of controller.py, in which the parser's nodes can be found and replaced."""

import ast
import io
from collections.abc import Iterable
from itertools import accumulate

Splice = tuple[int, int, str]  # the start and end of some characters, and their replacement


class PythonText:
    """Turns the parser's lines and columns, which count bytes of UTF-8, into offsets of characters."""

    def __init__(self, text: str) -> None:
        self.text = text
        code = text.removeprefix("\ufeff")
        self._lines = io.StringIO(code, newline="").readlines()  # str.splitlines knows more line ends than Python does.
        self._starts = [*accumulate(map(len, self._lines), initial=len(text) - len(code))]

    def offset(self, line: int, column: int = 0) -> int:
        text = self._lines[line - 1]
        return self._starts[line - 1] + (column if text.isascii() else len(text.encode()[:column].decode()))

    def span(self, node: ast.expr | ast.stmt | ast.keyword) -> tuple[int, int]:
        assert node.end_lineno is not None and node.end_col_offset is not None
        return self.offset(node.lineno, node.col_offset), self.offset(node.end_lineno, node.end_col_offset)

    def spliced(self, splices: Iterable[Splice]) -> str:
        """The text with these replacements, which must not overlap."""
        text = self.text
        for start, end, new in sorted(splices, reverse=True):
            text = text[:start] + new + text[end:]
        return text
