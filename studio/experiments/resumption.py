"""Taking a stopped study, launch or run up again, with new caps and the models as they now are."""

from dataclasses import replace
from typing import NamedTuple

from harnesses.llm.files import Model
from studio.experiments.design.estimate import StudyEstimate
from studio.experiments.design.plans import Caps, RunPlan, StudyPlan, model_identity
from studio.experiments.design.runs import revise_run
from studio.experiments.design.studies import save_study
from studio.experiments.model_library import saved_version
from studio.experiments.policy.launches import revise_launch
from studio.experiments.policy.plans import LaunchPlan
from studio.experiments.queries import Key
from studio.store.database import Store


class Resumption(NamedTuple):
    plan: StudyPlan | RunPlan | LaunchPlan
    estimate: StudyEstimate | None  # a study's
    models: list[Model]  # those that still have calls to make

    def with_caps(self, run_caps: Caps, study_usd: float | None) -> "Resumption":
        if isinstance(self.plan, RunPlan):
            return self._replace(plan=replace(self.plan, caps=run_caps))
        if isinstance(self.plan, LaunchPlan):
            return self._replace(plan=replace(self.plan, run_caps=run_caps, cap_usd=study_usd))
        plan = replace(self.plan, run_caps=run_caps, cap_usd=study_usd)
        return self._replace(plan=plan, estimate=self.estimate and replace(self.estimate, plan=plan))


def revise(store: Store, key: Key, plan: StudyPlan | RunPlan | LaunchPlan) -> Key:
    if isinstance(plan, RunPlan):
        revise_run(store, key.id, plan)
    elif isinstance(plan, LaunchPlan):
        revise_launch(store, key.id, plan)
    else:
        save_study(store, plan)
    return key


def as_now(model: Model) -> Model:
    """With the address, key, prices and output cap that the user has since given it, if it is otherwise the same."""
    saved = saved_version(model)
    return saved if saved and model_identity(saved) == model_identity(model) else model
