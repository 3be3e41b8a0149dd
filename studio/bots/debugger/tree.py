"""Nested values as the rows of a tree. Only opened branches are visited, so a huge robot costs what is on show."""

import math
from collections.abc import Collection, Iterator
from contextlib import suppress
from itertools import islice
from typing import Any, NamedTuple

import numpy as np

from engine.sandbox.text import clean

# Keys and indices, as text. A range stands for a group of a long container's items.
Address = tuple[str | range, ...]

_MAX_CHILDREN, _MAX_PREVIEWED, _MAX_TEXT_LENGTH = 64, 4, 240


class Row(NamedTuple):
    """One line of the debugger's tree."""

    address: Address
    name: str
    text: str
    is_branch: bool
    is_number: bool = False
    is_text: bool = False
    leads_to_match: bool = False  # of a search, which opens it


def items_of(value: Any) -> list[tuple[str, Any]]:
    """A container's keys, or its indices as text, with its items. Anything else has none."""
    if isinstance(value, dict):
        return list(value.items())
    return [(str(at), item) for at, item in enumerate(value)] if isinstance(value, list | np.ndarray) else []


def rows_of(value: Any, opened: Collection[Address], address: Address = ()) -> Iterator[Row]:
    """The value's children, each followed by its own if it is opened."""
    items = items_of(value)
    if len(items) > _MAX_CHILDREN:
        yield from _groups(items, opened, address)
        return
    for key, item in items:
        yield (row := _row(address, key, item))
        if row.is_branch and row.address in opened:
            yield from rows_of(item, opened, row.address)


def rows_leading_to(
    matches: Collection[Address], value: Any, opened: Collection[Address], address: Address = ()
) -> Iterator[Row]:
    """Like `rows_of`, but only the matches of a search, with the branches that lead to them."""
    wanted = {match[len(address)] for match in matches if match[: len(address)] == address}
    for key, item in items_of(value):
        if key in wanted and (*address, key) in matches:
            yield from rows_of({key: item}, opened, address)
        elif key in wanted:
            yield _row(address, key, item)._replace(leads_to_match=True)
            yield from rows_leading_to(matches, item, opened, (*address, key))


def number_at(value: Any, address: Address) -> float:
    """The finite number at this address, or else NaN."""
    value = _value_at(value, address)
    with suppress(OverflowError):
        if _is_number(value) and math.isfinite(value):
            return float(value)
    return math.nan


def text_at(value: Any, address: Address) -> str | None:
    """The text at this address, made safe to show, or else None."""
    value = _value_at(value, address)
    return _safe(value) if isinstance(value, str) else None


def without_groups(address: Address) -> Address:
    """The one address of a value, however the tree happens to group it."""
    return tuple(key for key in address if isinstance(key, str))


def name_of(address: Address) -> str:
    """An address as text, such as my_pos[0] or state.mode, without the first key, which is the tree's section."""
    first, *rest = map(str, without_groups(address)[1:])
    return _safe(first + "".join(f".{key}" if key.isidentifier() else f"[{key}]" for key in rest))


def _row(parent: Address, key: str, item: Any) -> Row:
    is_branch = isinstance(item, dict | list | np.ndarray) and len(item) > 0
    return Row((*parent, key), _safe(key), _safe(_describe(item)), is_branch, _is_number(item), isinstance(item, str))


def _value_at(value: Any, address: Address) -> Any:
    with suppress(LookupError, TypeError, ValueError):
        for key in map(str, without_groups(address)):
            value = None if isinstance(value, str) else value[key if isinstance(value, dict) else int(key)]
        return value
    return None


def _groups(items: list[tuple[str, Any]], opened: Collection[Address], address: Address) -> Iterator[Row]:
    size = 50
    while len(items) > size * _MAX_CHILDREN:
        size *= 50
    for start in range(0, len(items), size):
        group, place = items[start : start + size], (*address, range(start, start + size))
        yield Row(place, _safe(f"{group[0][0]} … {group[-1][0]}"), "", is_branch=True)
        if place in opened:
            yield from rows_of(dict(group), opened, place)


def _is_number(value: Any) -> bool:
    return isinstance(value, int | float | np.number)


def _describe(value: Any) -> str:
    if isinstance(value, np.ndarray) and value.ndim > 1:
        return " × ".join(map(str, value.shape))
    if not isinstance(value, dict | list | np.ndarray):
        return _brief(value)
    if isinstance(value, dict):
        shown = [f"{key}: {_brief(item)}" for key, item in islice(value.items(), _MAX_PREVIEWED)]
    elif any(isinstance(item, dict | list | np.ndarray) for item in value[:1]):
        return f"{len(value)} items" if len(value) > 1 else "1 item"
    else:
        shown = [*map(_brief, value[:_MAX_PREVIEWED])]
    listed = ", ".join([*shown, "…"] if len(value) > _MAX_PREVIEWED else shown)
    return f"{{{listed}}}" if isinstance(value, dict) else f"[{listed}]"


def _brief(value: Any) -> str:
    if isinstance(value, float | np.floating):
        return f"{value:.5g}"
    if isinstance(value, dict | list | np.ndarray):
        return "{…}" if isinstance(value, dict) else "[…]"
    return str(value)


def _safe(text: str) -> str:
    return " ".join(clean(text[:_MAX_TEXT_LENGTH].encode(errors="replace")).splitlines())
