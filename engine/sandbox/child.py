"""What confined and unconfined guests share: the Program to run, the Child interface and Python's start-up."""

import os
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any, Literal, NamedTuple, Protocol

from engine.sandbox.channel import Channel

POLICY_FILE = "policy.py"

State = Literal["working", "asleep", "stopped"]

_ROOT = Path(__file__).resolve().parents[2]
_ENVIRONMENT = {
    "PYTHONPATH": str(_ROOT),
    "PYTHONHASHSEED": "0",
    "PYTHONUTF8": "1",
    **dict.fromkeys(("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"), "1"),
}
_NEEDED_TO_START = ("LD_LIBRARY_PATH", "SYSTEMROOT")


class Program(NamedTuple):
    """What a guest runs. `entry` is the import path of a function, as guest.py describes.

    A confined program can use only what is `preloaded`. A `jailed` one can also import the standard library and NumPy
    at any time, but of our code it has only this package. `noun` is what messages call the untrusted code.
    """

    entry: str
    preloaded: tuple[str, ...] = ()
    jailed: bool = False
    noun: str = "controller"


class Child(Protocol):
    """A guest's process, seen from outside. Only `end` and `cpu_seconds` may be called after `end`."""

    pid: int
    channel: Channel

    def cpu_seconds(self) -> float: ...

    def state(self) -> State:
        """What the process is doing. One that is waiting for a core or a disk counts as working."""

    def exceeds_memory(self) -> bool: ...

    def signal(self, number: int) -> None: ...

    def end(self) -> int | None:
        """Kill and reap. Gives the exit code, negative for a signal, or None if it was lost."""


def python_environment() -> dict[str, str]:
    return _ENVIRONMENT | {name: os.environ[name] for name in _NEEDED_TO_START if name in os.environ}


def start_python(*arguments: str, within: Sequence[str] = (), **streams: Any) -> subprocess.Popen[bytes]:
    """Start a Python that inherits no secrets, descriptors or terminal, and imports nothing from the working folder."""
    streams = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.DEVNULL) | streams
    command = [*within, sys.executable, "-P", *arguments]
    return subprocess.Popen(command, env=python_environment(), cwd=_ROOT.anchor, start_new_session=True, **streams)
