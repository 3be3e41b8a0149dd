"""Background work that reports as it goes, and takes commands meanwhile."""

import threading
import time
from collections.abc import Callable
from concurrent.futures import Executor, Future
from contextlib import suppress
from enum import Enum, auto
from functools import partial
from multiprocessing import Pipe
from multiprocessing.connection import Connection
from typing import Any, Generic, TypeVar

from studio.background.channel import Channel, Command, run_with_channel
from studio.background.events import Event, Post
from studio.background.pool import Cancelled
from studio.background.workers import Workers
from studio.util.error_log import describe_failure, log_if_failed

Value = TypeVar("Value")

_POLL_SECONDS = 0.03


class JobState(Enum):
    """How far a job has come. The last three are final."""

    NEW = auto()
    RUNNING = auto()
    PAUSED = auto()
    STOPPING = auto()
    FINISHED = auto()
    STOPPED = auto()
    FAILED = auto()


class StreamingJob(Generic[Value]):
    """Runs one function that sends messages to the UI thread through a `Channel`, and can be paused and stopped.

    Connect to the events, then `start`. `ended` comes exactly once, even if the process dies, and nothing comes after
    it. Given `newest_every` seconds, it delivers only the newest message of each such interval.
    """

    def __init__(self, post: Post, newest_every: float = 0) -> None:
        self.state = JobState.NEW
        self.result: Value | None = None  # once it has finished
        self.error: BaseException | None = None  # once it has failed
        self.failure = ""  # the error, in words for the user
        self.received: Event[[Any]] = Event()
        self.state_changed: Event[[]] = Event()
        self.ended: Event[[]] = Event()
        self._post, self._newest_every = post, newest_every
        self._own_process: Workers | None = None
        self._unsent: dict[object, object] = {}
        self._wake_sender = threading.Condition()
        self._disconnected = False
        self._returned = threading.Event()

    @property
    def running(self) -> bool:
        """Whether it has started and not ended. A paused job counts."""
        return self.state in (JobState.RUNNING, JobState.PAUSED, JobState.STOPPING)

    def start(self, job: Callable[[Channel], Value], executor: Executor | None = None) -> None:
        """Runs `job` on the executor, or else in a process of its own that ends with it."""
        if executor is None:
            executor = self._own_process = Workers(1)
        ours, theirs = Pipe()
        future = executor.submit(run_with_channel, job, theirs)
        # With this copy closed too, a death in the middle of a message reads as the end of the pipe.
        future.add_done_callback(lambda _future: theirs.close())
        future.add_done_callback(log_if_failed)
        self._enter(JobState.RUNNING)
        threading.Thread(target=self._read_messages, args=(ours, future), daemon=True).start()

    def send(self, command: object, kind: str = "") -> None:
        """Queues a command for `Channel.receive`. It replaces one of the same `kind` that has not been sent yet."""
        with self._wake_sender:
            self._unsent[kind or object()] = command
            self._wake_sender.notify()

    def pause(self) -> None:
        if self.state is JobState.RUNNING:
            self.send(Command.PAUSE)
            self._enter(JobState.PAUSED)

    def resume(self) -> None:
        if self.state is JobState.PAUSED:
            self.send(Command.RESUME)
            self._enter(JobState.RUNNING)

    def stop(self) -> None:
        """Asks the job to stop. It reports as usual until it does."""
        if self.state in (JobState.RUNNING, JobState.PAUSED):
            self.send(Command.STOP)
            self._enter(JobState.STOPPING)

    def abandon(self) -> None:
        """Ends it at once as far as the UI can tell. The job is cancelled, and nothing more of it is reported."""
        if self.running:
            self._disconnect()
            self._end(JobState.STOPPED)

    def close(self, seconds: float) -> None:
        """Stops it and waits up to `seconds` for it to return. Then a process of its own is killed."""
        if self.running:
            self.stop()
            self._returned.wait(seconds)
        if self._own_process:
            self._own_process.shutdown(cancel_futures=True)

    def _enter(self, state: JobState) -> None:
        self.state = state
        self.state_changed.emit()

    def _end(self, state: JobState) -> None:
        self._enter(state)
        self.ended.emit()

    def _deliver(self, message: object) -> None:
        if self.running:
            self.received.emit(message)

    def _conclude(self, future: Future[Value]) -> None:
        error = Cancelled() if future.cancelled() else future.exception()
        if not self.running:
            return
        if error is None:
            self.result = future.result()
            self._end(JobState.FINISHED)
        elif isinstance(error, Cancelled):
            self._end(JobState.STOPPED)
        else:
            self.error, self.failure = error, describe_failure(error)
            self._end(JobState.FAILED)

    def _disconnect(self) -> None:
        with self._wake_sender:
            self._disconnected = True
            self._wake_sender.notify()

    # The rest runs on threads of its own, so that the UI thread never waits on the pipe.

    def _read_messages(self, pipe: Connection, future: Future[Value]) -> None:
        sender = threading.Thread(target=self._send_commands, args=(pipe,), daemon=True)
        sender.start()
        try:
            with suppress(EOFError, OSError):  # The job has ended, and its future says how.
                # A process that died before it took its end of the pipe never closes it.
                while not self._disconnected and (not future.done() or pipe.poll()):
                    if pipe.poll(_POLL_SECONDS):
                        self._read_message(pipe)
        except Exception:
            self._disconnect()  # A message could not be read. Closing the pipe cancels the job.
            raise
        finally:
            future.add_done_callback(self._job_returned)
            sender.join()
            pipe.close()

    def _read_message(self, pipe: Connection) -> None:
        message = pipe.recv()
        try:
            if self._newest_every:
                time.sleep(self._newest_every)
                while pipe.poll():
                    message = pipe.recv()
        finally:
            self._post(partial(self._deliver, message))

    def _job_returned(self, future: Future[Value]) -> None:
        self._post(partial(self._conclude, future))
        self._returned.set()
        self._disconnect()
        if self._own_process:
            threading.Thread(target=self._own_process.shutdown, daemon=True).start()

    def _send_commands(self, pipe: Connection) -> None:
        while not self._disconnected:
            with self._wake_sender:
                self._wake_sender.wait_for(lambda: self._unsent or self._disconnected)
                commands, self._unsent = self._unsent, {}
            with suppress(OSError):  # The job has ended, and its future says how.
                for command in commands.values():
                    pipe.send(command)
