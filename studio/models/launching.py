"""Creating a study, and taking a stopped study or run up again."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from engine.errors import InputError
from harnesses.models.files import Model
from harnesses.models.keys import key_for
from harnesses.workspace.commands import require_bubblewrap
from studio.design_runs.estimate import StudyEstimate, estimate_study
from studio.design_runs.plans import Caps, RunPlan, StudyPlan, model_identity
from studio.editing.library import Entry
from studio.models.reading import Key, runs_of
from studio.models.shelf import saved_version
from studio.policy.plans import LaunchPlan
from studio.store.database import Store
from studio.store.launches import revise_launch
from studio.store.runs import get_run, revise_run
from studio.store.studies import find_study, get_study, save_study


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


def prepare_study(store: Store, plan: StudyPlan, start: Sequence[Entry], sparring: Sequence[Entry]) -> StudyEstimate:
    """Reads the bots into the estimate's plan, and raises what would stop it at once. Stores nothing."""
    _require_new(store, plan)
    if "dlh" in plan.harnesses:
        require_bubblewrap()
    for model in plan.models:
        key_for(model, lambda *_: True)
    first, opponents = start[0].load() if start else None, tuple(entry.load() for entry in sparring)
    return estimate_study(store, replace(plan, options=replace(plan.options, start=first, sparring=opponents)))


def create_study(store: Store, plan: StudyPlan) -> Key:
    _require_new(store, plan)
    return Key("studies", save_study(store, plan))


def plan_resumption(store: Store, key: Key) -> Resumption:
    due = {run.plan.model.name: as_now(run.plan.model) for run in runs_of(store, key) if run.state != "finished"}
    if key.table == "runs":
        run = get_run(store, key.id).plan
        return Resumption(replace(run, model=due.get(run.model.name, run.model)), None, list(due.values()))
    plan = get_study(store, key.id).plan
    plan = replace(plan, models=tuple(due.get(model.name, model) for model in plan.models))
    return Resumption(plan, estimate_study(store, plan), list(due.values()))


def revise(store: Store, key: Key, plan: StudyPlan | RunPlan | LaunchPlan) -> Key:
    if isinstance(plan, RunPlan):
        revise_run(store, key.id, plan)
    elif isinstance(plan, LaunchPlan):
        revise_launch(store, key.id, plan)
    else:
        save_study(store, plan)
    return key


def _require_new(store: Store, plan: StudyPlan) -> None:
    if find_study(store, plan.name):
        raise InputError(f"There is already a study named '{plan.name}'. Choose another name.")


def as_now(model: Model) -> Model:
    """With the address, key, prices and output cap that the user has since given it, if it is otherwise the same."""
    saved = saved_version(model)
    return saved if saved and model_identity(saved) == model_identity(model) else model
