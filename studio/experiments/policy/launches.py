"""Launches of policy runs, each frozen before any call."""

import json
from collections.abc import Container, Mapping
from dataclasses import asdict
from typing import Any, NamedTuple

from engine.errors import InputError
from engine.tasks.task import Task
from harnesses.llm.files import Model
from harnesses.policy.contract import Terms
from studio.experiments.calls import Spending, launch_spending
from studio.experiments.design.plans import Caps, model_identity
from studio.experiments.policy.lessons import approved_lessons
from studio.experiments.policy.plans import LaunchPlan
from studio.experiments.policy.runs import create_policy_run
from studio.store.database import Store
from studio.store.locks import State, claimed, true_state


class Launch(NamedTuple):
    id: int
    plan: LaunchPlan
    state: State
    reason: str  # why it is suspended
    created: str  # UTC
    finished: int  # of its runs
    spent: Spending

    def to_json(self) -> dict[str, Any]:
        plan = self.plan
        head = {"launch": self.id, "state": self.state, "reason": self.reason, "created": self.created}
        what = {"models": [model.name for model in plan.models], "tasks": plan.tasks, "repeats": plan.repeats}
        counts = {"shielded": plan.terms.shielded, "finished": self.finished, "cap_usd": plan.caps.usd}
        return head | what | counts | self.spent.to_json()


class Frozen(NamedTuple):
    """What held for one task when the launch was planned."""

    protocol: dict[str, Any]
    lessons: list[str]


def create_launch(store: Store, plan: LaunchPlan, tasks: Mapping[str, Task]) -> int:
    with store.transaction():
        require_own_names(store, plan)
        frozen = {
            task.name: Frozen(task.protocol, approved_lessons(store, task.name) if plan.lessons else [])
            for task in tasks.values()
        }
        sql = "INSERT INTO launches (identity, plan, frozen) VALUES (?, ?, ?)"
        launch = store.write(sql, plan.identity, _to_json(plan), json.dumps(frozen))
        for repeat, name, model in plan.runs():
            create_policy_run(
                store, model.name, tasks[name], launch, model_identity(model), repeat, shielded=plan.terms.shielded
            )
    return launch


def require_own_names(store: Store, plan: LaunchPlan) -> None:
    """A leaderboard knows a model by its name, so that must go on meaning one thing."""
    sql = "SELECT DISTINCT author, identity FROM policy_runs JOIN runs ON id = run "
    used = dict(store.rows(sql + "WHERE EXISTS (SELECT 1 FROM calls WHERE calls.run = id AND ending IS NOT NULL)"))
    for model in plan.models:
        if used.get(model.name) not in (None, model_identity(model)):
            raise InputError(
                f"Earlier policy runs were by a model named {model.name} with other settings, and a leaderboard would "
                "mix the two. Give this one another name."
            )


def revise_launch(store: Store, launch: int, plan: LaunchPlan) -> None:
    """Changes its caps, or how its models are reached. Takes effect when it is next started."""
    if get_launch(store, launch).plan.identity != plan.identity:
        raise InputError(f"Launch {launch} began with other models, tasks or terms. Keep to those, or start afresh.")
    with claimed(store, "launches", launch, f"Launch {launch}"):
        store.write("UPDATE launches SET plan = ? WHERE id = ?", _to_json(plan), launch)


def frozen_tasks(store: Store, launch: int) -> dict[str, Frozen]:
    frozen = json.loads(store.value("SELECT frozen FROM launches WHERE id = ?", launch))
    return {task: Frozen(*fields) for task, fields in frozen.items()}


def launch_terms(store: Store, launches: Container[int]) -> set[Terms]:
    return {_plan(plan).terms for launch, plan in store.rows("SELECT id, plan FROM launches") if launch in launches}


def list_launches(store: Store) -> list[Launch]:
    """Oldest first."""
    return _launches(store, "1")


def get_launch(store: Store, launch: int) -> Launch:
    if 0 < launch < 2**63 and (found := _launches(store, "id = ?", launch)):
        return found[0]
    raise InputError(f"There is no launch {launch}. `arena policy runs` shows those there are.")


def latest_launch(store: Store, plan: LaunchPlan) -> Launch | None:
    found = _launches(store, "identity = ?", plan.identity)
    return found[-1] if found else None


def _launches(store: Store, condition: str, *parameters: object) -> list[Launch]:
    done = "SELECT count(*) FROM policy_runs JOIN runs ON runs.id = run WHERE launch = launches.id AND runs.state = ?"
    sql = f"SELECT id, plan, state, reason, created, ({done}) FROM launches WHERE {condition} ORDER BY id"
    return [
        Launch._make(
            (number, _plan(plan), true_state(store, "launches", number, state), *rest, launch_spending(store, number))
        )
        for number, plan, state, *rest in store.rows(sql, "finished", *parameters)
    ]


def _to_json(plan: LaunchPlan) -> str:
    models = [model.to_json() for model in plan.models]
    return json.dumps(vars(plan) | {"models": models, "terms": asdict(plan.terms), "run_caps": asdict(plan.run_caps)})


def _plan(text: str) -> LaunchPlan:
    plan = json.loads(text)
    terms = Terms(**plan["terms"] | {"lessons": tuple(plan["terms"]["lessons"])})
    cells = {"models": tuple(map(Model.from_json, plan["models"])), "tasks": tuple(plan["tasks"])}
    return LaunchPlan(**plan | cells | {"terms": terms, "run_caps": Caps(**plan["run_caps"])})
