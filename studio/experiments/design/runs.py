"""Runs of a design harness."""

from typing import NamedTuple

from engine.errors import InputError
from studio.experiments.calls import Spending, spending
from studio.experiments.design.plans import RunPlan
from studio.experiments.design.stored_plans import run_plan_from_json, run_plan_to_json
from studio.experiments.policy.runs import is_policy_run
from studio.store.database import Store
from studio.store.locks import State, claimed, true_state


class RunRecord(NamedTuple):
    id: int
    plan: RunPlan
    state: State
    reason: str  # why it is suspended, or finished with no artifact
    artifact: int | None  # a revision's number
    study: int | None
    repeat: int
    created: str  # UTC
    calls: int  # answered so far
    spent: Spending

    @property
    def title(self) -> str:
        return f"{self.plan.model.name} {self.plan.harness} {self.repeat if self.study else f'run {self.id}'}"


def create_run(store: Store, plan: RunPlan) -> int:
    sql = "INSERT INTO runs (identity, plan, repeat) VALUES (?, ?, 1)"
    return store.write(sql, plan.identity, run_plan_to_json(store, plan))


def revise_run(store: Store, run: int, plan: RunPlan) -> None:
    """Changes its caps, or how its model is reached. Takes effect when it is next started."""
    record = get_run(store, run)
    if record.plan.identity != plan.identity:
        raise InputError(f"Run {run} began with another harness, model or options. Keep to those, or start afresh.")
    require_alone(store, record)
    with claimed(store, "runs", run, f"Run {run}"):
        store.write("UPDATE runs SET plan = ? WHERE id = ?", run_plan_to_json(store, plan), run)


def require_alone(store: Store, run: RunRecord) -> None:
    if name := store.value("SELECT name FROM studies WHERE id = ?", run.study):
        raise InputError(f"Run {run.id} belongs to the study '{name}', and counts against its cap. Resume the study.")


def get_run(store: Store, run: int) -> RunRecord:
    if 0 < run < 2**63 and (found := _runs(store, "id = ?", run)):
        return found[0]
    if is_policy_run(store, run):
        raise InputError(f"Run {run} is a policy run. `arena policy show {run}` shows it.")
    raise InputError(f"There is no run {run}. `arena runs list` shows those there are.")


def list_runs(store: Store, study: int | None = None, *, withdrawn_too: bool = False) -> list[RunRecord]:
    """Oldest first: all, or those that a study's plan calls for."""
    return _runs(store, "study = ? AND withdrawn <= ?", study, withdrawn_too) if study else _runs(store, "1")


def unfinished_run(store: Store, plan: RunPlan) -> RunRecord | None:
    """The latest that has this plan, outside any study."""
    found = _runs(store, "identity = ? AND study IS NULL AND state != 'finished'", plan.identity)
    return found[-1] if found else None


def finish_run(store: Store, run: int, artifact: int | None, reason: str) -> None:
    store.write("UPDATE runs SET state = 'finished', artifact = ?, reason = ? WHERE id = ?", artifact, reason, run)


def _runs(store: Store, condition: str, *parameters: object) -> list[RunRecord]:
    answered = "(SELECT count(ending) FROM calls WHERE run = design_runs.id)"
    sql = f"SELECT id, plan, state, reason, artifact, study, repeat, created, {answered} FROM design_runs"
    return [
        RunRecord._make(
            (run, run_plan_from_json(store, plan), true_state(store, "runs", run, state), *rest, spending(store, run))
        )
        for run, plan, state, *rest in store.rows(f"{sql} WHERE {condition} ORDER BY id", *parameters)
    ]
