"""What Enter, Tab and Shift+Tab do in code."""

import re

from PySide6.QtGui import QTextCursor

_OPENS_A_BLOCK = re.compile(r"(:|<\w[^<>]*(?<!/)>)\s*$")


def margin(line: str) -> str:
    return line[: len(line) - len(line.lstrip(" \t"))]


def break_line(cursor: QTextCursor, indent: int) -> None:
    before = cursor.block().text()[: cursor.positionInBlock()]
    cursor.insertText("\n" + margin(before) + " " * (indent if _OPENS_A_BLOCK.search(before) else 0))


def shift(cursor: QTextCursor, spaces: int) -> None:
    """Moves the selected lines right, or left if `spaces` is negative. With no selection, Tab goes to the next stop."""
    if spaces > 0 and not cursor.hasSelection():
        cursor.insertText(" " * (spaces - cursor.positionInBlock() % spaces))
        return
    document = cursor.document()
    first = document.findBlock(cursor.selectionStart()).blockNumber()
    last = document.findBlock(cursor.selectionEnd() - cursor.hasSelection()).blockNumber()
    cursor.beginEditBlock()
    for block in map(document.findBlockByNumber, range(first, last + 1)):
        start = QTextCursor(block)
        start.insertText(" " * spaces)
        for _ in margin(block.text())[: max(0, -spaces)]:
            start.deleteChar()
    cursor.endEditBlock()
