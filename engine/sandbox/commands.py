"""Checks what `policy_step` returned, and turns it into a command for each motor."""

import reprlib
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np

_SCALARS = (float, int, np.floating, np.integer, np.bool_)
_MAX_NAMES = 12


class BadReturnValue(Exception):
    """`policy_step` returned something other than commands. The user sees this class's name."""


class Motors:
    def __init__(self, names: Sequence[str]) -> None:
        self._names, self._name_set = names, frozenset(names)

    def commands(self, returned: Any) -> dict[str, float]:
        """The commands in motor order, clipped to [−1, 1]. Raises BadReturnValue."""
        if type(returned) is not dict or returned.keys() != self._name_set:
            self._check_keys(returned)
        commands = {}
        for name in self._names:
            value = returned[name]
            if type(value) is not float:
                value = float(value) if isinstance(value, _SCALARS) else _unwrapped(name, value)
            if not -1.0 <= value <= 1.0:
                if value != value:
                    raise BadReturnValue(f"The command for motor '{name}' is NaN")
                value = 1.0 if value > 0 else -1.0
            commands[name] = value
        return commands

    def _check_keys(self, returned: object) -> None:
        if not isinstance(returned, Mapping):
            what = "None" if returned is None else f"a value of type {type(returned).__name__}"
            raise BadReturnValue(f"policy_step returned {what}. Return a dict with the keys {_listed(self._names)}")
        keys = dict.fromkeys(returned)
        faults = []
        if missing := [name for name in self._names if name not in keys]:
            faults.append(f"no command for {_listed(missing)}")
        if extra := [key for key in keys if key not in self._name_set]:
            faults.append(f"a command for {_listed(extra)}, which the robot does not have")
        if faults:
            raise BadReturnValue(f"policy_step returned {' and '.join(faults)}. The motors are {_listed(self._names)}")


def _unwrapped(name: str, value: Any) -> float:
    """The number in a one-element list or array."""
    array = np.asarray(value, object)
    number: Any = array.item() if array.size == 1 else None
    if isinstance(number, str | bytes | np.complexfloating) or not hasattr(number, "__float__"):
        raise BadReturnValue(f"The command for motor '{name}' must be one number, not {reprlib.repr(value)}")
    return float(number)


def _listed(names: Iterable[object]) -> str:
    shown = [repr(name) for name in names]
    rest = f" and {len(shown) - _MAX_NAMES} more" if len(shown) > _MAX_NAMES else ""
    return (", ".join(shown[:_MAX_NAMES]) or "(none)") + rest
