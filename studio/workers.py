"""The local executor: processes that play games and that never outlive the application."""

import multiprocessing
import os
import signal
import threading
from collections.abc import Callable
from concurrent.futures import BrokenExecutor, Executor, Future, ProcessPoolExecutor
from typing import Any, TypeVar

from studio.process import prepare_process

Value = TypeVar("Value")


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


class Workers(Executor):
    """When a process dies, the work in hand fails with BrokenExecutor and later work gets new processes."""

    def __init__(self, count: int | None = None) -> None:
        self.count = count or usable_cores()
        self._lock = threading.Lock()
        self._pool = self._new_pool()

    def submit(self, function: Callable[..., Value], /, *args: Any, **kwargs: Any) -> Future[Value]:
        with self._lock:
            try:
                return self._pool.submit(function, *args, **kwargs)
            except BrokenExecutor:
                self._pool = self._new_pool()
                return self._pool.submit(function, *args, **kwargs)

    def shutdown(self, wait: bool = True, *, cancel_futures: bool = False) -> None:
        """With `cancel_futures`, running work is ended too, since a game can take minutes."""
        with self._lock:
            if cancel_futures:
                for process in list((self._pool._processes or {}).values()):
                    process.kill()
            self._pool.shutdown(wait, cancel_futures=cancel_futures)

    def __exit__(self, kind: type[BaseException] | None, *_details: object) -> None:
        self.shutdown(cancel_futures=kind is not None)

    def _new_pool(self) -> ProcessPoolExecutor:
        # As -P does: a stranger's engine/ in the working folder must never be imported.
        os.environ["PYTHONSAFEPATH"] = "1"
        return ProcessPoolExecutor(self.count, multiprocessing.get_context("spawn"), initializer=_start_worker)


def _start_worker() -> None:
    prepare_process()
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # The parent decides what Ctrl+C means.
    threading.Thread(target=_exit_with_parent, daemon=True).start()


def _exit_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
