"""Sharing the machine between runs that are on the clock."""

import threading
from collections import deque

from harnesses.models.budget import POLL_SECONDS
from studio.jobs import Control


class Cores:
    """First come, first served, so that whoever needs them all is not starved by those who need one."""

    def __init__(self, count: int) -> None:
        self.count = self._free = count
        self._queue: deque[object] = deque()
        self._changed = threading.Condition()

    def take(self, count: int, control: Control) -> None:
        """Waits for them. If it raises, none were taken."""
        with self._changed:
            self._queue.append(ticket := object())
            try:
                while self._queue[0] is not ticket or self._free < count:
                    control.check()
                    self._changed.wait(POLL_SECONDS)
                self._free -= count
            finally:
                self._queue.remove(ticket)
                self._changed.notify_all()

    def give_back(self, count: int) -> None:
        with self._changed:
            self._free += count
            self._changed.notify_all()


class Share:
    """What one run holds, and its clock, which runs only while it holds something. For one thread."""

    def __init__(self, cores: Cores, control: Control) -> None:
        self.all = cores.count
        self._cores, self._control, self._held = cores, control, 0
        self._watch = Control()
        self._watch.pause()

    def clock(self) -> float:
        return self._watch.clock()

    def hold(self, count: int) -> None:
        """Going up gives everything back first, or two runs could wait for each other. A pause waits here."""
        if count > self._held or self._control.paused:
            self._keep(0)
            if count:
                self._control.wait_while_paused()
                self._cores.take(count, self._control)
                self._held = count
                self._watch.resume()
        else:
            self._keep(count)

    def _keep(self, count: int) -> None:
        self._cores.give_back(self._held - count)
        self._held = count
        if not count:
            self._watch.pause()
