"""A job in another process that sends messages, and takes orders, while it runs."""

import threading
import time
from collections.abc import Callable
from concurrent.futures import Executor, Future
from contextlib import suppress
from functools import partial
from multiprocessing import Pipe
from multiprocessing.connection import Connection
from typing import Any, Generic, TypeVar

from studio.background.events import Post

Value = TypeVar("Value")

_POLL_SECONDS = 0.03


class Relay(Generic[Value]):
    """On the thread that `post` leads to, `receive` gets each message and then `end` gets the finished job, once.

    That holds however the job ends: if its process dies, its exception is BrokenExecutor. Only `join` ever waits.
    Given `newest_every` seconds, a message that another has overtaken in that time is dropped.
    """

    def __init__(
        self, post: Post, receive: Callable[[Any], None], end: Callable[[Future[Value]], None], newest_every: float = 0
    ) -> None:
        self._post, self._receive, self._end, self._newest_every = post, receive, end, newest_every
        self._orders: dict[object, object] = {}
        self._ordered = threading.Condition()
        self._hung_up = False
        self._over = threading.Event()

    def start(self, executor: Executor, job: Callable[[Connection], Value]) -> None:
        ours, theirs = Pipe()
        future = executor.submit(_with_pipe, job, theirs)
        # With this copy closed too, a death in the middle of a message reads as the end of the pipe.
        future.add_done_callback(lambda _future: theirs.close())
        threading.Thread(target=self._follow, args=(ours, future), daemon=True).start()

    def send(self, order: object, kind: str = "") -> None:
        """It replaces an order of the same `kind` that is still waiting to go."""
        with self._ordered:
            self._orders[kind or object()] = order
            self._ordered.notify()

    def hang_up(self) -> None:
        """Nothing more is reported, and the job's next use of its pipe raises."""
        with self._ordered:
            self._hung_up = True
            self._ordered.notify()

    def join(self, seconds: float) -> None:
        self._over.wait(seconds)

    def _follow(self, pipe: Connection, future: Future[Value]) -> None:
        with pipe:
            (sender := threading.Thread(target=self._send_orders, args=(pipe,), daemon=True)).start()
            with suppress(EOFError, OSError):  # The job has ended, and its future says how.
                # A process that died before it took its end of the pipe never closes it.
                while sender.is_alive() and (not future.done() or pipe.poll()):
                    if pipe.poll(_POLL_SECONDS):
                        self._pass_on(pipe)
            future.add_done_callback(self._finish)
            sender.join()

    def _pass_on(self, pipe: Connection) -> None:
        message = pipe.recv()
        try:
            if self._newest_every:
                time.sleep(self._newest_every)
                while pipe.poll():
                    message = pipe.recv()
        finally:
            self._report(partial(self._receive, message))

    def _finish(self, future: Future[Value]) -> None:
        self._report(partial(self._end, future))
        with self._ordered:
            self._over.set()
            self._ordered.notify()

    def _report(self, call: Callable[[], None]) -> None:
        self._post(lambda: None if self._hung_up else call())

    def _send_orders(self, pipe: Connection) -> None:
        while not (self._hung_up or self._over.is_set()):
            with self._ordered:
                self._ordered.wait_for(lambda: self._orders or self._hung_up or self._over.is_set())
                orders, self._orders = self._orders, {}
            with suppress(OSError):  # The job has ended, and its future says how.
                for order in orders.values():
                    pipe.send(order)


def _with_pipe(job: Callable[[Connection], Value], pipe: Connection) -> Value:
    with pipe:
        return job(pipe)
