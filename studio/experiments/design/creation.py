"""Creating a study, and planning to take a stopped study or run up again."""

from collections.abc import Sequence
from dataclasses import replace

from engine.errors import InputError
from harnesses.llm.keys import key_for
from harnesses.workspace.commands import require_bubblewrap
from studio.bots.editing.library import Entry
from studio.experiments.design.estimate import StudyEstimate, estimate_study
from studio.experiments.design.plans import StudyPlan
from studio.experiments.design.queries import runs_of
from studio.experiments.design.runs import get_run
from studio.experiments.design.studies import find_study, get_study, save_study
from studio.experiments.queries import Key
from studio.experiments.resumption import Resumption, as_now
from studio.store.database import Store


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


def _require_new(store: Store, plan: StudyPlan) -> None:
    if find_study(store, plan.name):
        raise InputError(f"There is already a study named '{plan.name}'. Choose another name.")
