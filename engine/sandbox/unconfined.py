"""Guests that the kernel does not confine, for any operating system. Run as a module, this is the guest's side."""

import os
import subprocess
import sys
from contextlib import suppress

import psutil

from engine.sandbox import guest
from engine.sandbox.channel import DATA, MAX_GUEST_MESSAGE, Channel
from engine.sandbox.child import Program, State, start_python
from engine.sandbox.errors import SandboxFailure
from engine.sandbox.limits import Limits

# A process of its own, because a guest that is stuck in C code runs no other thread.
_KILL_WHEN_HOST_ENDS = "import os, sys; sys.stdin.read(); os.kill(int(sys.argv[1]), 9)"


class UnconfinedChild:
    def __init__(self, program: Program, limits: Limits) -> None:
        (their_reading, writing), (reading, their_writing) = os.pipe(), os.pipe()
        self.channel = Channel(reading, writing, MAX_GUEST_MESSAGE)
        try:
            arguments = ("-m", __name__, program.entry, str(limits.output_bytes))
            self._launched = start_python(*arguments, stdin=their_reading, stdout=their_writing)
        finally:
            os.close(their_reading)
            os.close(their_writing)
        try:
            self.pid = int(self.channel.read()[1])  # On Windows the launched process is only a go-between.
        except (EOFError, ValueError) as error:
            self.channel.close()
            status = self._launched.wait()
            raise SandboxFailure(f"The process for {program.entry} did not start: exit status {status}.") from error
        self._killer = start_python("-S", "-c", _KILL_WHEN_HOST_ENDS, str(self.pid), stdin=subprocess.PIPE)
        self._process = psutil.Process(self.pid)
        self._memory_bytes = self._process.memory_info().rss + limits.memory_bytes
        self._cpu_seconds = 0.0

    def cpu_seconds(self) -> float:
        if self._launched.returncode is None:
            with suppress(psutil.NoSuchProcess):  # The last reading stands.
                self._cpu_seconds = sum(self._process.cpu_times()[:2])
        return self._cpu_seconds

    def state(self) -> State:
        with suppress(psutil.NoSuchProcess):
            status = self._process.status()
            if status == psutil.STATUS_STOPPED:
                return "stopped"
            # Elsewhere a sleeping process also reads as running.
            if status == psutil.STATUS_SLEEPING or sys.platform != "linux":
                return "asleep"
        return "working"

    def exceeds_memory(self) -> bool:
        with suppress(psutil.NoSuchProcess):
            return bool(self._process.memory_info().rss > self._memory_bytes)
        return False

    def signal(self, number: int) -> None:
        with suppress(psutil.NoSuchProcess):
            self._process.send_signal(number)

    def end(self) -> int | None:
        if self._launched.returncode is None:
            self.cpu_seconds()
            with suppress(psutil.NoSuchProcess):
                self._process.kill()
            self._killer.kill()
            self._killer.communicate()
        return self._launched.wait()


def main(program: str, output_bytes: str) -> None:
    channel = Channel(os.dup(0), os.dup(1))
    for stream in (0, 1):  # What C libraries print must not reach the channel.
        os.dup2(2, stream)
    guest.serve(channel, program, float(output_bytes), lambda: channel.write(DATA, b"%d" % os.getpid()))


if __name__ == "__main__":
    main(*sys.argv[1:])
