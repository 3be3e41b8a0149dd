"""The `PolicyRun` that an author is given: a model, the store, and its turn on the cores."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import replace

from engine.tasks.results import Measurement
from engine.tasks.task import Task
from harnesses.policy.contract import PolicyAttempt
from harnesses.policy.transcript import TURN_START
from studio.experiments import calls
from studio.experiments.cores import OutOfTime, Share
from studio.experiments.design.stored_run import Means, StoredConversation
from studio.experiments.live_status import Live
from studio.experiments.policy.measurement import measure
from studio.experiments.policy.plans import LaunchPlan
from studio.experiments.policy.runs import PolicyRecord, champions, save_attempt
from studio.store.database import Store

_EARLIER_POLICIES = 50


class StoredPolicyRun(StoredConversation):
    """For one thread. Its tools hold a core, its evaluations all, and waiting for the model none."""

    _seam = TURN_START

    def __init__(
        self, record: PolicyRecord, task: Task, plan: LaunchPlan, lessons: list[str], means: Means, live: Live
    ) -> None:
        model = next(model for model in plan.models if model.name == record.author)
        super().__init__(record.id, model, plan.run_caps, record.spent, means, live)
        self.task, self.terms = task, replace(plan.terms, lessons=(*plan.terms.lessons, *lessons))
        self._share = Share(means.cores, means.control, live)
        self._last_prompt = (0, "")

    @contextmanager
    def working(self) -> Iterator[None]:
        self._share.hold(1)
        try:
            yield
        finally:
            self._share.hold(0)

    def tokens(self, call: int) -> int:
        return self._stored(calls.answered_tokens, call)

    def clock(self) -> float:
        return self._share.clock()

    def earlier_policies(self) -> Mapping[str, str]:
        with Store() as store:
            return champions(store, self.task.name, _EARLIER_POLICIES)

    def evaluate(self, source: str, episodes: int | None, traces: int, seconds: float) -> Measurement | None:
        with suppress(OutOfTime), self._share.turn(self._pool, seconds) as turn:
            return measure(turn, turn, self.task, source, "authoring", episodes, traces)
        return None

    def keep(self, attempt: PolicyAttempt) -> None:
        self._stored(save_attempt, attempt)

    def _save_prompt(self, call: int, prompt: str) -> None:
        number, before = self._last_prompt
        if number != call - 1:
            before = self._stored(calls.find_prompt, call - 1)
        self._last_prompt = call, self._stored(calls.save_prompt, call, prompt, before)
