"""The system calls that a guest may make. Imported only where seccomp may exist."""

import errno
import mmap
import os

import pyseccomp as seccomp

from engine.sandbox.confinement import MAX_FILES, READING, WRITING

_FUTEX_WAKE, _FUTEX_COMMAND_MASK = 1, 0x7F
_F_GETFD = 1
_READ_ONLY_CALLS = """
    read pread64 lseek fstat newfstatat stat lstat statx access faccessat getdents64 readlink readlinkat getcwd
    mprotect uname getpid getuid geteuid getgid getegid clock_gettime clock_getres gettimeofday
"""


def allowlist() -> seccomp.SyscallFilter:
    """A filter that allows two pipes and private memory. A guest cannot sleep, send a signal or open anything."""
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


def reading_allowlist() -> seccomp.SyscallFilter:
    """The allowlist plus what importing takes: reading and mapping files. Only for a jailed guest."""
    rules = allowlist()
    for call in _READ_ONLY_CALLS.split():
        rules.add_rule(seccomp.ALLOW, call)
    changing = os.O_ACCMODE | os.O_CREAT | os.O_TRUNC
    for call, argument in (
        ("openat", seccomp.Arg(2, seccomp.MASKED_EQ, changing, os.O_RDONLY)),
        ("mmap", seccomp.Arg(3, seccomp.MASKED_EQ, mmap.MAP_PRIVATE | mmap.MAP_SHARED, mmap.MAP_PRIVATE)),
        ("fcntl", seccomp.Arg(1, seccomp.EQ, _F_GETFD)),
        # A guest that closed its pipes would seem to have been killed, which is never its fault.
        *(("close", seccomp.Arg(0, seccomp.EQ, file)) for file in range(MAX_FILES) if file not in (READING, WRITING)),
    ):
        rules.add_rule(seccomp.ALLOW, call, argument)
    return rules


def compiled(rules: seccomp.SyscallFilter) -> bytes:
    """The filter as BPF. It goes through a pipe, which holds the largest program and works in a workspace too."""
    reading, writing = os.pipe()
    with os.fdopen(reading, "rb") as program:
        with os.fdopen(writing, "wb") as file:
            rules.export_bpf(file)
        return program.read()
