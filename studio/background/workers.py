"""The local executor: worker processes that never outlive the application.

Each has a pipe of its own. ProcessPoolExecutor's workers share one pipe, so that pool hangs if a worker is killed
halfway through sending its result.
"""

import multiprocessing
import os
import pickle
import signal
import sys
import threading
import traceback
from collections.abc import Callable, Iterator
from concurrent.futures import BrokenExecutor, Executor, Future, ThreadPoolExecutor
from contextlib import contextmanager, suppress
from functools import partial
from importlib import import_module
from multiprocessing.connection import Connection
from multiprocessing.reduction import ForkingPickler
from multiprocessing.util import Finalize
from types import ModuleType
from typing import Any, TypeVar

from engine.errors import ArenaError
from harnesses.llm.redaction import hide_keys
from studio.background.pool import Alone
from studio.util.error_log import describe_failure, log_error
from studio.util.process_setup import lower_priority, prepare_process

Value = TypeVar("Value")

_starting = threading.Lock()


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def preload(*modules: str) -> None:
    """A job that imports modules, so that later jobs need not wait for them."""
    for module in modules:
        import_module(module)


class Workers(Executor):
    """A pool of up to `count` processes, by default one a core, each started when it is first needed.

    When a process dies, its one job fails with BrokenExecutor, and later work gets a new process.
    Given `idle_seconds`, a process that has had no work for that long ends. An `Alone` job waits until no other
    runs, and holds up later ones, whichever threads submitted them.
    """

    def __init__(self, count: int | None = None, idle_seconds: float | None = None) -> None:
        self.count, self._idle_seconds = count or usable_cores(), idle_seconds
        self._threads = ThreadPoolExecutor(self.count)
        self._lock = threading.Lock()
        self._idle: list[_Worker] = []
        self._busy: set[_Worker] = set()
        self._killed = False
        self._turns = _Turns()

    def submit(self, function: Callable[..., Value], /, *args: Any, **kwargs: Any) -> Future[Value]:
        def perform_in_turn() -> Value:
            with self._turns.taken(alone=isinstance(function, Alone)):
                return self._perform(partial(function, *args, **kwargs))

        return self._threads.submit(perform_in_turn)

    def shutdown(self, wait: bool = True, *, cancel_futures: bool = False) -> None:
        """Ends the processes. With `cancel_futures`, running work is killed too, since a game can take minutes."""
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
        if worker.idle_timer:
            worker.idle_timer.cancel()
        try:
            return worker.perform(job)
        finally:
            with self._lock:
                self._busy.remove(worker)
                self._idle.append(worker)
                if self._idle_seconds:
                    worker.idle_timer = threading.Timer(self._idle_seconds, self._end_if_idle, [worker])
                    worker.idle_timer.daemon = True
                    worker.idle_timer.start()

    def _end_if_idle(self, worker: "_Worker") -> None:
        with self._lock:
            if worker not in self._idle:
                return
            self._idle.remove(worker)
        worker.dismiss()
        worker.process.join()


class _Turns:
    """Lets jobs run together, or one alone. One that is waiting to run alone keeps later ones from starting."""

    def __init__(self) -> None:
        self._entrance = threading.Lock()
        self._ended = threading.Condition()
        self._running = 0

    @contextmanager
    def taken(self, *, alone: bool) -> Iterator[None]:
        if alone:
            with self._entrance:
                with self._ended:
                    self._ended.wait_for(lambda: not self._running)
                yield
            return
        with self._entrance, self._ended:
            self._running += 1
        try:
            yield
        finally:
            with self._ended:
                self._running -= 1
                self._ended.notify_all()


class _Worker:
    """One process and the pipe to it. Calling `dismiss` closes the pipe, which ends the process once it is idle."""

    def __init__(self) -> None:
        self.idle_timer: threading.Timer | None = None
        self._pipe, theirs = multiprocessing.Pipe()
        with theirs, _clean_start():
            self.process = multiprocessing.get_context("spawn").Process(target=_serve, args=(theirs,))
            self.process.start()
        # This also runs at exit, before multiprocessing waits for its children.
        self.dismiss = Finalize(self, self._pipe.close, exitpriority=0)

    def perform(self, job: Callable[[], Value]) -> Value:
        request = ForkingPickler.dumps(job)
        try:
            self._pipe.send_bytes(request)
            answer = self._pipe.recv_bytes()
        except (EOFError, OSError) as error:
            self.process.kill()
            self.process.join()
            raise BrokenExecutor(f"A worker's process ended with status {self.process.exitcode}.") from error
        value: Value
        value, raised, remote_traceback = pickle.loads(answer)
        if raised is not None:
            raise raised from RuntimeError(f"In the worker:\n{remote_traceback}")
        return value


@contextmanager
def _clean_start() -> Iterator[None]:
    """Keeps a new process from running the caller's script again, and from importing from the working folder."""
    with _starting:
        main, safe_path = sys.modules["__main__"], os.environ.get("PYTHONSAFEPATH")
        sys.modules["__main__"], os.environ["PYTHONSAFEPATH"] = ModuleType("__main__"), "1"
        try:
            yield
        finally:
            sys.modules["__main__"] = main
            if safe_path is None:
                del os.environ["PYTHONSAFEPATH"]


def _serve(pipe: Connection) -> None:
    """A worker process's main loop."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # The parent decides what Ctrl+C means.
    lower_priority()
    prepare_process()
    threading.Thread(target=_exit_with_parent, daemon=True).start()
    with suppress(EOFError, OSError):  # The parent has no more work, or has gone.
        while True:
            pipe.send_bytes(_answer(pipe.recv_bytes()))


def _answer(request: bytes) -> memoryview:
    """Runs a pickled job, and pickles its value, its error and that error's traceback."""
    try:
        return ForkingPickler.dumps((pickle.loads(request)(), None, ""))
    except BaseException as raised:
        error = _picklable(raised)
        # Logged here, since only this process knows which keys it has read.
        log_error(error)
        if hide_keys(str(error)) != str(error):
            error = ArenaError(hide_keys(describe_failure(error)))
        return ForkingPickler.dumps((None, error, hide_keys(traceback.format_exc())))


def _picklable(error: BaseException) -> BaseException:
    """The error, or a plain one with its message if pickling would fail or change that message."""
    with suppress(Exception):
        if str(pickle.loads(ForkingPickler.dumps(error))) == str(error):
            return error
    is_expected = isinstance(error, ArenaError)
    plain = ArenaError(str(error)) if is_expected else RuntimeError(f"{type(error).__name__}: {error}")
    plain.__cause__ = error
    return plain


def _exit_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
