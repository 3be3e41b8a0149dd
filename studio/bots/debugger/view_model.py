"""The debugger's state: a traced game, a tick in it, the opened branches, and the plots and bands."""

from collections.abc import Callable
from functools import partial
from typing import Any

from engine.match.result import Result
from engine.rules import GAME
from engine.util.arrays import Floats
from studio.background.events import Event, Post
from studio.background.task import Task
from studio.background.workers import Workers
from studio.bots.debugger import inspector
from studio.bots.debugger.curves import Curve, TextCurve
from studio.bots.debugger.inspector import TickSnapshot
from studio.bots.debugger.tree import Address, name_of, without_groups
from studio.games.bands import Band
from studio.games.live_game import LiveGame

MAX_CURVES, MAX_BANDS = 6, 3
_MAX_SUGGESTED_BANDS = 2
_MAX_TEXTS_CARRIED_OVER = 8  # Up to here, a text keeps its colour from game to game.
_MAX_IDLE_SECONDS = 120
_NO_GAME = "Press Run (F5), or click a game in Tests, to see what the controller saw and did at every tick."


class Debugger:
    """Reads a game's trace in a worker. It has one request under way at a time, so none pile up.

    Snapshots and plots are read only while it is `active`. Bands are on the timeline, so once it has been active they
    are read for every game.
    """

    def __init__(self, post: Post) -> None:
        self.live: LiveGame | None = None
        self.snapshot: TickSnapshot | None = None
        self.opened: set[Address] = {(section,) for section in inspector.SECTIONS}
        self.curves: dict[Address, Curve] = {}
        self.texts: dict[Address, TextCurve] = {}
        self.query = ""
        self.changed: Event[[]] = Event()
        self.curves_changed: Event[[]] = Event()
        self._worker = Workers(1, _MAX_IDLE_SECONDS)
        self._task = Task(self._worker, post, self._fail)
        self._expected: Result | None = None
        self._tick = self._length = 0
        self._error = _NO_GAME
        self._unwanted: set[Address] = set()  # bands that the user took away, which are not suggested again
        self.active = self._stale = self._just_inspected = self._used = self._modes_due = False

    @property
    def status(self) -> str:
        """A sentence on why there is nothing to see, or why it cannot be believed. Empty if all is well."""
        live, snapshot = self.live, self.snapshot
        if self._error or not live:
            return self._error
        if live.result and self._expected and live.result.qpos != self._expected.qpos:
            return "This game went differently when it was played again, so these values are not the recording's."
        if snapshot and snapshot.tick < snapshot.length:
            return ""
        reached = f"{max(0, self._length - 1) * GAME.control_dt:.1f} s"
        if live.running or (live.recording and not snapshot):
            return f"Playing the game again to trace it: at {reached}…" if snapshot else "Loading…"
        return live.failure or f"The trace ends at {reached}: the game was stopped, or there was no room for more."

    def follow(self, live: LiveGame, expected: Result | None = None) -> None:
        """Debugs this game, with the last one's plots and bands. `expected` is how it first ended."""
        self.forget("")
        self.live, self._expected, self._modes_due = live, expected, True
        known = {address: curve.texts[:_MAX_TEXTS_CARRIED_OVER] for address, curve in self.texts.items()}
        self.texts = {address: TextCurve(live.game.max_t, texts) for address, texts in known.items()}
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
        self._used |= active
        self._refresh()

    def seek(self, tick: int) -> None:
        self._tick = tick
        self._refresh()

    def set_query(self, query: str) -> None:
        """Shows only the names that hold this text, at any depth."""
        self.query = query.strip()
        self._refresh()

    def set_opened(self, address: Address, opened: bool) -> None:
        if opened != (address in self.opened):
            self.opened ^= {address}
            self._refresh()

    def toggle_plot(self, address: Address) -> None:
        """Adds or removes the plot of a number. Past the limit, the oldest plot is removed."""
        address = without_groups(address)
        if not self.curves.pop(address, None) and self.live:
            self.curves = dict([*self.curves.items(), (address, Curve(self.live.game.max_t))][-MAX_CURVES:])
        self.curves_changed.emit()
        self._ask()

    def toggle_band(self, address: Address) -> None:
        """Adds or removes the band of a text. Past the limit, the oldest band is removed."""
        address = without_groups(address)
        if self.texts.pop(address, None):
            self._unwanted.add(address)
        elif self.live:
            self.texts = dict([*self.texts.items(), (address, TextCurve(self.live.game.max_t))][-MAX_BANDS:])
        self.curves_changed.emit()
        self._ask()

    def clear_plots(self) -> None:
        self.curves = {}
        self.curves_changed.emit()

    def plots(self) -> dict[Address, Floats]:
        return {address: curve.values(self._length) for address, curve in self.curves.items()}

    def bands(self) -> list[Band]:
        """The bands of the chosen texts that this game has."""
        return [
            curve.band(name_of(at), self._length) for at, curve in self.texts.items() if curve.found and self._length
        ]

    def close(self) -> None:
        self.forget("")
        self._worker.shutdown(cancel_futures=True)

    def _grew(self, live: LiveGame) -> None:
        if live is self.live:
            if not live.recording:
                self.changed.emit()
            self._modes_due |= not live.running  # Only the whole game shows which texts change.
            self._refresh()

    def _refresh(self) -> None:
        self._stale = True
        self._ask()

    def _ask(self) -> None:
        """Sends the worker its next question. Snapshots and curves take turns, so that neither starves the other."""
        live = self.live
        if self._task.busy or not (self._used and live and live.recording) or self._error:
            return
        fetch = self._next_fetch(live)
        if self._stale and not (fetch and self._just_inspected):
            self._stale, self._just_inspected = False, True
            if self.active:
                inspect = partial(inspector.inspect_tick, live.trace, self._tick, set(self.opened), self.query)
                self._task.run(inspect, self._take_snapshot)
            elif self._length < len(live.recording):
                self._task.run(partial(inspector.length_of, live.trace), self._take_length)
            else:
                self._ask()
        elif fetch:
            self._just_inspected = False
            fetch()

    def _next_fetch(self, live: LiveGame) -> Callable[[], None] | None:
        """A function that asks for the next piece of a band or a plot, if any is missing."""
        complete = max(0, self._length - 1 if live.running else self._length)  # The newest tick has no commands yet.
        if self._modes_due and complete and all(curve.fetched for curve in self.texts.values()):
            return partial(self._find_modes, live)
        curves: list[tuple[Address, Curve]] = [*self.texts.items(), *(self.curves.items() if self.active else ())]
        # The one that is furthest behind goes first. In a game that is still being played, none is ever complete.
        for address, curve in sorted(curves, key=lambda each: each[1].fetched):
            if ticks := curve.missing(complete):
                return partial(self._fetch, live, address, curve, ticks)
        return None

    def _fetch(self, live: LiveGame, address: Address, curve: Curve, ticks: list[int]) -> None:
        read = inspector.sample_texts if isinstance(curve, TextCurve) else inspector.sample
        fill = curve.fill_texts if isinstance(curve, TextCurve) else curve.fill
        self._task.run(partial(read, live.trace, address, ticks), partial(self._take, partial(fill, ticks)))

    def _find_modes(self, live: LiveGame) -> None:
        self._modes_due = False
        self._task.run(partial(inspector.modes_of, live.trace), partial(self._take, partial(self._suggest, live)))

    def _suggest(self, live: LiveGame, modes: list[Address]) -> None:
        """Gives the likeliest modes a band, if there is room. Bands that this game lacks make way for them."""
        for address in modes[:_MAX_SUGGESTED_BANDS]:
            if address not in self.texts and address not in self._unwanted:
                lacking = (at for at, curve in self.texts.items() if not curve.found)
                if len(self.texts) == MAX_BANDS and (unused := next(lacking, None)):
                    del self.texts[unused]
                if len(self.texts) < MAX_BANDS:
                    self.texts[address] = TextCurve(live.game.max_t)

    def _fail(self, message: str) -> None:
        self._error, self.snapshot = message, None
        self.changed.emit()

    def _take_snapshot(self, snapshot: TickSnapshot) -> None:
        self.snapshot, self._length = snapshot, snapshot.length
        self.changed.emit()
        self._ask()

    def _take_length(self, length: int) -> None:
        self._length = length
        self._ask()

    def _take(self, keep: Callable[[Any], None], answer: object) -> None:
        keep(answer)
        self.curves_changed.emit()
        self._ask()
