"""Compiles every kernel before a game needs it. Run as a program, it returns when they are all compiled.

A record lists the files that were used, with their dates, so a later start can tell without loading Numba that
nothing has changed. A wrong record costs only time, since the cache itself decides what may be loaded.
"""

import json
import os
import platform
import sys
import zlib
from contextlib import suppress
from pathlib import Path

from engine.util.atomic import write_files
from engine.util.jit_environment import COMPILING_ELSEWHERE
from studio.util.detached import start_detached
from studio.util.home import cache_folder
from studio.util.process_setup import lower_priority, prepare_process

SWITCH = "ARENA_PRECOMPILE"


def precompile_in_background() -> None:
    """Starts a process that compiles, unless one has done so or is doing so."""
    if os.environ.get(SWITCH) == "0" or is_compiled():
        return
    from filelock import FileLock, Timeout

    with suppress(OSError):  # With nowhere to keep the record, each process compiles what it needs.
        with suppress(Timeout):  # Another process is compiling.
            with FileLock(f"{_record()}.lock", blocking=False):
                pass
            start_detached(__name__)
        os.environ[COMPILING_ELSEWHERE] = "1"


def precompile() -> None:
    """Compiles what is missing, or waits for the process that is doing so."""
    from filelock import FileLock

    os.environ.pop(COMPILING_ELSEWHERE, None)
    with FileLock(f"{_record()}.lock"):
        if is_compiled():
            return
        from engine.util.jit_cache import files_in_use
        from studio.games.warm_up import warm_up_kernels

        try:
            warm_up_kernels()
        except Exception:  # It would fail again at every start. The game that meets the same error reports it.
            _write_record([])
            raise
        _write_record(files_in_use())


def is_compiled() -> bool:
    try:
        dates = json.loads(_record().read_bytes())
        return all(Path(path).stat().st_mtime_ns == date for path, date in dates.items())
    except (OSError, ValueError):
        return False


def _write_record(cache_files: list[Path]) -> None:
    """Lists those files, our own modules, and the first file of each library, which an upgrade replaces."""
    libraries, ours = ("llvmlite", "mujoco", "numba", "numpy"), ("engine.", "studio.")
    modules = [module for name, module in sys.modules.items() if name in libraries or name.startswith(ours)]
    paths = [*cache_files, *(Path(module.__file__) for module in modules if module.__file__)]
    write_files({_record(): json.dumps({str(path): path.stat().st_mtime_ns for path in paths}).encode()})


def _record() -> Path:
    """One for each installation and machine: machine code is made for one kind of CPU, and folders can be shared."""
    key = repr((__file__, sys.prefix, sys.version, platform.node(), os.environ.get("NUMBA_CACHE_DIR")))
    return cache_folder() / f"compiled-{zlib.crc32(key.encode()):08x}.json"


if __name__ == "__main__":
    lower_priority()
    prepare_process()
    if not is_compiled():
        try:
            precompile()
        except Exception as error:  # `make run` must still open the window.
            from studio.util.error_log import describe_failure

            print(f"The fast loops were not compiled ahead. {describe_failure(error)}", file=sys.stderr)
