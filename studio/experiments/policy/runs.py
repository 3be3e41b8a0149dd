"""Runs of an author on a task, and their attempts."""

import json
from dataclasses import asdict, astuple
from typing import Any, NamedTuple

from engine.errors import InputError
from engine.tasks.statistics.scores import ScoredRun
from engine.tasks.task import Task
from harnesses.policy.contract import PolicyAttempt, Stop
from studio.experiments.calls import Spending, spending
from studio.store.database import Store
from studio.store.locks import State, true_state


class PolicyRecord(NamedTuple):
    id: int
    state: State
    stop: Stop | None  # None while the author works, and for a person
    result: ScoredRun | None  # None until every attempt is measured
    launch: int | None  # None for a person's
    author: str
    task: str
    tag: str
    shielded: bool
    repeat: int
    reason: str  # why it is suspended, or has no lessons
    created: str  # UTC
    attempts: int  # kept so far
    calls: int  # answered so far
    spent: Spending

    @property
    def score(self) -> float | None:
        return self.result.score if self.result else None

    @property
    def champion(self) -> int | None:
        """An attempt's number. A run that has a score and no champion was given the floor."""
        return self.result.champion if self.result else None

    def to_json(self) -> dict[str, Any]:
        plain = {key: value for key, value in self._asdict().items() if key not in ("id", "result", "spent")}
        outcome = {"stop": self.stop and asdict(self.stop), "score": self.score, "champion": self.champion}
        return {"run": self.id} | plain | outcome | self.spent.to_json()


def create_policy_run(
    store: Store, author: str, task: Task, launch: int | None, identity: str, repeat: int, *, shielded: bool
) -> int:
    with store.transaction():
        run = store.write("INSERT INTO runs (identity, plan, repeat) VALUES (?, '{}', ?)", identity, repeat)
        sql = "INSERT INTO policy_runs (run, launch, author, task, tag, shielded) VALUES (?, ?, ?, ?, ?, ?)"
        store.write(sql, run, launch, author, task.name, task.tag, shielded)
    return run


def is_policy_run(store: Store, run: int) -> bool:
    return 0 < run < 2**63 and bool(store.value("SELECT 1 FROM policy_runs WHERE run = ?", run))


def get_policy_run(store: Store, run: int) -> PolicyRecord:
    if not is_policy_run(store, run):
        raise InputError(f"There is no policy run {run}. `arena policy runs` shows those there are.")
    return _runs(store, "id = ?", run)[0]


def list_policy_runs(store: Store, launch: int | None = None) -> list[PolicyRecord]:
    """Oldest first: all, or one launch's."""
    return _runs(store, "1") if launch is None else _runs(store, "launch = ?", launch)


def people_runs(store: Store) -> list[PolicyRecord]:
    """Oldest first."""
    return _runs(store, "launch IS NULL")


def save_stop(store: Store, run: int, stop: Stop) -> None:
    store.write("UPDATE policy_runs SET stop = ? WHERE run = ?", json.dumps(astuple(stop)), run)


def save_result(store: Store, result: ScoredRun) -> None:
    store.write("UPDATE policy_runs SET result = ? WHERE run = ?", json.dumps(result), result.run)


def save_attempt(store: Store, run: int, attempt: PolicyAttempt) -> None:
    store.write("INSERT OR REPLACE INTO policy_attempts VALUES (?, ?, ?, ?, ?, ?, ?)", run, *astuple(attempt))


def kept_attempts(store: Store, run: int) -> list[PolicyAttempt]:
    """In order."""
    sql = "SELECT number, call, analysis, policy, trials, self_report FROM policy_attempts WHERE run = ? ORDER BY 1"
    return [PolicyAttempt(*row) for row in store.rows(sql, run)]


def champions(store: Store, task: str, most: int) -> dict[str, str]:
    """The policies of the task's latest runs that have one, by author and run."""
    sql = "SELECT result FROM policy_runs WHERE task = ? AND result IS NOT NULL ORDER BY run DESC"
    results = [result for (text,) in store.rows(sql, task) if (result := result_from_json(text)).champion]
    sql = "SELECT policy FROM policy_attempts WHERE run = ? AND number = ?"
    return {f"{each.author} run {each.run}": store.value(sql, each.run, each.champion) for each in results[:most]}


def result_from_json(text: str) -> ScoredRun:
    return ScoredRun(*json.loads(text))


def _runs(store: Store, condition: str, *parameters: object) -> list[PolicyRecord]:
    sql = (
        "SELECT id, state, stop, result, launch, author, task, tag, shielded, repeat, reason, created, "
        "(SELECT count(*) FROM policy_attempts WHERE run = id), (SELECT count(ending) FROM calls WHERE run = id) "
        f"FROM policy_runs JOIN runs ON id = run WHERE {condition} ORDER BY id"
    )
    records = []
    for run, state, stop, result, *rest in store.rows(sql, *parameters):
        ending = stop and Stop(*json.loads(stop)), result and result_from_json(result)
        record = PolicyRecord._make((run, true_state(store, "runs", run, state), *ending, *rest, spending(store, run)))
        records.append(record._replace(shielded=bool(record.shielded)))
    return records
