"""Taking a stopped study, launch or run up again, with new caps and the models as they now are."""

from dataclasses import replace
from typing import NamedTuple

from harnesses.models.files import Model
from studio.design_runs.estimate import StudyEstimate
from studio.design_runs.plans import Caps, RunPlan, StudyPlan, model_identity
from studio.llm.reading import Key
from studio.llm.shelf import saved_version
from studio.policy.plans import LaunchPlan
from studio.store.database import Store
from studio.store.launches import revise_launch
from studio.store.runs import revise_run
from studio.store.studies import save_study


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
