"""An episode as JSON Lines of bounded size."""

import base64
import json
import zlib
from typing import Any

import numpy as np

from engine.tasks.episodes import Step
from engine.tasks.step_sampler import StepSampler

_MAX_PART_CHARACTERS = 1_000_000
_MAX_LISTED = 512
_DECODE = "np.frombuffer(zlib.decompress(base64.b64decode(data)), dtype).reshape(shape)"


class Trace:
    """An episode's log: every step up to a megabyte, evenly spaced steps in a second one, and always the last."""

    def __init__(self) -> None:
        self._opening: list[str] = []
        self._used = 0
        self._rest = StepSampler[str](_MAX_PART_CHARACTERS, len)
        self._skipped: Step | None = None

    def see(self, step: Step) -> None:
        if self._used < _MAX_PART_CHARACTERS:
            self._opening.append(_line(step))
            self._used += len(self._opening[-1])
        else:
            self._skipped = None if self._rest.offer(lambda: _line(step)) else step

    def text(self) -> str:
        return "".join([*self._opening, *self._rest.items, _line(self._skipped) if self._skipped else ""])


def _line(step: Step) -> str:
    fields = {"step": step.number, "observations": step.observations, "actions": step.actions}
    fields |= {"reward": step.reward, "score": step.score}
    return json.dumps(fields, default=_plain, separators=(",", ":")) + "\n"


def _plain(value: Any) -> Any:
    """An array as JSON data. Pictures and other large arrays are compressed, and say how to read them."""
    array = np.asarray(value)
    if array.size <= _MAX_LISTED:
        return array.tolist()
    data = base64.b64encode(zlib.compress(array.tobytes())).decode()
    return {"shape": array.shape, "dtype": array.dtype.name, "decode": _DECODE, "data": data}
