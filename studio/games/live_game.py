"""A game that a worker plays while the window shows it."""

import logging
import shutil
import tempfile
import time
import weakref
from concurrent.futures import Executor
from contextlib import closing, suppress
from functools import partial
from pathlib import Path
from typing import NamedTuple

from engine.arena.sides import RED
from engine.match.game import Game, set_up
from engine.match.recording import Printed, Recording
from engine.match.result import Result
from engine.util.arrays import Floats
from engine.util.scratch_files import own_prefix
from studio.background.channel import Channel
from studio.background.events import Event, Post
from studio.background.pool import Cancelled
from studio.background.streaming_job import StreamingJob
from studio.games.trace import Trace, TraceWriter

_BATCH_SECONDS = 0.03


class _Batch(NamedTuple):
    rows: Floats
    output: list[Printed]


class LiveGame(StreamingJob[Result]):
    """A job that plays one game, and whose `recording` grows as it goes. Connect to the events, then `play`.

    The `trace` of the `traced` side is always as long as the recording, while there is room for it.
    """

    def __init__(self, game: Game, post: Post, traced: int = RED) -> None:
        super().__init__(post)
        self.game = game
        folder = tempfile.mkdtemp(prefix=own_prefix(Path(tempfile.gettempdir()), "arena-trace"))
        self.trace = Trace(Path(folder) / "trace.db", traced)
        self.discard_trace = weakref.finalize(self, shutil.rmtree, folder, ignore_errors=True)
        self.recording: Recording | None = None
        self.said: Event[str] = Event()  # what the engine logs, such as a wait for the compiler
        self.began: Event[Recording] = Event()
        self.grew: Event[[]] = Event()
        self.printed: Event[list[Printed]] = Event()
        self.received.connect(self._receive)

    def play(self, executor: Executor) -> None:
        self.start(partial(_play, self.game, self.trace), executor)

    def _receive(self, message: str | Recording | _Batch) -> None:
        if isinstance(message, str):
            self.said.emit(message)
        elif isinstance(message, Recording):
            self.recording = message
            self.began.emit(message)
            self.grew.emit()
        elif self.recording:
            for row in message.rows:
                self.recording.append(row)
            self.recording.output += message.output
            self.printed.emit(message.output)
            self.grew.emit()


class _Sender(logging.Handler):
    """Sends the recording and the engine's log from the worker. Once the job is abandoned, sending raises."""

    def __init__(self, channel: Channel) -> None:
        super().__init__()
        self._channel, self._rows, self._printed, self._due = channel, 0, 0, 0.0

    def emit(self, record: logging.LogRecord) -> None:
        # This is called from inside the compiler, which must be left to finish. `watch` stops the game.
        with suppress(Cancelled):
            self._channel.send(record.getMessage())

    def watch(self, tracer: TraceWriter, recording: Recording) -> None:
        tracer.note()
        if not self._rows:
            tracer.publish()
            self._channel.send(recording)
            self._rows = len(recording)
        elif time.monotonic() >= self._due:
            self.catch_up(tracer, recording)

    def catch_up(self, tracer: TraceWriter, recording: Recording) -> None:
        tracer.publish()
        self._channel.send(_Batch(recording.rows(self._rows), recording.output[self._printed :]))
        self._rows, self._printed = len(recording), len(recording.output)
        self._due = time.monotonic() + _BATCH_SECONDS


def _play(game: Game, trace: Trace, channel: Channel) -> Result:
    sender, log = _Sender(channel), logging.getLogger("engine")
    log.setLevel(logging.INFO)
    log.addHandler(sender)
    try:
        with set_up(game, trace.side) as running, closing(TraceWriter(trace, game, running)) as tracer:
            result, recording = running.play(partial(sender.watch, tracer))
            sender.catch_up(tracer, recording)
        return result
    finally:
        log.removeHandler(sender)
