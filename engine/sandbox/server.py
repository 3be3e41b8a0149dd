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
from functools import partial
from pkgutil import resolve_name
from typing import Any, NoReturn

from engine.sandbox import confinement, guest
from engine.sandbox.channel import Channel
from engine.sandbox.orders import END, ORDER, OUTCOME


def main(program: str, *modules: str) -> None:
    gc.disable()
    for name in (program, *modules):
        resolve_name(name)
    rules = confinement.allowlist()
    gc.freeze()  # Children's collections then leave the shared pages alone.
    gc.enable()
    host, server = socket.socket(fileno=0), os.getpid()
    while True:
        order, pipes, _, _ = socket.recv_fds(host, ORDER.size, 2)
        if not order:
            os._exit(0)
        verb, pid, *limits = ORDER.unpack(order)
        if verb == END:
            host.send(OUTCOME.pack(*_end(pid)))
            continue
        try:
            pid = os.fork()
        except OSError as error:  # The games that are running can go on.
            pid = -(error.errno or errno.EAGAIN)
        if pid == 0:
            _become_guest(program, pipes, rules, server, *limits)
        for pipe in pipes:
            os.close(pipe)
        host.send(OUTCOME.pack(pid, 0))


def _become_guest(
    program: str, pipes: list[int], rules: Any, server: int, memory_bytes: float, cpu_seconds: float, output: float
) -> NoReturn:
    os.dup2(pipes[0], confinement.READING)
    os.dup2(pipes[1], confinement.WRITING)
    os.closerange(confinement.READING + 1, confinement.WRITING)
    os.closerange(confinement.WRITING + 1, max(pipes) + 1)
    confine = partial(confinement.confine, rules, server, memory_bytes, cpu_seconds)
    guest.serve(Channel(confinement.READING, confinement.WRITING), program, output, confine)


def _end(pid: int) -> tuple[int, float]:
    """Children are reaped only here, so their ids stay theirs for as long as the host may use them."""
    os.kill(pid, signal.SIGKILL)
    _, status, usage = os.wait4(pid, 0)
    return os.waitstatus_to_exitcode(status), usage.ru_utime + usage.ru_stime


if __name__ == "__main__":
    # Hosts' choices are inherited, and children that are reaped for us could not be waited for.
    signal.signal(signal.SIGCHLD, signal.SIG_DFL)
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    signal.pthread_sigmask(signal.SIG_SETMASK, ())
    main(*sys.argv[1:])
