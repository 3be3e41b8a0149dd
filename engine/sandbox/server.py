"""The fork server: a small process that has imported a program, and forks confined copies of itself.

Its arguments are the program and the modules to import. Its standard input is a socket to the host. It ends
when that closes, and the kernel then kills its children. It never sees what they are sent.
"""

import errno
import gc
import os
import signal
import socket
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import NoReturn

from engine.sandbox import confinement, guest
from engine.sandbox.channel import Channel
from engine.sandbox.fork_protocol import BOOT_CODE, BOOT_RULES, COMMAND, END, REPLY


def main(program: str, *modules: str) -> None:
    gc.disable()
    for name in (program, *modules):
        guest.find_program(name)
    jailed = BOOT_CODE in sys.path
    confine = partial(confinement.confine, _take_rules() if jailed else _make_rules(), jailed, os.getpid())
    os.environ.clear()  # Once, since every page that a guest writes to is copied.
    gc.freeze()  # Children's collections then leave the shared pages alone.
    gc.enable()
    host = socket.socket(fileno=0)
    while True:
        command, pipes, _, _ = socket.recv_fds(host, COMMAND.size, 2)
        if not command:
            os._exit(0)
        verb, pid, *limits = COMMAND.unpack(command)
        if verb == END:
            host.send(REPLY.pack(*_end(pid)))
            continue
        try:
            pid = os.fork()
        except OSError as error:  # The games that are running can go on.
            host.send(REPLY.pack(-(error.errno or errno.EAGAIN), 0))
        else:
            if pid == 0:
                host.send(REPLY.pack(os.getpid(), 0))
                _become_guest(program, pipes, confine, *limits)
        for pipe in pipes:
            os.close(pipe)


def _make_rules() -> bytes:
    from engine.sandbox import filters  # In bubblewrap there is no libseccomp binding.

    return filters.compiled(filters.allowlist())


def _take_rules() -> bytes:
    """Read the seccomp program and delete the boot files, which leaves nothing of ours for a guest to read."""
    rules = Path(BOOT_RULES).read_bytes()
    sys.path.remove(BOOT_CODE)
    for file in (BOOT_CODE, BOOT_RULES):
        Path(file).unlink()
    return rules


def _become_guest(
    program: str, pipes: list[int], confine: Callable[..., None], memory: float, cpu_seconds: float, output: float
) -> NoReturn:
    os.dup2(pipes[0], confinement.READING)
    os.dup2(pipes[1], confinement.WRITING)
    os.closerange(confinement.READING + 1, confinement.WRITING)
    os.closerange(confinement.WRITING + 1, max(pipes) + 1)
    confine = partial(confine, memory, cpu_seconds)
    guest.serve(Channel(confinement.READING, confinement.WRITING), program, output, confine)


def _end(pid: int) -> tuple[int, float]:
    """Kill and reap a guest. Only this reaps them, so their ids stay valid for as long as the host may use them."""
    os.kill(pid, signal.SIGKILL)
    _, status, usage = os.wait4(pid, 0)
    return os.waitstatus_to_exitcode(status), usage.ru_utime + usage.ru_stime


if __name__ == "__main__":
    # Hosts' choices are inherited, and children that are reaped for us could not be waited for.
    signal.signal(signal.SIGCHLD, signal.SIG_DFL)
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    signal.pthread_sigmask(signal.SIG_SETMASK, ())
    main(*sys.argv[1:])
