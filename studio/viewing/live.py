"""A game that a worker plays while its recording grows here."""

import logging
import shutil
import tempfile
import time
import weakref
from concurrent.futures import Executor, Future
from contextlib import closing, suppress
from functools import partial
from multiprocessing.connection import Connection
from pathlib import Path
from typing import NamedTuple

from engine.arrays import Floats
from engine.leftovers import own_prefix
from engine.match.game import Game, set_up
from engine.match.recording import Printed, Recording
from engine.match.result import Result
from engine.match.sides import RED
from studio.events import Event, Post
from studio.failures import describe_failure
from studio.relay import Relay
from studio.trials.trace import Trace, TraceWriter

_BATCH_SECONDS = 0.03


class _Batch(NamedTuple):
    rows: Floats
    output: list[Printed]


class LiveGame:
    """Connect to the events, then `start`. `ended` comes exactly once, and nothing comes after it.

    By then `result` is set, or `failure` is, or neither if the game was stopped.
    The `trace` of the `traced` side is always as long as the recording, while there is room for it.
    """

    def __init__(self, game: Game, post: Post, traced: int = RED) -> None:
        self.game, self._relay = game, Relay(post, self._receive, self._finish)
        folder = tempfile.mkdtemp(prefix=own_prefix(Path(tempfile.gettempdir()), "arena-trace"))
        self.trace = Trace(Path(folder) / "trace.db", traced)
        self.discard_trace = weakref.finalize(self, shutil.rmtree, folder, ignore_errors=True)
        self.running = True
        self.recording: Recording | None = None
        self.result: Result | None = None
        self.failure: str | None = None
        self.said: Event[str] = Event()  # what the engine logs, such as a wait for the compiler
        self.began: Event[Recording] = Event()
        self.grew: Event[[]] = Event()
        self.printed: Event[list[Printed]] = Event()
        self.ended: Event[[]] = Event()

    def start(self, executor: Executor) -> None:
        self._relay.start(executor, partial(_play, self.game, self.trace))

    def stop(self) -> None:
        if self.running:
            self.running = False
            self._relay.hang_up()
            self.ended.emit()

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

    def _finish(self, future: Future[Result]) -> None:
        if error := future.exception():
            self.failure = describe_failure(error)
        else:
            self.result = future.result()
        self.stop()


class _Sender(logging.Handler):
    """The worker's side. Once the other end is closed, sending raises and so stops the game."""

    def __init__(self, pipe: Connection) -> None:
        super().__init__()
        self._pipe, self._rows, self._printed, self._due = pipe, 0, 0, 0.0

    def emit(self, record: logging.LogRecord) -> None:
        # This is called from inside the compiler, which must be left to finish. `watch` stops the game.
        with suppress(OSError):
            self._pipe.send(record.getMessage())

    def watch(self, tracer: TraceWriter, recording: Recording) -> None:
        tracer.note()
        if not self._rows:
            tracer.publish()
            self._pipe.send(recording)
            self._rows = len(recording)
        elif time.monotonic() >= self._due:
            self.catch_up(tracer, recording)

    def catch_up(self, tracer: TraceWriter, recording: Recording) -> None:
        tracer.publish()
        self._pipe.send(_Batch(recording.rows(self._rows), recording.output[self._printed :]))
        self._rows, self._printed = len(recording), len(recording.output)
        self._due = time.monotonic() + _BATCH_SECONDS


def _play(game: Game, trace: Trace, pipe: Connection) -> Result:
    sender, log = _Sender(pipe), logging.getLogger("engine")
    log.setLevel(logging.INFO)
    log.addHandler(sender)
    try:
        with set_up(game, trace.side) as table, closing(TraceWriter(trace, game, table)) as tracer:
            result, recording = table.play(partial(sender.watch, tracer))
            sender.catch_up(tracer, recording)
        return result
    finally:
        log.removeHandler(sender)
