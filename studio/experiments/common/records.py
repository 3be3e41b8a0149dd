"""What is known of any experiment and of its runs, whatever their kind."""

from dataclasses import dataclass
from typing import Generic, NamedTuple, TypeVar

from studio.experiments.common.calls import Spending, spending
from studio.experiments.common.plans import Plan
from studio.store.database import Store
from studio.store.locks import State, Table, true_state

SomePlan = TypeVar("SomePlan", bound=Plan)

STOPPED = "Stopped."  # the stored reason when the user suspended it
_RUNS_OF = {
    "studies": "SELECT id FROM runs WHERE study = ?",
    "launches": "SELECT run FROM policy_runs WHERE launch = ?",
    "runs": "?",
}


class ExperimentKey(NamedTuple):
    """Names a study, a launch, or a run that belongs to neither and so is an experiment of one run."""

    table: Table
    id: int


@dataclass(frozen=True)
class Experiment(Generic[SomePlan]):
    """An experiment as the store has it."""

    key: ExperimentKey
    name: str
    plan: SomePlan
    state: State
    reason: str  # why it is suspended
    created: str  # UTC
    finished: int  # how many of its runs
    spent: Spending  # by withdrawn runs too

    @property
    def id(self) -> int:
        return self.key.id


class RunRow(NamedTuple):
    """A run, as a table of an experiment's runs lists it."""

    id: int
    author: str  # a model's name, or a person's
    job: str
    repeat: int
    state: State
    remark: str
    spent: Spending
    calls: int  # answered so far
    progress: tuple[int, int]  # calls or attempts made, of how many
    best: int | None  # the number of its final revision, or of its champion attempt
    score: float | None = None


def read_experiment(store: Store, key: ExperimentKey, name: str, plan: SomePlan) -> Experiment[SomePlan]:
    """Reads the fields that every kind stores alike."""
    ((state, reason, created),) = store.rows(f"SELECT state, reason, created FROM {key.table} WHERE id = ?", key.id)
    runs = _RUNS_OF[key.table]
    sql = f"SELECT count(*) FROM runs WHERE id IN ({runs}) AND NOT withdrawn AND state = 'finished'"
    state = true_state(store, key.table, key.id, state)
    return Experiment(key, name, plan, state, reason, created, store.value(sql, key.id), spending(store, key.id, runs))


def reason_to_show(reason: str) -> str:
    """A stored reason, unless it is that the user stopped the work, which they know."""
    return "" if reason == STOPPED else reason
