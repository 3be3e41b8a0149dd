"""The debugger's state: a traced game, a tick in it, the opened branches and the plotted numbers."""

from collections.abc import Sequence
from functools import partial

import numpy as np

from engine.match.result import Result
from engine.rules import GAME
from engine.util.arrays import Floats
from studio.background.events import Event, Post
from studio.background.task import Task
from studio.background.workers import Workers
from studio.bots.debugger import inspector
from studio.bots.debugger.inspector import TickSnapshot
from studio.bots.debugger.tree import Address
from studio.games.live_game import LiveGame

MAX_CURVES = 6
_MAX_IDLE_SECONDS = 120
_STRIDES = (256, 32, 4, 1)
_MAX_AT_ONCE = 4000
_NO_GAME = "Press Run (F5), or click a game in Tests, to see what the controller saw and did at every tick."


class Curve:
    """The values of one plotted number over a whole game, fetched from coarse to fine."""

    def __init__(self, max_t: int) -> None:
        self._values, self._known = np.full(max_t + 1, np.nan), np.zeros(max_t + 1, bool)

    def missing(self, length: int) -> list[int]:
        """The ticks to fetch next, out of the first `length`."""
        for stride in _STRIDES:
            if len(ticks := np.flatnonzero(~self._known[:length:stride])):
                return [stride * int(tick) for tick in ticks[:_MAX_AT_ONCE]]
        return []

    def fill(self, ticks: Sequence[int], values: Sequence[float]) -> None:
        """Records fetched values. There may be values for only the first of the ticks."""
        answered = list(ticks[: len(values)])
        self._values[answered], self._known[answered] = values, True

    def values(self, length: int) -> Floats:
        """The value at each tick, or NaN if there is none. A tick that is not fetched yet repeats the one before."""
        return np.asarray(self._values[np.maximum.accumulate(np.arange(length) * self._known[:length])])


class Debugger:
    """Reads a game's trace in a worker. It asks one thing at a time, and only while `active`, so it never lags far."""

    def __init__(self, post: Post) -> None:
        self.live: LiveGame | None = None
        self.snapshot: TickSnapshot | None = None
        self.opened: set[Address] = {(section,) for section in inspector.SECTIONS}
        self.curves: dict[Address, Curve] = {}
        self.changed: Event[[]] = Event()
        self.curves_changed: Event[[]] = Event()
        self._worker = Workers(1, _MAX_IDLE_SECONDS)
        self._task = Task(self._worker, post, self._fail)
        self._expected: Result | None = None
        self._tick = self._length = 0
        self._error = _NO_GAME
        self.active = self._stale = self._just_inspected = False

    @property
    def status(self) -> str:
        """A sentence on why there is nothing to see, or why it cannot be believed. Empty if all is well."""
        live, snapshot = self.live, self.snapshot
        if self._error or not live:
            return self._error
        if live.result and self._expected and live.result.qpos != self._expected.qpos:
            return "This game went differently when it was played again, so these values are not the recording's."
        if snapshot and snapshot.rows:
            return ""
        reached = f"{max(0, self._length - 1) * GAME.control_dt:.1f} s"
        if live.running or (live.recording and not snapshot):
            return f"Playing the game again to trace it: at {reached}…" if snapshot else "Loading…"
        return live.failure or f"The trace ends at {reached}: the game was stopped, or there was no room for more."

    def follow(self, live: LiveGame, expected: Result | None = None) -> None:
        """Debugs this game, with the last one's plots. `expected` is how it ended when it was first played."""
        self.forget("")
        self.live, self._expected = live, expected
        self.curves = {address: Curve(live.game.max_t) for address in self.curves}
        for event in (live.grew, live.ended):
            event.connect(partial(self._grew, live))
        self.changed.emit()

    def forget(self, reason: str) -> None:
        self._task.cancel()
        if self.live:
            self.live.discard_trace()
        self.live = self.snapshot = None
        self._length = 0
        self._error = reason
        self.changed.emit()
        self.curves_changed.emit()

    def set_active(self, active: bool) -> None:
        self.active = active
        self._refresh()

    def seek(self, tick: int) -> None:
        self._tick = tick
        self._refresh()

    def set_opened(self, address: Address, opened: bool) -> None:
        if opened != (address in self.opened):
            self.opened ^= {address}
            self._refresh()

    def toggle_plot(self, address: Address) -> None:
        """Adds or removes the plot of a number. Past the limit, the oldest plot is removed."""
        if not self.curves.pop(address, None) and self.live:
            self.curves = dict([*self.curves.items(), (address, Curve(self.live.game.max_t))][-MAX_CURVES:])
        self.curves_changed.emit()
        self._ask()

    def clear_plots(self) -> None:
        self.curves = {}
        self.curves_changed.emit()

    def plots(self) -> dict[Address, Floats]:
        return {address: curve.values(self._length) for address, curve in self.curves.items()}

    def close(self) -> None:
        self.forget("")
        self._worker.shutdown(cancel_futures=True)

    def _grew(self, live: LiveGame) -> None:
        if live is self.live:
            if not live.recording:
                self.changed.emit()
            self._refresh()

    def _refresh(self) -> None:
        self._stale = True
        self._ask()

    def _ask(self) -> None:
        """Sends the worker its next question. Snapshots and plots take turns, so that neither starves the other."""
        live = self.live
        if self._task.busy or not (self.active and live and live.recording) or self._error:
            return
        complete = self._length - 1 if live.running else self._length  # The newest tick has no commands yet.
        missing = ((address, curve, curve.missing(max(0, complete))) for address, curve in self.curves.items())
        wanted = next((each for each in missing if each[2]), None)
        if self._stale and not (wanted and self._just_inspected):
            self._stale, self._just_inspected = False, True
            opened = set(self.opened)
            self._task.run(partial(inspector.inspect_tick, live.trace, self._tick, opened), self._take_snapshot)
        elif wanted:
            address, curve, ticks = wanted
            self._just_inspected = False
            sample = partial(inspector.sample, live.trace, address, ticks)
            self._task.run(sample, partial(self._take_values, curve, ticks))

    def _fail(self, message: str) -> None:
        self._error, self.snapshot = message, None
        self.changed.emit()

    def _take_snapshot(self, snapshot: TickSnapshot) -> None:
        self.snapshot, self._length = snapshot, snapshot.length
        self.changed.emit()
        self._ask()

    def _take_values(self, curve: Curve, ticks: list[int], values: list[float]) -> None:
        curve.fill(ticks, values)
        self.curves_changed.emit()
        self._ask()
