"""Where a tournament's games are played, and the job that runs one for the window."""

from functools import partial
from typing import NamedTuple

from studio.background.channel import Channel
from studio.background.cluster import Cluster
from studio.background.events import Post
from studio.background.streaming_job import StreamingJob
from studio.background.workers import Workers
from studio.store.database import Store
from studio.tournaments.records import get_tournament
from studio.tournaments.runner import Progress, Runner

_REPORT_SECONDS = 0.1


class PoolChoice(NamedTuple):
    """Where games are played: on the cluster at an address if one is given, else on this computer's workers."""

    workers: int | None = None
    cluster: str = ""

    def open(self) -> Cluster | Workers:
        return Cluster(self.cluster) if self.cluster else Workers(self.workers)


class TournamentRun(StreamingJob[None]):
    """A job that runs a tournament in a process of its own. Games that are cut short by a stop are played afresh."""

    def __init__(self, post: Post) -> None:
        super().__init__(post, _REPORT_SECONDS)
        self.progress: Progress | None = None
        self.received.connect(self._receive)

    def play(self, name: str, where: PoolChoice) -> None:
        self.start(partial(_run, name, where))

    def _receive(self, progress: Progress) -> None:
        self.progress = progress


def _run(name: str, where: PoolChoice, channel: Channel) -> None:
    with Store() as store, where.open() as pool:
        Runner(store, get_tournament(store, name), pool, channel.send, channel.control).run()
