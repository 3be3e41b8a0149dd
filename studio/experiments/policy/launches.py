"""The stored launches: experiments in which models write policies."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from engine.errors import InputError
from engine.tasks.task import Task
from harnesses.llm.files import Model
from studio.experiments.common.records import Experiment, ExperimentKey, read_experiment
from studio.experiments.policy.lessons import approved_lessons
from studio.experiments.policy.plans import LaunchPlan
from studio.experiments.policy.runs import create_policy_run, list_policy_runs
from studio.store.database import Store
from studio.store.locks import claimed
from studio.util.stored_json import from_fields, to_json

Launch = Experiment[LaunchPlan]


@dataclass(frozen=True)
class FrozenTask:
    """A task's protocol and approved lessons, as they were when the launch was created."""

    protocol: dict[str, Any]
    lessons: list[str]
    drawn_base: int | None = None  # the first measurement seed, if the launch drew its own

    def with_its_seeds(self, task: Task) -> Task:
        """The task as it is now, but with the launch's measurement seeds."""
        return task if self.drawn_base is None else task.with_drawn_base(self.drawn_base)


def create_launch(store: Store, plan: LaunchPlan, tasks: Mapping[str, Task]) -> int:
    """Stores the launch and its runs, frozen with its tasks' tags and the lessons approved so far."""
    with store.transaction():
        require_own_names(store, plan)
        if plan.draw_seeds:
            tasks = {name: task.with_drawn_base(task.draw_base()) for name, task in tasks.items()}
        frozen = {
            task.name: FrozenTask(
                task.protocol,
                approved_lessons(store, task.name) if plan.lessons else [],
                task.measurement.base if task.drawn else None,
            )
            for task in tasks.values()
        }
        launch = store.insert("launches", identity=plan.identity, plan=to_json(plan), frozen=to_json(frozen))
        for repeat, name, model in plan.runs():
            identity = plan.author_identity(model)
            create_policy_run(store, model.name, tasks[name], launch, identity, repeat, shielded=plan.terms.shielded)
    return launch


def require_own_names(store: Store, plan: LaunchPlan) -> None:
    """Raises if an author has the name of another that has run, since a leaderboard knows an author by its name."""
    sql = "SELECT DISTINCT author, identity FROM policy_runs JOIN runs ON id = run WHERE import IS NULL "
    used = dict(store.rows(sql + "AND EXISTS (SELECT 1 FROM calls WHERE calls.run = id AND ending IS NOT NULL)"))
    for model in plan.models:
        if used.get(model.name) not in (None, plan.author_identity(model)):
            if agent := plan.agents.get(model.name):
                raise InputError(
                    f"Earlier policy runs by {model.name} had other model settings or another agent file, and a "
                    f"leaderboard would mix the two. Give the model another name, or {agent.name} another title."
                )
            raise InputError(
                f"Earlier policy runs were by a model named {model.name} with other settings, and a leaderboard would "
                "mix the two. Give this one another name."
            )


def revise_launch(store: Store, launch: int, plan: LaunchPlan) -> None:
    """Changes a launch's caps, or how its models are reached. This takes effect when it is next started."""
    answered = {run.author for run in list_policy_runs(store, launch) if run.calls}
    corrected = [model for model in plan.models if model.name not in answered]  # These may change in any way.
    if launch_plan(store, launch).with_models(corrected).identity != plan.identity:
        raise InputError(f"Launch {launch} began with other models, tasks or terms. Keep to those, or start another.")
    with claimed(store, "launches", launch, f"Launch {launch}"), store.transaction():
        require_own_names(store, plan)
        store.write("UPDATE launches SET plan = ?, identity = ? WHERE id = ?", to_json(plan), plan.identity, launch)
        sql = "UPDATE runs SET identity = ? WHERE id IN (SELECT run FROM policy_runs WHERE launch = ? AND author = ?)"
        store.write_many(sql, [(plan.author_identity(model), launch, model.name) for model in corrected])


def frozen_tasks(store: Store, launch: int) -> dict[str, FrozenTask]:
    frozen = json.loads(store.value("SELECT frozen FROM launches WHERE id = ?", launch))
    return {task: from_fields(FrozenTask, fields) for task, fields in frozen.items()}


def launch_plan(store: Store, launch: int) -> LaunchPlan:
    """A launch's plan alone. `get_launch` also adds up what all its runs have spent."""
    return _plan(store.value("SELECT plan FROM launches WHERE id = ?", launch))


def launch_plans(store: Store) -> dict[int, LaunchPlan]:
    return {launch: _plan(plan) for launch, plan in store.rows("SELECT id, plan FROM launches")}


def list_launches(store: Store) -> list[Launch]:
    """All launches, oldest first."""
    return _launches(store, "1")


def get_launch(store: Store, launch: int) -> Launch:
    if 0 < launch < 2**63 and (found := _launches(store, "id = ?", launch)):
        return found[0]
    raise InputError(f"There is no launch {launch}. `arena policy runs` shows those there are.")


def latest_launch(store: Store, plan: LaunchPlan) -> Launch | None:
    found = _launches(store, "identity = ? AND import IS NULL", plan.identity)
    return found[-1] if found else None


def launch_summary(launch: Launch) -> dict[str, Any]:
    """A launch as one row of plain values."""
    plan = launch.plan
    head = {"launch": launch.id, "state": launch.state, "reason": launch.reason, "created": launch.created}
    what = {"models": [model.name for model in plan.models], "tasks": plan.tasks, "repeats": plan.repeats}
    what |= {"draw_seeds": plan.draw_seeds}
    counts = {"shielded": plan.terms.shielded, "finished": launch.finished, "cap_usd": plan.caps.usd}
    return (
        head | what | counts | {"left_out": launch.left_out, "imported": bool(launch.imported)} | launch.spent.to_json()
    )


def _launches(store: Store, condition: str, *parameters: object) -> list[Launch]:
    return [
        read_experiment(store, ExperimentKey("launches", launch), f"Launch {launch}", _plan(text))
        for launch, text in store.rows(f"SELECT id, plan FROM launches WHERE {condition} ORDER BY id", *parameters)
    ]


def _plan(text: str) -> LaunchPlan:
    fields = json.loads(text)
    return from_fields(LaunchPlan, fields | {"models": list(map(Model.from_json, fields["models"]))})
