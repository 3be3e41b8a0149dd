"""MuJoCo's C side, for code that it calls back: the shared library and its structs as NumPy records."""

import ctypes
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Any

import mujoco
import numpy as np
from mujoco.introspect import ast_nodes, structs

_SCALARS = {
    "char": "i1",
    "double": "f8",
    "float": "f4",
    "int": "i4",
    "mjtBool": "u1",
    "mjtByte": "u1",
    "mjtNum": "f8",
    "mjtSize": "i8",
    "size_t": "u8",
    "uint64_t": "u8",
    "uintptr_t": "u8",
    "unsigned int": "u4",
}


@cache
def library() -> ctypes.CDLL:
    """The library that the Python bindings have loaded."""
    folder = Path(mujoco.__file__).parent
    return ctypes.CDLL(str(next(path for pattern in ("libmujoco.*", "mujoco.dll") for path in folder.glob(pattern))))


def address_of(function: str) -> int:
    """The address of one of MuJoCo's exported functions."""
    return ctypes.cast(getattr(library(), function), ctypes.c_void_p).value or 0


@cache
def struct(name: str) -> np.dtype[np.void]:
    """The layout of a C struct such as "mjData". Pointers appear as integers."""
    declarations: Mapping[str, Any] = structs.STRUCTS
    return _dtype(declarations[name])


def offset_of(name: str, field: str) -> int:
    """Bytes from the start of a C struct to one of its fields."""
    fields: Any = struct(name).fields
    return int(fields[field][1])


def _dtype(node: Any) -> np.dtype[Any]:
    if isinstance(node, ast_nodes.PointerType):
        return np.dtype(np.intp)
    if isinstance(node, ast_nodes.ArrayType):
        return np.dtype((_dtype(node.inner_type), node.extents))
    if isinstance(node, ast_nodes.ValueType):
        return np.dtype(_SCALARS[node.name]) if node.name in _SCALARS else struct(node.name)
    return np.dtype([(field.name, _dtype(field.type)) for field in node.fields], align=True)
