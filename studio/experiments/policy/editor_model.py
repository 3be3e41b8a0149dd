"""Writing a policy by hand: the chosen task, its draft, and how that last did."""

from functools import partial
from typing import NamedTuple

from engine.tasks.results import Measurement
from engine.tasks.task import Task
from studio.background.events import Event, Post
from studio.background.pool import Control, Pool
from studio.experiments.policy.drafts import Draft
from studio.experiments.policy.errand import Errand
from studio.experiments.policy.measurement import Progress, measure, random_floor
from studio.experiments.policy.stored_measurements import find_floor, save_floor
from studio.experiments.policy.task_list import Listing
from studio.store.database import Store
from studio.util.home import arena_home


class Evaluation(NamedTuple):
    source: str
    measurement: Measurement


class Writing:
    """Its fields and events belong to the thread that `post` leads to."""

    def __init__(self, pool: Pool, post: Post) -> None:
        self.listings: dict[str, Listing] = {}
        self.listing: Listing | None = None
        self.confined = True  # until this computer is found to have no sandbox for policies
        self.evaluating = Errand[Evaluation](post)
        self.evaluated = ""  # the task that `evaluating` was last started for
        self.floors: dict[str, float] = {}  # by task
        self.flooring, self._floored = Errand[float](post), ""
        self.changed: Event[[]] = Event()
        self._pool = pool
        self._drafts: dict[str, Draft] = {}
        self._evaluations: dict[str, Evaluation] = {}
        self.evaluating.changed.connect(self.changed.emit)
        self.evaluating.finished.connect(self._take)
        self.flooring.changed.connect(self.changed.emit)
        self.flooring.finished.connect(self._take_floor)

    @property
    def draft(self) -> Draft | None:
        """None for an unavailable task."""
        return self._drafts.get(self.listing.task.name) if self.listing else None

    @property
    def evaluation(self) -> Evaluation | None:
        return self._evaluations.get(self.listing.task.name) if self.listing else None

    def choose(self, name: str) -> None:
        self.listing = listing = self.listings[name]
        if name not in self._drafts and not listing.task.unavailable:
            self._drafts[name] = Draft(arena_home(), name, listing.starter)
        self.changed.emit()

    def keep_drafts(self) -> None:
        for draft in self._drafts.values():
            draft.keep()

    def evaluate(self, episodes: int | None, *, sandboxed: bool) -> None:
        """On the authoring seeds, as a model would."""
        assert self.listing and self.draft
        self.evaluated = self.listing.task.name
        self.evaluating.start(partial(self._evaluate, self.listing.task, self.draft.text, episodes, sandboxed))

    def stop(self) -> None:
        self.evaluating.stop()
        self.flooring.stop()

    def _evaluate(
        self, task: Task, source: str, episodes: int | None, sandboxed: bool, control: Control, progress: Progress
    ) -> Evaluation:
        found = measure(
            self._pool, control, task, source, "authoring", episodes, on_progress=progress, sandboxed=sandboxed
        )
        return Evaluation(source, found)

    def _take(self, evaluation: Evaluation) -> None:
        """The floor comes after the score, since the first time it takes as long as a whole measurement."""
        name = evaluation.measurement.task
        self._evaluations[name] = evaluation
        if not (evaluation.measurement.fault or name in self.floors or (self.flooring.busy and self._floored == name)):
            self._floored = name
            self.flooring.start(partial(self._find_floor, self.listings[name].task))
        self.changed.emit()

    def _find_floor(self, task: Task, control: Control, _progress: Progress) -> float:
        with Store() as store:
            if (floor := find_floor(store, task.tag)) is None:
                save_floor(store, task.tag, floor := random_floor(self._pool, control, task))
        return floor

    def _take_floor(self, floor: float) -> None:
        self.floors[self._floored] = floor
        self.changed.emit()
