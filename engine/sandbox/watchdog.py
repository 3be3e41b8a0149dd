"""A thread that ends a guest which passes a limit, so that the host can simply block on its pipes."""

import signal
import sys
import threading
from collections.abc import Callable

from engine.errors import ArenaError
from engine.sandbox.child import Child
from engine.sandbox.errors import SandboxFailure, past_limit
from engine.sandbox.limits import Limits

_MAX_TICK, _MIN_TICK = 0.1, 0.005
_GRACE_SECONDS = 0.5


class Watchdog:
    """Enforces a guest's limits, erring in its favour. The host keeps `calls`, `waiting` and `host_seconds` current."""

    def __init__(self, child: Child, limits: Limits, noun: str) -> None:
        self.calls = 0
        self.waiting = False
        self.host_seconds = 0.0
        self.abandoned: Callable[[], bool] = lambda: False
        self.verdict: ArenaError | None = None
        self._child, self._limits, self._noun = child, limits, noun
        self._tick = max(_MIN_TICK, min(_MAX_TICK, limits.call_cpu_seconds / 4, limits.blocked_seconds / 4))
        self._seen_call, self._used, self._used_before_call = -1, 0.0, 0.0
        self._start_up_seconds = 0.0
        self._idle_seconds = 0.0
        self._stopping = threading.Event()
        self._thread = threading.Thread(target=self._watch, name="sandbox watchdog", daemon=True)

    def start(self) -> None:
        self._thread.start()

    def begin_game(self) -> None:
        """Start counting the game's CPU time. What the process has used so far was our own start-up."""
        self._start_up_seconds = self._child.cpu_seconds()

    def stop(self) -> None:
        self._stopping.set()
        if self._thread.is_alive():
            self._thread.join()

    def _watch(self) -> None:
        while not self.verdict:
            if self._stopping.wait(self._tick):
                return
            try:
                self.verdict = self._judge()
            except Exception as error:  # Unwatched, the host could wait for ever.
                self.verdict = SandboxFailure(f"A {self._noun}'s process could not be watched: {error!r}")
        if sys.platform != "win32":
            self._child.signal(signal.SIGUSR1)
            self._stopping.wait(_GRACE_SECONDS)
        self._child.signal(signal.SIGTERM if sys.platform == "win32" else signal.SIGKILL)

    def _judge(self) -> ArenaError | None:
        if self.abandoned():
            return SandboxFailure(f"Nobody is waiting for this {self._noun} any more.")
        limits, call = self._limits, self.calls
        used = self._child.cpu_seconds() + self.host_seconds
        idle = self.waiting and call == self._seen_call and used == self._used
        state = self._child.state() if idle else "working"
        # Ticks are counted, not timed, so a suspended machine adds only one.
        self._idle_seconds = 0.0 if state == "working" else self._idle_seconds + self._tick
        if call != self._seen_call:
            self._seen_call, self._used_before_call = call, used
        self._used = used
        if self._idle_seconds > limits.blocked_seconds:
            if state == "stopped":
                return SandboxFailure(f"A {self._noun}'s process was stopped from outside.")
            return past_limit("blocked_seconds", limits.blocked_seconds, self._noun)
        if not call:
            return None
        if used - self._used_before_call > limits.call_cpu_seconds:
            return past_limit("call_cpu_seconds", limits.call_cpu_seconds, self._noun)
        if used - self._start_up_seconds > limits.game_cpu_seconds:
            return past_limit("game_cpu_seconds", limits.game_cpu_seconds, self._noun)
        return past_limit("memory_bytes", limits.memory_bytes, self._noun) if self._child.exceeds_memory() else None
