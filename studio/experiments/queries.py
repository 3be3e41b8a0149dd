"""Reading experiments of any kind: which kind a key names, and the lists of experiments and runs."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from harnesses.llm.files import Model
from harnesses.llm.prices import price_of
from studio.experiments.common.calls import Spending
from studio.experiments.common.kind import ExperimentKind
from studio.experiments.common.left_out import LeftOut
from studio.experiments.common.plans import Plan
from studio.experiments.common.records import Experiment, ExperimentKey, RunRow, reason_to_show
from studio.experiments.policy.kinds import LAUNCH, PERSON_RUN
from studio.experiments.policy.launches import launch_plan
from studio.experiments.policy.runs import get_policy_run, is_policy_run
from studio.store.database import Store


def kind_of(store: Store, key: ExperimentKey) -> ExperimentKind[Any]:
    if key.table == "launches" or (key.table == "runs" and is_policy_run(store, key.id)):
        return PERSON_RUN if key.table == "runs" else LAUNCH
    from studio.experiments.design.kinds import LONE_RUN, STUDY  # They load MuJoCo, which policy commands are spared.

    return LONE_RUN if key.table == "runs" else STUDY


def read_experiments(store: Store, kinds: Iterable[ExperimentKind[Any]]) -> list[Experiment[Plan]]:
    """The experiments of these kinds, newest first."""
    found = [
        replace(each, reason=reason_to_show(each.reason), spent=_priced(each.spent, each.plan.models))
        for kind in kinds
        for each in kind.list_all(store)
    ]
    return sorted(found, key=lambda each: (each.created, each.key), reverse=True)


def read_runs(store: Store, key: ExperimentKey) -> list[RunRow]:
    kind = kind_of(store, key)
    models = {model.name: [model] for model in kind.get(store, key.id).plan.models}
    return [run._replace(spent=_priced(run.spent, models.get(run.author, []))) for run in kind.list_runs(store, key.id)]


def list_left_out(store: Store, key: ExperimentKey) -> list[LeftOut]:
    """The runs that an experiment was finished without."""
    reasons = dict(store.rows("SELECT id, reason FROM runs WHERE left_out"))
    runs = kind_of(store, key).list_runs(store, key.id) if reasons else []
    return [LeftOut(run.id, run.author, run.job, run.repeat, reasons[run.id]) for run in runs if run.id in reasons]


def model_of(store: Store, run: int) -> Model | None:
    """The model of a run of any kind, or None for a person's."""
    if is_policy_run(store, run):
        record = get_policy_run(store, run)
        return launch_plan(store, record.launch).model_named(record.author) if record.launch else None
    from studio.experiments.design.runs import get_run

    return get_run(store, run).plan.model


def _priced(spent: Spending, models: Iterable[Model]) -> Spending:
    """The spending, with its cost unknown if a price is and no call has told it. The store would say 0."""
    return spent if spent.tokens or all(map(price_of, models)) else spent._replace(usd=None)
