"""Runs, studies and launches for the window, in a process of their own.

Even on another thread, importing LiteLLM would stall the window, and so would every full collection after it.
"""

from concurrent.futures import Future
from multiprocessing.connection import Connection
from typing import NamedTuple

from studio.background.events import Event, Post
from studio.background.relay import Relay
from studio.background.workers import Workers
from studio.experiments.queries import Key
from studio.experiments.scheduler import CLOSING_SECONDS, ActiveWork, Scheduler
from studio.util.failures import describe_failure

UNCONFINED = "start unconfined"  # the order for a person's policies, once the user has agreed to that

_REPORT_SECONDS = 0.1
_PATIENCE_SECONDS = CLOSING_SECONDS + 3


class Report(NamedTuple):
    activities: dict[Key, str]
    runs: dict[int, str]  # the activity of each that is under way
    streams: dict[int, dict[int, str]]  # the watched run's replies so far, by call
    ended: dict[Key, str]  # since the last report, with what went wrong


class Host:
    """Its events and fields belong to the thread that `post` leads to. `orders` has the latest for each in hand."""

    def __init__(self, post: Post) -> None:
        self.orders: dict[Key, str] = {}
        self.report = Report({}, {}, {}, {})
        self.changed: Event[[]] = Event()
        self.ended: Event[[Key, str]] = Event()
        self._post, self._process, self._watched = post, Workers(1), 0
        self._relay: Relay[None] | None = None

    def order(self, order: str, key: Key) -> None:
        """One of start, pause, resume and cancel, or UNCONFINED."""
        if not self._relay:
            self._relay = Relay(self._post, self._take, self._lose)
            self._relay.start(self._process, _serve)
            self._send("watch", self._watched)
        self.orders[key] = order
        self._send(order, key)
        self.changed.emit()

    def watch(self, run: int) -> None:
        self._watched = run
        self._send("watch", run)

    def close(self) -> None:
        """Cancels everything, and waits for the attempts in flight to be accounted for."""
        self._send("close", None)
        if self._relay:
            self._relay.join(_PATIENCE_SECONDS)
        self._process.shutdown(cancel_futures=True)

    def _send(self, order: str, subject: object) -> None:
        if self._relay:
            self._relay.send((order, subject))

    def _take(self, report: Report) -> None:
        self.report = report
        for key, trouble in report.ended.items():
            self.orders.pop(key, None)
            self.ended.emit(key, trouble)
        self.changed.emit()

    def _lose(self, future: Future[None]) -> None:
        self._relay = None
        trouble = describe_failure(error) if (error := future.exception()) else ""
        self._take(Report({}, {}, {}, dict.fromkeys(self.orders, trouble)))


class _Server:
    def __init__(self, director: Scheduler, unconfined: Scheduler) -> None:
        self._director, self._unconfined, self._watched = director, unconfined, 0
        self._tasks: dict[Key, ActiveWork] = {}

    def obey(self, order: str, subject: Key | int) -> None:
        if isinstance(subject, int):
            self._watched = subject
        elif order in ("start", UNCONFINED):
            director = self._director if order == "start" else self._unconfined
            starts = {"runs": director.start_run, "studies": director.start_study, "launches": director.start_launch}
            self._tasks[subject] = starts[subject.table](subject.id)
        elif subject in self._tasks:
            control = self._tasks[subject].control
            {"pause": control.pause, "resume": control.resume, "cancel": control.cancelled.set}[order]()

    def report(self) -> Report:
        done = {key: task for key, task in self._tasks.items() if task.done.done()}
        self._tasks = {key: entry for key, entry in self._tasks.items() if key not in done}
        lives = self._director.lives() | self._unconfined.lives()
        return Report(
            {key: task.live.activity for key, task in self._tasks.items()},
            {run: live.activity for run, live in lives.items()},
            {run: live.streams() for run, live in lives.items() if run == self._watched},
            {key: _trouble(task) for key, task in done.items()},
        )


def _trouble(task: ActiveWork) -> str:
    error = task.done.exception()
    return describe_failure(error) if error and not task.control.cancelled.is_set() else ""


def _serve(line: Connection) -> None:
    """The window has asked about keys and hosts before it orders a start, so here the answer to a new one is no."""
    with Scheduler(lambda *_: False) as director, Scheduler(lambda *_: False, sandboxed=False) as unconfined:
        server, sent = _Server(director, unconfined), None
        while True:
            if line.poll(_REPORT_SECONDS):
                order, subject = line.recv()
                if order == "close":
                    return
                server.obey(order, subject)
            if (report := server.report()) != sent or report.ended:
                line.send(sent := report)
