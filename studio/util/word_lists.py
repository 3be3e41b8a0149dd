"""Listing names or numbers in a message, however many there are."""

from collections.abc import Sequence
from itertools import groupby


def listed(names: Sequence[str], most: int = 5, total: int | None = None) -> str:
    """The first few names, and how many more there are. `total` is their number, if `names` are not all of them."""
    more = (total or len(names)) - min(most, len(names))
    return ", ".join(names[:most]) + (f" and {more:,} more" if more > 0 else "")


def as_ranges(numbers: Sequence[int]) -> list[str]:
    """Sorted numbers, with those that follow one another joined: "3" and "7–9"."""
    runs = ([number for _, number in run] for _, run in groupby(enumerate(numbers), lambda pair: pair[1] - pair[0]))
    return [f"{run[0]}–{run[-1]}" if len(run) > 1 else str(run[0]) for run in runs]
