"""The view model of the Policies page."""

from collections.abc import Callable
from functools import partial

from studio.background.events import Visibility
from studio.background.executors import Executors
from studio.background.pool import Pool
from studio.background.task import Task
from studio.experiments.common.records import ExperimentKey
from studio.experiments.policy.kinds import POLICY_KINDS
from studio.experiments.policy.lessons import Judgement, judge_lesson, list_lessons
from studio.experiments.policy.results import read_board
from studio.experiments.policy.run_details import AttemptDetails, read_attempts
from studio.experiments.policy.runs import experiment_of
from studio.experiments.view_models.experiments import ExperimentsViewModel
from studio.experiments.view_models.policy_editor import PolicyEditorViewModel
from studio.store.database import with_store


class PoliciesViewModel(ExperimentsViewModel[list[AttemptDetails]]):
    """Launches and people's runs, the leaderboard, the lessons, and the editor."""

    def __init__(self, executors: Executors, visibility: Visibility, pool: Pool) -> None:
        super().__init__(executors, visibility, POLICY_KINDS, read_attempts)
        self.editor = PolicyEditorViewModel(executors, pool)
        self.board = self._query(read_board, executors.processes)
        self.lessons = self._query(list_lessons, executors.reader)
        self.lessons.follow()
        self._task = Task(executors.reader, executors.post, self.failed.emit)

    def open_run(self, run: int, then: Callable[[], object]) -> None:
        """Chooses a run, and the experiment that it belongs to."""

        def choose(key: ExperimentKey) -> None:
            self.choose(key)
            self.choose_run(run)
            then()

        self._task.run(partial(with_store, experiment_of, run), choose)

    def judge(self, lesson: int, state: Judgement) -> None:
        self._task.run(partial(with_store, judge_lesson, lesson, state), lambda _: self.lessons.refresh())

    def close(self) -> None:
        self.editor.stop()
        super().close()
