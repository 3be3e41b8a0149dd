"""Running a tournament for the window."""

from functools import partial

from studio.background.channel import Channel
from studio.background.events import Post
from studio.background.streaming_job import StreamingJob
from studio.store.database import Store
from studio.tournaments.records import get_tournament
from studio.tournaments.runner import Progress, Runner
from studio.tournaments.workflow import PoolChoice

_REPORT_SECONDS = 0.1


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
