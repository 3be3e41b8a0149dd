"""A tournament run for the window. The runner has a process of its own, which starts the pool that plays."""

import threading
from concurrent.futures import Future
from contextlib import suppress
from functools import partial
from multiprocessing.connection import Connection
from typing import NamedTuple

from studio.background.cluster import Cluster
from studio.background.events import Event, Post
from studio.background.pool import Control
from studio.background.relay import Relay
from studio.background.workers import Workers
from studio.store.database import Store
from studio.tournaments.records import get_tournament
from studio.tournaments.runner import Progress, Runner

_REPORT_SECONDS = 0.1
_PATIENCE_SECONDS = 3


class Venue(NamedTuple):
    """Where games are played: on the cluster if there is one."""

    workers: int | None = None
    cluster: str = ""


class BackgroundRun:
    """Starts at once. Its events and fields belong to the thread that `post` leads to."""

    def __init__(self, name: str, venue: Venue, post: Post) -> None:
        self.progress: Progress | None = None
        self.paused = self.stopping = False
        self.changed: Event[[]] = Event()
        self.ended: Event[[BaseException | None]] = Event()
        self._host, self._relay = Workers(1), Relay(post, self._take, self._finish, _REPORT_SECONDS)
        self._relay.start(self._host, partial(_run, name, venue))

    def set_paused(self, paused: bool) -> None:
        """Games in hand still finish."""
        self.paused = paused
        self._order("pause" if paused else "resume")

    def stop(self) -> None:
        """Games in hand are abandoned, and played afresh on resuming."""
        self.stopping = True
        self._order("stop")

    def close(self) -> None:
        """Stops, and waits for the processes to end."""
        self.stop()
        self._relay.join(_PATIENCE_SECONDS)
        self._host.shutdown(cancel_futures=True)

    def _order(self, order: str) -> None:
        self._relay.send(order)
        self.changed.emit()

    def _finish(self, future: Future[None]) -> None:
        threading.Thread(target=self._host.shutdown, daemon=True).start()
        self.ended.emit(future.exception())

    def _take(self, progress: Progress) -> None:
        self.progress = progress
        self.changed.emit()


def _run(name: str, venue: Venue, line: Connection) -> None:
    control = Control()
    threading.Thread(target=_obey, args=(line, control), daemon=True).start()
    with Store() as store, Cluster(venue.cluster) if venue.cluster else Workers(venue.workers) as pool:
        Runner(store, get_tournament(store, name), pool, line.send, control).run()


def _obey(line: Connection, control: Control) -> None:
    orders = {"pause": control.pause, "resume": control.resume, "stop": control.cancelled.set}
    with suppress(EOFError, OSError):  # The run is over, or the window has gone.
        while True:
            orders[line.recv()]()
