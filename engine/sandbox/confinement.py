"""What the Linux kernel refuses a sandboxed process. Imported only where seccomp may exist."""

import ctypes
import errno
import mmap
import os
import resource
import signal
from pathlib import Path

import pyseccomp as seccomp

# A guest's only descriptors. 1 and 2 are avoided, because LAPACK prints its complaints there.
READING, WRITING = 0, 3

_PR_SET_PDEATHSIG, _PR_SET_DUMPABLE, _PR_SET_SECCOMP = 1, 4, 22
_SECCOMP_MODE_FILTER = 2
_FUTEX_WAKE, _FUTEX_COMMAND_MASK = 1, 0x7F
_CPU_MARGIN_SECONDS = 5
_LARGEST_CPU_SECONDS, _LARGEST_BYTES = 1 << 30, 1 << 60

_prctl = ctypes.CDLL(None, use_errno=True).prctl
_prctl.argtypes = [ctypes.c_int, *[ctypes.c_ulong] * 4]


def kernel_takes_filters() -> bool:
    """A kernel that has seccomp objects only to the null pointer."""
    return _prctl(_PR_SET_SECCOMP, _SECCOMP_MODE_FILTER, 0, 0, 0) < 0 and ctypes.get_errno() == errno.EFAULT


def allowlist() -> seccomp.SyscallFilter:
    """Two pipes and private memory. Nothing here can sleep on a timer, send a signal or open anything."""
    rules = seccomp.SyscallFilter(seccomp.ERRNO(errno.EPERM))
    for call in ("brk", "munmap", "mremap", "rt_sigreturn", "exit", "exit_group"):
        rules.add_rule(seccomp.ALLOW, call)
    private = mmap.MAP_PRIVATE | mmap.MAP_ANONYMOUS
    for call, argument in (
        ("read", seccomp.Arg(0, seccomp.EQ, READING)),
        ("write", seccomp.Arg(0, seccomp.EQ, WRITING)),
        ("mmap", seccomp.Arg(3, seccomp.MASKED_EQ, private | mmap.MAP_SHARED, private)),
        ("futex", seccomp.Arg(1, seccomp.MASKED_EQ, _FUTEX_COMMAND_MASK, _FUTEX_WAKE)),
    ):
        rules.add_rule(seccomp.ALLOW, call, argument)
    return rules


def confine(rules: seccomp.SyscallFilter, parent: int, memory_bytes: float, cpu_seconds: float) -> None:
    """For good. `memory_bytes` is on top of what the interpreter and its libraries have already mapped."""
    for option, value in ((_PR_SET_PDEATHSIG, signal.SIGKILL), (_PR_SET_DUMPABLE, 0)):
        if _prctl(option, value, 0, 0, 0):
            raise OSError(ctypes.get_errno(), "prctl was refused")
    if os.getppid() != parent:
        raise ProcessLookupError("the fork server has gone")
    mapped = int(Path("/proc/self/statm").read_bytes().split()[0]) * mmap.PAGESIZE
    _lower(resource.RLIMIT_AS, mapped + int(min(memory_bytes, _LARGEST_BYTES)))
    # The watchdog acts first. This holds while the host is stopped.
    _lower(resource.RLIMIT_CPU, int(min(cpu_seconds, _LARGEST_CPU_SECONDS)) + _CPU_MARGIN_SECONDS)
    for limit in (resource.RLIMIT_CORE, resource.RLIMIT_FSIZE, resource.RLIMIT_NOFILE, resource.RLIMIT_NPROC):
        _lower(limit, 0)
    rules.load()


def _lower(limit: int, value: int) -> None:
    ceiling = resource.getrlimit(limit)[1]
    value = value if ceiling == resource.RLIM_INFINITY else min(value, ceiling)
    resource.setrlimit(limit, (value, value))
