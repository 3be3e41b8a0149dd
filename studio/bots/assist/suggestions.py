"""The suggestions that completion offers, and how they are filtered as the user types."""

from collections.abc import Iterable
from typing import NamedTuple


class Suggestion(NamedTuple):
    """One entry of the completion list. `tail` is inserted after the label, with the cursor at its "|" if any."""

    label: str
    hint: str = ""  # a few words beside the label
    help: str = ""
    tail: str = ""


class Completions(NamedTuple):
    """Suggestions for the word that begins at `start`. `rest` matches what a choice replaces after the cursor."""

    start: int
    suggestions: list[Suggestion]
    rest: str = ""
    eager: bool = True  # whether to show them unasked before a letter is typed


def matching(suggestions: Iterable[Suggestion], typed: str) -> list[Suggestion]:
    """The suggestions that start with what was typed, then those that hold it, then those with its letters in order."""
    ranked = [(_rank(each.label.lower(), typed.lower()), each) for each in suggestions]
    return [each for _, each in sorted((pair for pair in ranked if pair[0] >= 0), key=lambda pair: pair[0])]


def _rank(label: str, typed: str) -> int:
    letters = iter(label)
    scattered = label[:1] == typed[:1] and all(letter in letters for letter in typed)
    tests = (label == typed, label.startswith(typed), typed in label, scattered)
    return tests.index(True) if any(tests) else -1
