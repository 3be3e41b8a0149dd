"""Applies resource limits and a seccomp filter to a guest's process. Imported only where seccomp may exist."""

import ctypes
import errno
import mmap
import os
import resource
import signal
import struct
from pathlib import Path

# A guest's only descriptors. 1 and 2 are avoided, because LAPACK prints its complaints there.
READING, WRITING = 0, 3
MAX_FILES = 32  # open at once, for a guest that may read any

_PR_SET_PDEATHSIG, _PR_SET_DUMPABLE, _PR_SET_SECCOMP, _PR_SET_NO_NEW_PRIVS = 1, 4, 22, 38
_SECCOMP_MODE_FILTER = 2
_INSTRUCTION_BYTES = 8
_CPU_MARGIN_SECONDS = 5
_MAX_CPU_SECONDS, _MAX_BYTES = 1 << 30, 1 << 60

_prctl = ctypes.CDLL(None, use_errno=True).prctl
_prctl.argtypes = [ctypes.c_int, *[ctypes.c_ulong] * 4]


def kernel_takes_filters() -> bool:
    """Whether the kernel has seccomp filters. One that does objects only to the null pointer passed here."""
    return _prctl(_PR_SET_SECCOMP, _SECCOMP_MODE_FILTER, 0, 0, 0) < 0 and ctypes.get_errno() == errno.EFAULT


def confine(rules: bytes, jailed: bool, parent: int, memory_bytes: float, cpu_seconds: float) -> None:
    """Confine this process for good. `memory_bytes` is on top of what Python and its libraries have mapped.

    A `jailed` process has no /proc to tell it that, so its allowance includes them.
    """
    for option, value in ((_PR_SET_PDEATHSIG, signal.SIGKILL), (_PR_SET_DUMPABLE, 0), (_PR_SET_NO_NEW_PRIVS, 1)):
        _set(option, value)
    if os.getppid() != parent:
        raise ProcessLookupError("the fork server has gone")
    mapped = 0 if jailed else int(Path("/proc/self/statm").read_bytes().split()[0]) * mmap.PAGESIZE
    _lower(resource.RLIMIT_AS, mapped + int(min(memory_bytes, _MAX_BYTES)))
    # The watchdog acts first. This holds while the host is stopped.
    _lower(resource.RLIMIT_CPU, int(min(cpu_seconds, _MAX_CPU_SECONDS)) + _CPU_MARGIN_SECONDS)
    for limit in (resource.RLIMIT_CORE, resource.RLIMIT_FSIZE, resource.RLIMIT_NPROC):
        _lower(limit, 0)
    _lower(resource.RLIMIT_NOFILE, MAX_FILES if jailed else 0)
    instructions = ctypes.create_string_buffer(rules)
    header = struct.pack("HP", len(rules) // _INSTRUCTION_BYTES, ctypes.addressof(instructions))
    program = ctypes.create_string_buffer(header)
    _set(_PR_SET_SECCOMP, _SECCOMP_MODE_FILTER, ctypes.addressof(program))


def _set(option: int, value: int, address: int = 0) -> None:
    if _prctl(option, value, address, 0, 0):
        raise OSError(ctypes.get_errno(), "prctl was refused")


def _lower(limit: int, value: int) -> None:
    ceiling = resource.getrlimit(limit)[1]
    value = value if ceiling == resource.RLIM_INFINITY else min(value, ceiling)
    resource.setrlimit(limit, (value, value))
