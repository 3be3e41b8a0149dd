"""What changed between two versions' texts."""

from difflib import SequenceMatcher
from itertools import zip_longest
from typing import Literal, NamedTuple

from studio.bots.editing.document import Texts

Kind = Literal["heading", "same", "removed", "added", "blank"]

MAX_LINES = 2000
_CONTEXT = 3
_MAX_LINE_LENGTH = 400


class Line(NamedTuple):
    """A line of a diff. `number` counts from 1, and is 0 where there is none."""

    kind: Kind
    text: str = ""
    number: int = 0


class Diff(NamedTuple):
    """The lines of a diff in two forms. `old` and `new` are as long as each other, to be read side by side."""

    old: list[Line]
    new: list[Line]
    unified: list[Line]


def diff_texts(old: Texts, new: Texts) -> Diff:
    """Compares two sets of texts, which have the same files in the same order."""
    result = Diff([], [], [])
    for (file, before), after in zip(old.items(), new.values(), strict=True):
        _add_file(result, file, before.split("\n"), after.split("\n"))
    return Diff(*map(_shortened, result))


def read_unified(text: str) -> list[Line]:
    """The lines of difflib's unified diff of one file."""
    kinds: dict[str, Kind] = {"+": "added", "-": "removed", " ": "same"}
    lines = [
        Line(kinds[each[:1]], _cut(each[1:])) if each[:1] in kinds else Line("heading", each)
        for each in text.split("\n")[2:]
    ]
    return _shortened(lines) or [Line("heading", "No line changed")]


def _shortened(lines: list[Line]) -> list[Line]:
    more = len(lines) - MAX_LINES
    return [*lines[:MAX_LINES], Line("heading", f"and {more:,} more lines")] if more > 0 else lines


def _add_file(result: Diff, file: str, before: list[str], after: list[str]) -> None:
    hunks = [] if before == after else list(SequenceMatcher(None, before, after).get_grouped_opcodes(_CONTEXT))
    if not hunks:
        for lines in result:
            lines.append(Line("heading", f"{file}: no change"))
    for hunk in hunks:
        for lines in result:
            lines.append(Line("heading", f"{file}, line {hunk[0][3] + 1}"))
        for change, old_start, old_stop, new_start, new_stop in hunk:
            same = change == "equal"
            left = [Line("same" if same else "removed", _cut(before[at]), at + 1) for at in range(old_start, old_stop)]
            right = [Line("same" if same else "added", _cut(after[at]), at + 1) for at in range(new_start, new_stop)]
            result.unified.extend(right if same else left + right)
            for one, other in zip_longest(left, right, fillvalue=Line("blank")):
                result.old.append(one)
                result.new.append(other)


def _cut(line: str) -> str:
    line = line.encode(errors="replace").decode()  # Notes that are not UTF-8 hold lone surrogates.
    return line if len(line) <= _MAX_LINE_LENGTH else line[:_MAX_LINE_LENGTH] + "…"
