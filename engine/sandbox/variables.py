"""A controller's plain global variables as JSON, for the debugger. Runs in the sandbox.

None of the controller's code may run here, or looking would change the game. So values are told apart by their
real type, read only through built-in types' own methods, and never compared, hashed, formatted or asked for an
attribute.
"""

import gc
import json
from collections import deque
from collections.abc import Iterable, Iterator
from itertools import islice
from types import FunctionType, GetSetDescriptorType, MemberDescriptorType, ModuleType
from typing import Any

import numpy as np

MARK = b"\xff"  # starts a message that carries variables; no request for an observation does
MAX_BYTES = 1 << 18
OMITTED = "…"

_MAX_VALUES, _MAX_GLOBALS, _MAX_ITEMS, _MAX_DEPTH, _MAX_CHARACTERS = 1000, 500, 64, 8, 200
_AT_EACH_END = 16
_MAX_INTEGER = 1 << 128
_SEQUENCES: tuple[Any, ...] = (list, tuple, deque)
_SETS: tuple[Any, ...] = (set, frozenset)
_COMPOUND: Any = object()
_name_of, _bases_of, _members_of = (vars(type)[key].__get__ for key in ("__name__", "__mro__", "__dict__"))

Contents = list[Any] | dict[str, Any]


def snapshot(namespace: dict[str, Any]) -> bytes:
    collecting = gc.isenabled()
    gc.disable()  # A collection would call the controller's __del__ methods.
    try:
        return json.dumps(_copy(namespace), check_circular=False, separators=(",", ":")).encode()
    except Exception as error:  # Such as lack of memory. Looking must not cost the game.
        return json.dumps({OMITTED: f"could not be read: {_type_name(error)}"}).encode()
    finally:
        if collecting:
            gc.enable()


def _copy(namespace: dict[str, Any]) -> dict[str, Any]:
    """Copy the globals as plain data, breadth first, so that one huge table cannot crowd out the rest."""
    root = _fields(namespace.items(), _MAX_GLOBALS)
    room = _MAX_VALUES
    waiting: deque[tuple[Any, int]] = deque([(root, 1)])
    while waiting:
        parent, depth = waiting.popleft()
        for key, value in parent.items() if type(parent) is dict else enumerate(parent):
            plain = _scalar(value)
            if plain is _COMPOUND:
                plain = _contents(value) if room > 0 and depth < _MAX_DEPTH else OMITTED
                if type(plain) is not str:
                    room -= len(plain)
                    waiting.append((plain, depth + 1))
            parent[key] = plain
    return root


def _scalar(value: Any) -> Any:
    kind = type(value)
    if kind is float or kind is bool or value is None:
        return value
    if issubclass(kind, int):
        number = int.__index__(value)
        return number if abs(number) < _MAX_INTEGER else f"<an int of {number.bit_length()} bits>"
    if issubclass(kind, str):
        text = str.__getitem__(value, slice(_MAX_CHARACTERS))
        return text + OMITTED if str.__len__(value) > _MAX_CHARACTERS else text
    if issubclass(kind, float):
        return float.__float__(value)
    if issubclass(kind, np.generic):
        item = np.generic.item(value)
        return _COMPOUND if issubclass(type(item), np.generic) else _scalar(item)
    return _COMPOUND


def _contents(value: Any) -> Contents | str:
    """A new container of the value's own items, or the name of its type if it has none to show."""
    kind = type(value)
    if issubclass(kind, dict):
        entries = {_key(key): item for key, item in islice(dict.items(value), _MAX_ITEMS)}
        return entries | _more(dict.__len__(value) - _MAX_ITEMS)
    if issubclass(kind, np.ndarray):
        array: Any = np.ndarray.view(value, np.ndarray)
        if array.ndim <= 1 and array.size <= _MAX_ITEMS:
            return list(array.reshape(-1).tolist())
        return _sequence(array, np.ndarray)
    if issubclass(kind, tuple) and type(names := _member(kind, "_fields")) is tuple:
        return _fields(zip(names, tuple.__iter__(value), strict=False), _MAX_ITEMS)
    for base in _SEQUENCES:
        if issubclass(kind, base):
            return _sequence(value, base)
    for base in _SETS:
        if issubclass(kind, base):
            items = list(islice(base.__iter__(value), _MAX_ITEMS))
            return items if base.__len__(value) <= _MAX_ITEMS else [*items, OMITTED]
    return _fields(_attributes(value), _MAX_ITEMS) or _type_name(value)


def _sequence(value: Any, base: Any) -> Contents:
    """A sequence's items, or a long one's two ends. The last go by negative indices, which stay put as it grows."""
    length = base.__len__(value)
    if length <= _MAX_ITEMS:
        return list(base.__iter__(value))
    ends = (range(_AT_EACH_END), range(-_AT_EACH_END, 0))
    first, last = ({str(index): base.__getitem__(value, index) for index in end} for end in ends)
    return first | _more(length - 2 * _AT_EACH_END) | last


def _more(count: int) -> dict[str, Any]:
    return {OMITTED: f"{count:,} more"} if count > 0 else {}


def _key(key: Any) -> str:
    if type(key) is tuple:
        parts = map(_scalar, key[:_MAX_DEPTH])
        return f"({', '.join(OMITTED if part is _COMPOUND else repr(part) for part in parts)})"
    plain = _scalar(key)
    return _type_name(key) if plain is _COMPOUND else str(plain)


def _type_name(value: Any) -> str:
    return f"<{_scalar(_name_of(type(value)))}>"


def _fields(attributes: Iterable[tuple[Any, Any]], most: int) -> dict[str, Any]:
    return {_scalar(name): value for name, value in islice(attributes, most) if _is_named(name) and _is_data(value)}


def _is_named(name: Any) -> bool:
    return type(name) is str and not name.startswith("__")


def _is_data(value: Any) -> bool:
    """Whether to show a value. Functions and classes count when they keep values, as in `policy_step.calls = 0`."""
    if issubclass(type(value), type) and _member(value, "_fields") is not None:  # a named tuple's class
        return False
    if callable(value):
        attributes = islice(_attributes(value), _MAX_ITEMS)
        return any(_is_named(name) and not (callable(item) or _is_machinery(item)) for name, item in attributes)
    return not _is_machinery(value)


def _is_machinery(value: Any) -> bool:
    return issubclass(type(value), (ModuleType, property, classmethod, GetSetDescriptorType, MemberDescriptorType))


def _attributes(value: Any) -> Iterator[tuple[Any, Any]]:
    kind = type(value)
    if kind is FunctionType:
        yield from dict.items(value.__dict__)
    elif issubclass(kind, type):
        yield from _members_of(value).items() if _is_the_controllers(value) else ()
    else:
        for base in filter(_is_the_controllers, _bases_of(kind)):
            for name, member in _members_of(base).items():
                yield from _stored_by(member, name, value)


def _is_the_controllers(kind: type) -> bool:
    module = _member(kind, "__module__")
    return type(module) is str and module == "__policy__"


def _member(kind: type, wanted: str) -> Any:
    return next((value for name, value in _members_of(kind).items() if type(name) is str and name == wanted), None)


def _stored_by(member: Any, name: Any, value: Any) -> Iterable[tuple[Any, Any]]:
    """What Python's own descriptors for slots and for the instance's dict hold."""
    try:
        if type(member) is MemberDescriptorType:
            return [(name, member.__get__(value))]
        if type(member) is GetSetDescriptorType and member.__name__ == "__dict__":
            return dict.items(member.__get__(value))
    except (AttributeError, TypeError):  # An empty slot, or another class's descriptor.
        return ()
    return ()
