"""Hot loops: plain Python functions that Numba compiles on demand and caches on disk.

Importing this module does not import Numba, and a kernel still runs uncompiled, so a job that needs one
call (the probe, say) pays nothing for the compiler.
"""

import ctypes
import hashlib
import logging
from collections.abc import Callable
from functools import cache
from pathlib import Path
from types import FunctionType, ModuleType
from typing import Any, Protocol, TypeVar, cast

import numpy as np
from numpy.typing import DTypeLike, NDArray

Function = TypeVar("Function", bound=Callable[..., Any])

_log_once = cache(logging.getLogger(__name__).info)

# No fast-math: results must be the same to the bit, compiled or not.
_OPTIONS = {"error_model": "numpy"}
_kernels: set[Callable[..., Any]] = set()
_inlined: set[Callable[..., Any]] = set()


class Runner(Protocol):
    """A way to run kernels: `compiled` or `uncompiled`."""

    def __call__(self, function: Function) -> Function: ...


def kernel(function: Function) -> Function:
    """Mark a function as one that `compiled` accepts and that other kernels may call."""
    _kernels.add(function)
    return function


def inlined(function: Function) -> Function:
    """Mark a kernel whose code is copied into its callers however long it is, for the innermost loops."""
    _inlined.add(function)
    return kernel(function)


def compiled(function: Function) -> Function:
    """The machine-code form of a kernel, to call from Python. It releases the GIL."""
    return cast(Function, _compile(function, None))


def uncompiled(function: Function) -> Function:
    return function


def array_at(address: int, shape: int | tuple[int, ...], dtype: DTypeLike) -> NDArray[Any]:
    """An array over memory that something else owns. Works inside kernels too."""
    memory = (ctypes.c_char * (int(np.prod(shape)) * np.dtype(dtype).itemsize)).from_address(int(address))
    return np.frombuffer(memoryview(memory), dtype).reshape(shape)


def c_address(function: Callable[..., Any], signature: str) -> int:
    """A C function pointer to a kernel, for MuJoCo to call. `signature` is Numba's: "void(voidptr, int32)"."""
    return int(_compile(function, signature).address)


@cache
def _compile(function: FunctionType, signature: str | None) -> Any:
    called = _called_by(function, set())
    for helper in called:
        _register(helper)
    # Numba notices edits to the entry point's file alone. The cache is keyed by name, so stamp the name.
    entry = FunctionType(function.__code__, function.__globals__)
    entry.__qualname__ = f"{function.__qualname__}_{_stamp(called)}"
    from engine.util.jit_cache import c_function, dispatcher

    return c_function(entry, signature, _OPTIONS) if signature else dispatcher(entry, _OPTIONS)


def _called_by(function: FunctionType, found: set[FunctionType]) -> set[FunctionType]:
    found.add(function)
    for name in function.__code__.co_names:
        value = function.__globals__.get(name)
        if isinstance(value, FunctionType) and value in _kernels and value not in found:
            _called_by(value, found)
    return found


def _stamp(kernels: set[FunctionType]) -> str:
    """A digest of the kernels' files and of the constants that get frozen into their machine code."""
    sources = {function.__code__.co_filename for function in kernels}
    constants = set()
    for function in kernels:
        for name in function.__code__.co_names:
            value = function.__globals__.get(name)
            if isinstance(value, ModuleType) and value.__name__.startswith("engine."):
                sources.add(str(value.__file__))
            elif isinstance(value, int | float | tuple | np.dtype):
                constants.add(f"{name}={value!r}")
    texts = sorted([*(Path(source).read_bytes() for source in sources), *map(str.encode, constants)])
    return hashlib.sha256(b"".join(texts)).hexdigest()[:12]


@cache
def _register(helper: FunctionType) -> None:
    _numba().extending.register_jitable(forceinline=helper in _inlined, **_OPTIONS)(helper)


@cache
def _numba() -> Any:
    import numba
    import numba.extending
    from numba.core import event

    class FirstCompile(event.Listener):  # type: ignore[misc]
        def on_start(self, _event: object) -> None:
            _log_once("Compiling the simulator's fast loops. This happens once; later runs start at once.")

        def on_end(self, _event: object) -> None:
            pass

    def to_pointer(_context: Any, address: Any) -> Any:
        def generate(context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
            return builder.inttoptr(arguments[0], context.get_value_type(numba.types.voidptr))

        return numba.types.voidptr(address), generate

    pointer, carray = numba.extending.intrinsic(to_pointer), numba.carray
    numba.extending.overload(array_at, strict=False)(
        lambda address, shape, dtype: lambda address, shape, dtype: carray(pointer(address), shape, dtype)
    )
    event.register("numba:run_pass", FirstCompile())
    return numba
