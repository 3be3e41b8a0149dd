"""Numbers as the viewer's script loads them. `viewer/data.js` is the reader."""

import json
import zlib
from base64 import b64encode
from collections.abc import Sequence
from typing import Any, TypedDict

import numpy as np
from numpy.typing import NDArray

_LARGEST = 2**27  # in steps, so that differences fit 32 bits. Only unstable physics goes past it.


class Packed(TypedDict):
    """A table of numbers. Each column is rounded to its step."""

    rows: int
    steps: list[float]
    data: str


def pack(table: NDArray[Any], steps: Sequence[float]) -> Packed:
    """Compresses a table. Smooth columns have small second differences, and most bytes of those are zero."""
    whole = np.rint(table / np.array(steps)).clip(-_LARGEST, _LARGEST).astype(np.int32)
    changes = np.diff(whole, 2, axis=0, prepend=np.zeros((2, len(steps)), np.int32))
    unsigned = np.ascontiguousarray((changes << 1) ^ (changes >> 31), "<i4")
    byte_planes = unsigned.view(np.uint8).reshape(len(table), len(steps), 4).transpose(2, 1, 0)
    return Packed(rows=len(table), steps=list(steps), data=b64encode(zlib.compress(byte_planes.tobytes())).decode())


def data_script(name: str, value: object) -> bytes:
    """A script that gives the viewer a value. A page that was opened from disk can load scripts, but fetch nothing."""
    return (
        f"(globalThis.siteData ??= {{}})[{json.dumps(name)}] = {json.dumps(value, separators=(',', ':'))};\n".encode()
    )
