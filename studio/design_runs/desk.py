"""All that the Models page keeps and follows."""

from studio.design_runs.desk_reading import History, RunLine, read_history, read_jobs, read_results, read_runs
from studio.events import Post
from studio.llm.desk import JobDesk


class Desk(JobDesk[RunLine, History]):
    """Of studies and design runs."""

    def __init__(self, post: Post) -> None:
        super().__init__(post, read_jobs, read_runs, read_history)
        self.results = self._follower(read_results)

    def _forget(self) -> None:
        super()._forget()
        self.results.rest()
