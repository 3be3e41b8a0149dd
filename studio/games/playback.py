"""Playing a recording back: the current tick, the speed, and the marks on the timeline."""

from collections.abc import Sized
from pathlib import Path
from typing import Literal, NamedTuple

import numpy as np

from engine.arena.sides import SIDES, Side, opponent_of
from engine.errors import InputError
from engine.match.cause_rules import FLIPPED
from engine.match.explain import told_apart
from engine.match.moments import find_moments
from engine.match.recording import MAX_MEGABYTES, Recording
from engine.rules import GAME
from studio.games.scene import Scene

SPEEDS = (0.1, 0.25, 0.5, 1.0, 2.0, 4.0, 8.0)

# A robot has flipped once it lies on its side, and can flip again only after it has stood up.
_UPRIGHT = 0.3
_ROWS_A_SCAN = 2000


class Mark(NamedTuple):
    """A moment that the timeline points out."""

    tick: int
    kind: Literal["contact", "under", "lifted", "flip", "ending"]
    text: str
    side: Side | None = None


class Clip(NamedTuple):
    """A recording with the sentence that says how it ended."""

    recording: Recording
    ending: str = ""  # empty if it is not known


def read_recording(path: Path) -> Recording:
    try:
        if path.stat().st_size > MAX_MEGABYTES * 10**6:
            raise InputError(f"{path} is over the limit of {MAX_MEGABYTES:,} MB for a recording.")
        recording = Recording.from_bytes(path.read_bytes())
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from error
    if not len(recording):
        raise InputError(f"{path} is a recording with nothing in it.")
    if Scene(recording.model_xml, dark=True).model.nq != recording.nq:
        raise InputError(f"{path} is damaged: its poses do not fit its robots.")
    return recording


def wheel_marks(recording: Recording) -> list[Mark]:
    """Marks for who got under whom, and whose wheels left the ground. This is too slow for the UI thread."""
    names = dict(zip(SIDES, told_apart(*recording.names), strict=True))
    marks = []
    for tick, kind, side in find_moments(recording):
        name, opponent = names[side], names[opponent_of(side)]
        text = f"{name} gets under {opponent}" if kind == "under" else f"The wheels of {name} leave the ground"
        marks.append(Mark(tick, kind, text, side))
    return marks


def marks_of(recording: Recording, ending: str) -> list[Mark]:
    """All the marks that the window's timeline has, in order."""
    playback = Playback(recording)
    playback.playing = False
    while not playback.idle:
        playback.advance(0)
    playback.finish(ending)
    return sorted([*playback.marks, *wheel_marks(recording)], key=lambda mark: mark.tick)


class Playhead:
    """The current position among `frames`, `tick_seconds` apart. While `growing`, it waits at the last for more."""

    def __init__(self, frames: Sized, tick_seconds: float, *, growing: bool = False) -> None:
        self._frames, self.tick_seconds, self.growing = frames, tick_seconds, growing
        self.playing, self.speed = True, 1.0
        self.marks: list[Mark] = []
        self._position = 0.0

    @property
    def tick(self) -> int:
        return int(self._position)

    @property
    def last_tick(self) -> int:
        return len(self._frames) - 1

    @property
    def idle(self) -> bool:
        """Whether `advance` would change nothing."""
        return not (self.playing or self.growing)

    def finish(self, ending: str) -> None:
        self.growing = False
        self.marks.append(Mark(self.last_tick, "ending", ending))

    def seek(self, tick: float) -> None:
        self._position = min(max(tick, 0), self.last_tick)

    def step(self, ticks: int) -> None:
        self.playing = False
        self.seek(self.tick + ticks)

    def toggle(self) -> None:
        self.playing = not self.playing
        if self.playing and self.tick == self.last_tick and not self.growing:
            self.seek(0)

    def advance(self, seconds: float) -> None:
        """Moves on by `seconds` of real time, if it is playing."""
        if self.playing:
            self.seek(self._position + seconds * self.speed / self.tick_seconds)
            self.playing = self.growing or self.tick < self.last_tick


class Playback(Playhead):
    """The playhead of a game's recording. `advance` finds the marks a few thousand ticks at a time."""

    def __init__(self, recording: Recording, *, growing: bool = False) -> None:
        super().__init__(recording, GAME.control_dt, growing=growing)
        self.recording, self._scanned = recording, 0
        self._flipped = dict.fromkeys(SIDES, False)

    @property
    def idle(self) -> bool:
        return super().idle and self._scanned == len(self.recording)

    def advance(self, seconds: float) -> None:
        self._scan()
        super().advance(seconds)

    def _scan(self) -> None:
        start = self._scanned
        if start == len(self.recording):
            return
        signals = self.recording.signals(start, start + _ROWS_A_SCAN)
        touching = signals["touching"]
        self._scanned += len(touching)
        if touching.any() and all(mark.kind != "contact" for mark in self.marks):
            self.marks.append(Mark(start + int(np.argmax(touching)), "contact", "First contact"))
        for side, name in zip(SIDES, told_apart(*self.recording.names), strict=True):
            on_platform = signals[f"{side}_edge_distance"] >= 0  # Every robot turns over as it falls.
            for tick, tipping in enumerate((signals[f"{side}_tipping"] * on_platform).tolist(), start):
                if tipping >= FLIPPED and not self._flipped[side]:
                    self.marks.append(Mark(tick, "flip", f"{name} flips", side))
                self._flipped[side] = tipping >= (_UPRIGHT if self._flipped[side] else FLIPPED)
