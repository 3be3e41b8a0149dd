"""Numba's disk cache, made optional: a full, read-only or damaged one costs only the time to compile."""

import logging
from collections.abc import Mapping
from contextlib import suppress
from functools import cache
from pickle import UnpicklingError
from types import FunctionType
from typing import Any

import numba
from numba.core.caching import FunctionCache, NullCache
from numba.core.ccallback import CFunc
from numba.core.sigutils import normalize_signature

log = logging.getLogger(__name__)


def dispatcher(function: FunctionType, options: Mapping[str, Any]) -> Any:
    compiled = numba.njit(nogil=True, **options)(function)
    compiled._cache = _cache_for(function)
    return compiled


def c_function(function: FunctionType, signature: str, options: Mapping[str, Any]) -> Any:
    compiled = CFunc(function, normalize_signature(signature), locals={}, options=dict(options))
    compiled._cache = _cache_for(function)
    compiled.compile()
    return compiled


def _cache_for(function: FunctionType) -> Any:
    try:
        return _ForgivingCache(function)
    except RuntimeError:  # Numba found no folder that it can write in.
        _warn()
        return NullCache()


class _ForgivingCache(FunctionCache):  # type: ignore[misc]
    def load_overload(self, signature: Any, context: Any) -> Any:
        try:
            return super().load_overload(signature, context)
        except (OSError, EOFError, UnpicklingError):
            with suppress(OSError):  # Saving will fail too, and say so.
                self.flush()
            return None

    def save_overload(self, signature: Any, compiled: Any) -> None:
        try:
            super().save_overload(signature, compiled)
        except (OSError, EOFError, UnpicklingError):
            _warn()


@cache
def _warn() -> None:
    log.warning(
        "The compiled loops cannot be saved, so every start compiles them again. "
        "Free some disk space, or set NUMBA_CACHE_DIR to a folder that you can write in."
    )
