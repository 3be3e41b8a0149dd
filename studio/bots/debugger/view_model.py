"""The debugger's state: a traced game, a tick in it, the opened branches and the plotted numbers."""

from collections.abc import Callable
from concurrent.futures import Future
from functools import partial
from typing import Any

from engine.match.result import Result
from engine.rules import GAME
from engine.util.arrays import Floats
from studio.background.events import Event, Post, when_done
from studio.background.workers import Workers
from studio.bots.debugger import inspector
from studio.bots.debugger.curve import Curve
from studio.bots.debugger.inspector import Sight
from studio.bots.debugger.tree import Address
from studio.games.live_game import LiveGame
from studio.util.failures import describe_failure

MAX_CURVES = 6
_NO_GAME = "Press Run (F5), or click a game in Tests, to see what the controller saw, thought and did at every tick."


class Debugger:
    """Asks its worker one thing at a time, and only while `active`, so the answer on show is never far behind."""

    def __init__(self, post: Post) -> None:
        self.live: LiveGame | None = None
        self.sight: Sight | None = None
        self.opened: set[Address] = {(inspector.COMMANDS,), (inspector.VARIABLES,), (inspector.PRINTED,)}
        self.opened.add((inspector.OBSERVATION,))
        self.curves: dict[Address, Curve] = {}
        self.changed: Event[[]] = Event()
        self.curves_changed: Event[[]] = Event()
        self._post = post
        self._worker: Workers | None = None
        self._expected: Result | None = None
        self._tick, self._length, self._trouble = 0, 0, _NO_GAME
        self.active = self._busy = self._stale = self._just_looked = False

    @property
    def remark(self) -> str:
        """Why there is nothing to see, or why it cannot be believed."""
        live, sight = self.live, self.sight
        if self._trouble or not live:
            return self._trouble
        if live.result and self._expected and live.result.qpos != self._expected.qpos:
            return "This game went differently when it was played again, so these values are not the recording's."
        if sight and sight.rows:
            return ""
        reached = f"{max(0, self._length - 1) * GAME.control_dt:.1f} s"
        if live.running or (live.recording and not sight):
            return f"Playing the game again to trace it: at {reached}…" if sight else "Loading…"
        return live.failure or f"The trace ends at {reached}: the game was stopped, or there was no room for more."

    def follow(self, live: LiveGame, expected: Result | None = None) -> None:
        """`expected` is how the game ended when it was first played. Plots carry over from the last game."""
        self.forget("")
        self.live, self._expected = live, expected
        self.curves = {address: Curve(live.game.max_t) for address in self.curves}
        for event in (live.grew, live.ended):
            event.connect(partial(self._grew, live))
        self.changed.emit()

    def forget(self, reason: str) -> None:
        live, self.live, self.sight, self._length, self._trouble = self.live, None, None, 0, reason
        if live:
            live.discard_trace()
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
        """Past the limit, the oldest plot gives way."""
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
        if self._worker:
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
        """Looks and plots take turns, so that neither starves the other."""
        live = self.live
        if self._busy or not (self.active and live and live.recording) or self._trouble:
            return
        complete = self._length - live.running  # The newest tick of a running game has no commands yet.
        missing = ((address, curve, curve.missing(max(0, complete))) for address, curve in self.curves.items())
        wanted = next((each for each in missing if each[2]), None)
        if self._stale and not (wanted and self._just_looked):
            self._stale, self._just_looked = False, True
            self._submit(live, partial(inspector.look, live.trace, self._tick, set(self.opened)), self._see)
        elif wanted:
            address, curve, ticks = wanted
            self._just_looked = False
            self._submit(live, partial(inspector.sample, live.trace, address, ticks), partial(self._plot, curve, ticks))

    def _submit(self, live: LiveGame, job: Callable[[], Any], take: Callable[[Any], None]) -> None:
        def receive(future: Future[Any]) -> None:
            self._busy = False
            if live is self.live:
                if error := future.exception():
                    self._trouble, self.sight = describe_failure(error), None
                    self.changed.emit()
                else:
                    take(future.result())
            self._ask()

        self._busy, self._worker = True, self._worker or Workers(1)
        when_done(self._worker.submit(job), self._post, receive)

    def _see(self, sight: Sight) -> None:
        self.sight, self._length = sight, sight.length
        self.changed.emit()

    def _plot(self, curve: Curve, ticks: list[int], values: list[float]) -> None:
        curve.fill(ticks, values)
        self.curves_changed.emit()
