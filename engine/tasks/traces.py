"""An episode as JSON Lines of bounded size."""

import base64
import json
import zlib
from typing import Any

import numpy as np

from engine.tasks.episodes import Step

_MAX_PART_CHARACTERS = 1_000_000
_MAX_LISTED = 512
_DECODE = "np.frombuffer(zlib.decompress(base64.b64decode(data)), dtype).reshape(shape)"


class Trace:
    """An episode's log: every step up to a megabyte, evenly spaced steps in a second one, and always the last."""

    def __init__(self) -> None:
        self._opening: list[str] = []
        self._later: list[str] = []  # every `_stride`th step after the opening
        self._opening_size = self._later_size = self._later_steps = 0
        self._stride = 1
        self._skipped: Step | None = None  # the latest step, if it is not among those kept

    def see(self, step: Step) -> None:
        if self._opening_size < _MAX_PART_CHARACTERS:
            self._opening.append(_line(step))
            self._opening_size += len(self._opening[-1])
            return
        if self._later_steps % self._stride == 0:
            self._later.append(_line(step))
            self._later_size += len(self._later[-1])
            while self._later_size > _MAX_PART_CHARACTERS and len(self._later) > 1:
                self._later, self._stride = self._later[::2], self._stride * 2
                self._later_size = sum(map(len, self._later))
        self._skipped = step if self._later_steps % self._stride else None
        self._later_steps += 1

    def text(self) -> str:
        return "".join([*self._opening, *self._later, _line(self._skipped) if self._skipped else ""])


def _line(step: Step) -> str:
    fields = {"step": step.number, "observations": step.observations, "actions": step.actions}
    fields |= {"reward": step.reward, "score": step.score}
    return as_text(fields) + "\n"


def as_text(value: object) -> str:
    """Observations, or data that holds them, as JSON. A key that JSON cannot have is written as Python writes it."""
    return json.dumps(_with_plain_keys(value), default=_plain, separators=(",", ":"))


def _with_plain_keys(value: object) -> object:
    if isinstance(value, dict):
        return {repr(key) if isinstance(key, tuple) else key: _with_plain_keys(each) for key, each in value.items()}
    return list(map(_with_plain_keys, value)) if isinstance(value, list | tuple) else value


def _plain(value: Any) -> Any:
    """An array as JSON data. Pictures and other large arrays are compressed, and say how to read them."""
    array = np.asarray(value)
    if array.dtype.kind in "SU":
        return np.char.decode(array, "latin-1").tolist() if array.dtype.kind == "S" else array.tolist()
    if array.size <= _MAX_LISTED:
        return array.tolist()
    data = base64.b64encode(zlib.compress(array.tobytes())).decode()
    return {"shape": array.shape, "dtype": array.dtype.name, "decode": _DECODE, "data": data}
