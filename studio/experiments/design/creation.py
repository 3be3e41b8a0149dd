"""Creating a new study. Unlike `save_study`, this never revises an old one."""

from collections.abc import Sequence
from dataclasses import replace

from engine.errors import InputError
from studio.bots.editing.library import Entry
from studio.experiments.common.estimate import Estimate
from studio.experiments.common.readiness import require_ready
from studio.experiments.common.records import ExperimentKey
from studio.experiments.design.estimate import estimate_study
from studio.experiments.design.plans import StudyPlan
from studio.experiments.design.studies import find_study, save_study
from studio.store.database import Store


def prepare_study(
    store: Store, plan: StudyPlan, start: Sequence[Entry], sparring: Sequence[Entry]
) -> tuple[StudyPlan, Estimate]:
    """The plan with its bots read in, and its estimate. Raises what would stop it at once, and stores nothing."""
    _require_new(store, plan)
    require_ready(plan, plan.runs())
    first, opponents = start[0].load() if start else None, tuple(entry.load() for entry in sparring)
    plan = replace(plan, options=replace(plan.options, start=first, sparring=opponents))
    return plan, estimate_study(store, plan)


def create_study(store: Store, plan: StudyPlan) -> ExperimentKey:
    _require_new(store, plan)
    return ExperimentKey("studies", save_study(store, plan))


def _require_new(store: Store, plan: StudyPlan) -> None:
    if find_study(store, plan.name):
        raise InputError(f"There is already a study named '{plan.name}'. Choose another name.")
