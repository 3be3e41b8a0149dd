"""The threads and processes that the window's pages share."""

from concurrent.futures import ThreadPoolExecutor

from studio.background.events import Post
from studio.background.pool import Control
from studio.background.workers import Workers

_THREADS = 32
_PROCESSES = 3
_IDLE_SECONDS = 30


class Executors:
    """Where a `Task`, `LiveQuery` or `StreamingJob` can run. Each thread and process starts when it is first needed."""

    def __init__(self, post: Post) -> None:
        self.post = post
        self.threads = ThreadPoolExecutor(_THREADS, "task")  # for work that is brief, or that mostly waits
        self.reader = Workers(1)  # for quick reads of the store, which must never queue behind slow work
        self.processes = Workers(_PROCESSES, _IDLE_SECONDS)  # for slow work, such as ratings and exports
        self.closing = Control()  # cancelled when the window closes

    def close(self) -> None:
        self.closing.cancelled.set()
        self.threads.shutdown(wait=False)
        self.reader.shutdown(cancel_futures=True)
        self.processes.shutdown(cancel_futures=True)
