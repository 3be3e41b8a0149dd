"""Formatting counts, lists, money, sizes and file names, for the window and the command line alike."""

import re
from collections.abc import Sequence
from itertools import groupby

_LONGEST_STEM = 50  # so that it fits a file's name in any script


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def dollars(usd: float | None, *, estimated: bool = False) -> str:
    if usd is None:
        return "unknown"
    return marked("< $0.01" if 0 < usd < 0.005 else f"${usd:,.2f}", estimated)


def marked(amount: str, estimated: bool) -> str:
    """An amount, marked if it is an estimate."""
    return f"{amount} (est.)" if estimated else amount


def file_stem(title: str, otherwise: str) -> str:
    return "-".join(re.findall(r"\w+", title))[:_LONGEST_STEM].rstrip("-") or otherwise


def listed(names: Sequence[str], most: int = 5, total: int | None = None) -> str:
    """The first few names, and how many more there are. `total` is their number, if `names` are not all of them."""
    more = (total or len(names)) - min(most, len(names))
    return ", ".join(names[:most]) + (f" and {more:,} more" if more > 0 else "")


def as_ranges(numbers: Sequence[int]) -> list[str]:
    """Sorted numbers, with those that follow one another joined: "3" and "7–9"."""
    runs = ([number for _, number in run] for _, run in groupby(enumerate(numbers), lambda pair: pair[1] - pair[0]))
    return [f"{run[0]}–{run[-1]}" if len(run) > 1 else str(run[0]) for run in runs]


def megabytes(size: float) -> str:
    """A number of bytes in MB, or in GB from 1,000 MB. Nothing is shown as less than 0.1 MB."""
    return f"{size / 10**9:,.1f} GB" if size >= 10**9 else f"{max(size / 10**6, 0.1):,.1f} MB"
