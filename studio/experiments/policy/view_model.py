"""All that the Policies page keeps and follows."""

from collections.abc import Callable
from functools import partial

from studio.background.events import Post
from studio.background.pool import Pool
from studio.experiments.policy.editor_model import Writing
from studio.experiments.policy.lessons import Judgement, judge_lesson, list_lessons
from studio.experiments.policy.queries import Attempts, PolicyLine, key_of, read_attempts, read_launches, read_lines
from studio.experiments.policy.results import read_board
from studio.experiments.policy.task_list import can_confine_policies
from studio.experiments.queries import Key
from studio.experiments.view_model import JobDesk


class PolicyDesk(JobDesk[PolicyLine, Attempts]):
    def __init__(self, pool: Pool, post: Post) -> None:
        super().__init__(post, read_launches, read_lines, read_attempts)
        self.writing = Writing(pool, post)
        self.board, self.lessons = self._follower(read_board), self._follower(list_lessons)
        self.lessons.follow()
        note = partial(setattr, self.writing, "confined")
        self.chores.run(lambda _: self.chores.pool.submit(can_confine_policies).result(), note, self.failed.emit)

    def open_run(self, run: int, then: Callable[[], object]) -> None:
        """Whichever launch it belongs to."""

        def choose(key: Key) -> None:
            self.choose(key)
            self.choose_run(run)
            then()

        self.chores.run(partial(key_of, run=run), choose, self.failed.emit)

    def judge(self, lesson: int, state: Judgement) -> None:
        work = partial(judge_lesson, lesson=lesson, state=state)
        self.chores.run(work, lambda _: self.lessons.refresh(), self.failed.emit)

    def close(self) -> None:
        self.writing.stop()
        super().close()
