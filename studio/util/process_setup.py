"""Settings for each process of the application, made before the engine is imported."""

import atexit
import gc
import logging
import os
import sys

from studio.util.error_log import log_this_process

_OPEN_FILES = 4096
_NICENESS = 5  # On a core shared with a busy program, this still gets a quarter of the time.


def prepare_process() -> None:
    # Games take a core each, and MuJoCo need not load a window library of its own.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    os.environ["MUJOCO_GL"] = "disable"
    # At the default threshold, collections take a fifth of the time that imports do.
    gc.set_threshold(50_000)
    atexit.register(gc.freeze)  # The last collection would add 30 ms to every command, to free what the system will.
    log_this_process()
    logging.getLogger("engine").setLevel(logging.INFO)
    if sys.platform != "win32":
        _allow_more_open_files()


def lower_priority() -> None:
    """Makes this thread, and all that it starts, give way to the window's thread when the cores are busy.

    Only on Linux, since Windows and macOS favour the window in front by themselves.
    """
    if sys.platform == "linux":
        os.nice(max(0, _NICENESS - os.nice(0)))


def _allow_more_open_files() -> None:
    """macOS starts a program with room for 256, and a study's parallel requests need more."""
    import resource

    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    wanted = _OPEN_FILES if hard == resource.RLIM_INFINITY else min(_OPEN_FILES, hard)
    if 0 <= soft < wanted:
        resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, hard))
