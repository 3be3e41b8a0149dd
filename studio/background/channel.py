"""The side of a `StreamingJob` that does the work."""

import queue
import threading
from collections.abc import Callable
from contextlib import suppress
from enum import Enum, auto
from multiprocessing import Pipe
from multiprocessing.connection import Connection, wait
from typing import Any, TypeVar

from studio.background.pool import Cancelled, Control

Value = TypeVar("Value")


class Command(Enum):
    """The commands that every job takes."""

    PAUSE = auto()
    RESUME = auto()
    STOP = auto()


class Channel:
    """A job's connection to the UI. `control` is paused, resumed and cancelled as the UI asks."""

    def __init__(self, pipe: Connection) -> None:
        self.control = Control()
        self._pipe = pipe
        self._commands: queue.SimpleQueue[Any] = queue.SimpleQueue()

    def send(self, message: object) -> None:
        """Sends a message to the UI. Raises Cancelled if the UI has abandoned the job."""
        try:
            self._pipe.send(message)
        except OSError:
            raise Cancelled("Stopped.") from None

    def receive(self, seconds: float | None = None) -> Any:
        """The next of the job's own commands, or None if none comes in time. Raises Cancelled once it is stopped."""
        command = None
        if not self.control.cancelled.is_set():
            with suppress(queue.Empty):
                command = self._commands.get(timeout=seconds)
        self.control.check()
        return command

    def listen(self, job_ended: Connection) -> None:
        """Takes commands from the UI until the job ends or is stopped."""
        with suppress(EOFError, OSError):  # The UI has abandoned the job.
            while job_ended not in wait([self._pipe, job_ended]):
                command = self._pipe.recv()
                if command is Command.STOP:
                    break
                if command is Command.PAUSE:
                    self.control.pause()
                elif command is Command.RESUME:
                    self.control.resume()
                else:
                    self._commands.put(command)
        self.control.cancelled.set()
        self._commands.put(None)  # Wakes `receive`.


def run_with_channel(job: Callable[[Channel], Value], pipe: Connection) -> Value:
    """Runs a job with a `Channel` on `pipe`, while a thread listens for the UI's commands."""
    channel, (job_ended, job_running) = Channel(pipe), Pipe(duplex=False)
    listener = threading.Thread(target=channel.listen, args=(job_ended,), daemon=True)
    with pipe, job_ended:
        listener.start()
        try:
            return job(channel)
        finally:
            job_running.close()
            listener.join()
