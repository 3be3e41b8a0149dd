"""Confined guests, from the host's side: one fork server for each program, restarted if it dies."""

import atexit
import os
import socket
import struct
import subprocess
import sys
import threading
import time
from collections.abc import Sequence
from contextlib import ExitStack, suppress
from functools import cache
from importlib import import_module
from pathlib import Path

from engine.sandbox.bubblewrap import NoBubblewrap
from engine.sandbox.channel import MAX_GUEST_MESSAGE, Channel
from engine.sandbox.child import Program, State, start_python
from engine.sandbox.errors import SandboxFailure
from engine.sandbox.fork_protocol import COMMAND, END, FORK, REPLY
from engine.sandbox.jail import start_jailed_python
from engine.sandbox.limits import Limits

_TIMEOUT_SECONDS = 120
_CPUCLOCK_SCHED = 2
_CREDENTIALS = struct.Struct("3i")
_STATES: dict[bytes, State] = {b"S": "asleep", b"T": "stopped", b"t": "stopped"}


@cache
def kernel_sandbox_available() -> bool:
    if sys.platform != "linux":
        return False
    try:
        from engine.sandbox.confinement import kernel_takes_filters

        import_module("engine.sandbox.filters")
    except (ImportError, OSError, RuntimeError):  # libseccomp is missing
        return False
    return kernel_takes_filters()


class ForkServer:
    def __init__(self, program: Program) -> None:
        self.socket, theirs = socket.socketpair(socket.AF_UNIX, socket.SOCK_SEQPACKET)
        with theirs:
            theirs.setblocking(True)
            arguments = ("-m", "engine.sandbox.server", program.entry, *program.preloaded)
            start = start_jailed_python if program.jailed else start_python
            self._process = start(*arguments, stdin=theirs, stderr=subprocess.PIPE)
        self.socket.setsockopt(socket.SOL_SOCKET, socket.SO_PASSCRED, 1)
        self.socket.settimeout(_TIMEOUT_SECONDS)
        self._lock = threading.RLock()
        self._last_error = ""
        self.pid = self._process.pid

    def alive(self) -> bool:
        return self._process.poll() is None

    def request(self, command: bytes, pipes: Sequence[int] = ()) -> tuple[int, float, int]:
        """Send a command. Returns the reply's two fields, and the process id of its sender in our namespace."""
        with self._lock:
            try:
                socket.send_fds(self.socket, [command], pipes)
                reply, sender, _, _ = self.socket.recvmsg(REPLY.size, socket.CMSG_SPACE(_CREDENTIALS.size))
                if not reply:
                    raise ConnectionResetError("it has gone")
            except BaseException as error:
                self.stop()  # After Ctrl-C too: a late reply would be taken for the next command's.
                if self._last_error.startswith("bwrap:"):
                    raise NoBubblewrap(self._last_error) from error
                if isinstance(error, OSError):
                    raise SandboxFailure(f"The sandbox's server failed: {self._last_error or error}") from error
                raise
        number, seconds = REPLY.unpack(reply)
        return number, seconds, _CREDENTIALS.unpack(sender[0][2])[0]

    def stop(self) -> None:
        with self._lock:
            if self.socket.fileno() >= 0:
                self.socket.close()  # This is what ends a server inside bubblewrap.
                self._process.kill()
                errors = self._process.communicate()[1].decode(errors="replace")
                self._last_error = errors.strip().rpartition("\n")[2]


class _Servers:
    def __init__(self) -> None:
        self._running: dict[Program, ForkServer] = {}
        self._lock = threading.Lock()

    def get(self, program: Program) -> ForkServer:
        with self._lock:
            if program in self._running and not self._running[program].alive():
                self._running.pop(program).stop()
            if program not in self._running:
                self._running[program] = ForkServer(program)
            return self._running[program]

    def stop(self) -> None:
        for server in list(self._running.values()):
            server.stop()

    def disown(self) -> None:
        """Close the sockets in a forked copy of the host, whose hold on them would keep the servers alive."""
        for server in self._running.values():
            server.socket.close()
        self._running, self._lock = {}, threading.Lock()


servers = _Servers()
atexit.register(servers.stop)
if sys.platform == "linux":
    os.register_at_fork(after_in_child=servers.disown)


class ForkedChild:
    def __init__(self, program: Program, limits: Limits) -> None:
        command = COMMAND.pack(FORK, 0, limits.memory_bytes, limits.game_cpu_seconds, limits.output_bytes)
        with ExitStack() as theirs, ExitStack() as ours:
            their_reading, writing = os.pipe()
            theirs.callback(os.close, their_reading)
            ours.callback(os.close, writing)
            reading, their_writing = os.pipe()
            theirs.callback(os.close, their_writing)
            ours.callback(os.close, reading)
            try:
                self._fork(program, command, (their_reading, their_writing))
            except SandboxFailure:  # A server that has only just died still looked alive.
                self._fork(program, command, (their_reading, their_writing))
            ours.pop_all()
        self.channel = Channel(reading, writing, MAX_GUEST_MESSAGE)
        self._cpu_seconds = 0.0
        self._ended = False
        self._exit_code: int | None = None

    def _fork(self, program: Program, command: bytes, pipes: Sequence[int]) -> None:
        self._server = servers.get(program)
        self._inner_pid, _, self.pid = self._server.request(command, pipes)
        if self._inner_pid < 0:
            raise OSError(-self._inner_pid, os.strerror(-self._inner_pid))

    def _exists(self) -> bool:
        """Whether `pid` is still the guest's, as it is while the server lives and has not reaped it."""
        return not self._ended and self._server.alive()

    def cpu_seconds(self) -> float:
        if self._exists():
            with suppress(OSError):  # It has just gone; the last reading stands.
                self._cpu_seconds = time.clock_gettime(~self.pid << 3 | _CPUCLOCK_SCHED)
        return self._cpu_seconds

    def state(self) -> State:
        try:
            letter = Path(f"/proc/{self.pid}/stat").read_bytes().rpartition(b")")[2].split()[0]
        except OSError:  # /proc can be mounted to hide such processes. This one has used no CPU since the last look.
            return "asleep"
        return _STATES.get(letter, "working")

    def exceeds_memory(self) -> bool:
        return False  # The kernel refuses the allocation.

    def signal(self, number: int) -> None:
        if self._exists():
            with suppress(ProcessLookupError):
                os.kill(self.pid, number)

    def end(self) -> int | None:
        if not self._ended:
            self._ended = True
            with suppress(SandboxFailure):  # The server's children died with it.
                command = COMMAND.pack(END, self._inner_pid, 0, 0, 0)
                self._exit_code, self._cpu_seconds, _ = self._server.request(command)
        return self._exit_code
