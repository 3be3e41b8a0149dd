"""The local executor: processes that play games and that never outlive the application.

Each has a pipe of its own. ProcessPoolExecutor's share one, so it waits for ever for the rest of a killed one's answer.
"""

import multiprocessing
import os
import pickle
import signal
import threading
import traceback
from collections.abc import Callable
from concurrent.futures import BrokenExecutor, Executor, Future, ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from multiprocessing.connection import Connection
from multiprocessing.reduction import ForkingPickler
from multiprocessing.util import Finalize
from typing import Any, TypeVar

from studio.process import prepare_process

Value = TypeVar("Value")


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


class Workers(Executor):
    """When a process dies, its one job fails with BrokenExecutor, and later work gets a new process."""

    def __init__(self, count: int | None = None) -> None:
        self.count = count or usable_cores()
        self._threads = ThreadPoolExecutor(self.count)
        self._lock = threading.Lock()
        self._idle: list[_Worker] = []
        self._busy: set[_Worker] = set()
        self._killed = False

    def submit(self, function: Callable[..., Value], /, *args: Any, **kwargs: Any) -> Future[Value]:
        return self._threads.submit(self._perform, partial(function, *args, **kwargs))

    def shutdown(self, wait: bool = True, *, cancel_futures: bool = False) -> None:
        """With `cancel_futures`, running work is ended too, since a game can take minutes."""
        self._threads.shutdown(wait=False, cancel_futures=cancel_futures)
        if cancel_futures:
            with self._lock:
                self._killed = True
                for worker in (*self._busy, *self._idle):
                    worker.process.kill()
        if wait:
            self._threads.shutdown()
            with self._lock:
                idle, self._idle = self._idle, []
            for worker in idle:
                worker.dismiss()
            for worker in idle:
                worker.process.join()

    def __exit__(self, kind: type[BaseException] | None, *_details: object) -> None:
        self.shutdown(cancel_futures=kind is not None)

    def _perform(self, job: Callable[[], Value]) -> Value:
        with self._lock:
            if self._killed:
                raise BrokenExecutor("The workers were stopped.")
            self._idle = [worker for worker in self._idle if worker.process.is_alive()]
            self._busy.add(worker := self._idle.pop() if self._idle else _Worker())
        try:
            return worker.perform(job)
        finally:
            with self._lock:
                self._busy.remove(worker)
                self._idle.append(worker)


class _Worker:
    def __init__(self) -> None:
        # As -P does: a stranger's engine/ in the working folder must never be imported.
        os.environ["PYTHONSAFEPATH"] = "1"
        self._pipe, theirs = multiprocessing.Pipe()
        with theirs:
            self.process = multiprocessing.get_context("spawn").Process(target=_serve, args=(theirs,))
            self.process.start()
        # This also runs at exit, before multiprocessing waits for its children.
        self.dismiss = Finalize(self, self._pipe.close, exitpriority=0)

    def perform(self, job: Callable[[], Value]) -> Value:
        order = ForkingPickler.dumps(job)
        try:
            self._pipe.send_bytes(order)
            answer = self._pipe.recv_bytes()
        except (EOFError, OSError) as error:
            self.process.kill()
            self.process.join()
            raise BrokenExecutor("A worker's process ended unexpectedly.") from error
        value: Value
        value, raised, where = pickle.loads(answer)
        if raised is not None:
            raise raised from RuntimeError(f"In the worker:\n{where}")
        return value


def _serve(pipe: Connection) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # The parent decides what Ctrl+C means.
    prepare_process()
    threading.Thread(target=_exit_with_parent, daemon=True).start()
    with suppress(EOFError, OSError):  # The parent has no more work, or has gone.
        while True:
            pipe.send_bytes(_answer(pipe.recv_bytes()))


def _answer(order: bytes) -> memoryview:
    try:
        return ForkingPickler.dumps((pickle.loads(order)(), None, ""))
    except BaseException as error:
        return ForkingPickler.dumps((None, error, traceback.format_exc()))


def _exit_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
