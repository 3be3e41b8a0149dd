"""A place in a recording that moves with the clock."""

from pathlib import Path
from typing import Literal, NamedTuple

import numpy as np

from engine.errors import InputError
from engine.match.recording import Recording
from engine.match.sides import SIDES, Side
from engine.rules import GAME

SPEEDS = (0.1, 0.25, 0.5, 1.0, 2.0, 4.0, 8.0)

# A robot has flipped once it lies on its side, and can flip again only after it has stood up.
_FLIPPED, _UPRIGHT = 0.9, 0.3
_ROWS_A_SCAN = 2000


class Mark(NamedTuple):
    tick: int
    kind: Literal["contact", "flip", "ending"]
    text: str
    side: Side | None = None


class Clip(NamedTuple):
    recording: Recording
    ending: str = ""  # in a sentence, where it is known


def read_recording(path: Path) -> Recording:
    try:
        recording = Recording.from_bytes(path.read_bytes())
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from error
    if not len(recording):
        raise InputError(f"{path} is a recording with nothing in it.")
    return recording


class Playback:
    """While `growing`, it waits at the last row for more. Marks are found a stretch at a time, by `advance`."""

    def __init__(self, recording: Recording, *, growing: bool = False) -> None:
        self.recording, self.growing = recording, growing
        self.playing, self.speed = True, 1.0
        self.marks: list[Mark] = []
        self._position, self._scanned = 0.0, 0
        self._flipped = dict.fromkeys(SIDES, False)

    @property
    def tick(self) -> int:
        return int(self._position)

    @property
    def last_tick(self) -> int:
        return len(self.recording) - 1

    @property
    def idle(self) -> bool:
        """Whether `advance` would change nothing."""
        return not (self.playing or self.growing) and self._scanned == len(self.recording)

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
        """`seconds` have passed on the clock."""
        self._scan()
        if self.playing:
            self.seek(self._position + seconds * self.speed / GAME.control_dt)
            self.playing = self.growing or self.tick < self.last_tick

    def _scan(self) -> None:
        start = self._scanned
        if start == len(self.recording):
            return
        signals = self.recording.signals(start, start + _ROWS_A_SCAN)
        touching = signals["touching"]
        self._scanned += len(touching)
        if touching.any() and all(mark.kind != "contact" for mark in self.marks):
            self.marks.append(Mark(start + int(np.argmax(touching)), "contact", "First contact"))
        for side, name in zip(SIDES, self.recording.names, strict=True):
            for tick, tipping in enumerate(signals[f"{side}_tipping"].tolist(), start):
                if tipping >= _FLIPPED and not self._flipped[side]:
                    self.marks.append(Mark(tick, "flip", f"{name} flips", side))
                self._flipped[side] = tipping >= (_UPRIGHT if self._flipped[side] else _FLIPPED)
