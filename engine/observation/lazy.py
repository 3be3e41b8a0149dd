"""The `obs` dict that a controller gets, whose expensive values are computed on first use."""

from collections.abc import Callable
from typing import Any

from engine.observation.schema import KEYS

_stored = dict.__contains__


def _when_complete(name: str) -> Callable[..., Any]:
    """The dict method of that name, run once every value is in place."""
    method = getattr(dict, name)

    def complete_first(self: "Observation", *arguments: Any) -> Any:
        _complete(self)
        for argument in arguments:
            if isinstance(argument, Observation):
                _complete(argument)
        return method(self, *arguments)

    return complete_first


def _complete(obs: "Observation") -> None:
    if obs.__compute__ is not None:
        # Refill, so that the order of the keys does not depend on which were read first.
        values = {key: obs[key] for key in KEYS}
        values.update(dict.items(obs))
        obs.clear()
        obs.update(values)


class Observation(dict[Any, Any]):
    """A dict whose absent schema keys are computed on first use.

    Reading a value that is already there runs no Python code. Whatever needs every value, or removes
    one, computes the rest first, and from then on this is an ordinary dict.
    """

    # The static rules keep controllers away from names of this form.
    __slots__ = ("__compute__",)

    def __init__(self, values: Any = (), compute: Callable[[str], Any] | None = None) -> None:
        dict.__init__(self, values)
        self.__compute__ = compute

    def __missing__(self, key: Any) -> Any:
        if self.__compute__ is None or key not in KEYS:
            raise KeyError(key)
        value = self[key] = self.__compute__(key)
        return value

    def __contains__(self, key: object) -> bool:
        return _stored(self, key) or (self.__compute__ is not None and key in KEYS)

    def __len__(self) -> int:
        return dict.__len__(self) if self.__compute__ is None else len(KEYS.keys() | dict.keys(self))

    def __bool__(self) -> bool:
        return self.__compute__ is not None or dict.__len__(self) > 0

    def get(self, key: Any, default: Any = None, /) -> Any:
        return self[key] if key in self else default  # noqa: SIM401

    def setdefault(self, key: Any, default: Any = None, /) -> Any:
        value = self[key] = self.get(key, default)
        return value

    def clear(self) -> None:
        self.__compute__ = None
        dict.clear(self)

    fromkeys = dict.fromkeys


# Overriding __iter__ also makes dict(obs) and ** go through keys() and indexing.
_OPERATORS = ("__iter__", "__reversed__", "__repr__", "__eq__", "__ne__", "__or__", "__ror__", "__delitem__")
for _name in (*_OPERATORS, "keys", "values", "items", "copy", "pop", "popitem"):
    setattr(Observation, _name, _when_complete(_name))
