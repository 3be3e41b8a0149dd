"""All that the Models page keeps and follows."""

from studio.background.events import Post
from studio.experiments.design.queries import History, RunLine, read_history, read_jobs, read_results, read_runs
from studio.experiments.view_model import JobDesk


class Desk(JobDesk[RunLine, History]):
    """Of studies and design runs."""

    def __init__(self, post: Post) -> None:
        super().__init__(post, read_jobs, read_runs, read_history)
        self.results = self._follower(read_results)

    def _forget(self) -> None:
        super()._forget()
        self.results.rest()
