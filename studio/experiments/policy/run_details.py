"""One policy run's attempts, with their scores."""

from dataclasses import asdict, dataclass
from typing import Any, NamedTuple

from engine.tasks.statistics.reports import Verdict, self_score, sloc, verdict
from harnesses.policy.contract import PolicyAttempt
from studio.experiments.policy.runs import PolicyRecord, get_policy_run, list_attempts
from studio.experiments.policy.stored_measurements import Measured, find_measurement, imported_measurement
from studio.store.database import Store


@dataclass(frozen=True)
class AttemptDetails:
    """An attempt's files, its measured score, and what its author claimed."""

    files: PolicyAttempt
    measured: Measured | None  # None until the author has stopped and this one's turn has come
    self_score: float | None
    self_report: Verdict | None
    sloc: int | None


class RunDetails(NamedTuple):
    record: PolicyRecord
    attempts: list[AttemptDetails]

    def to_json(self) -> dict[str, Any]:
        return self.record.to_json() | {"attempts": list(map(asdict, self.attempts))}


def read_run(store: Store, run: int) -> RunDetails:
    record, attempts = get_policy_run(store, run), []
    for attempt in list_attempts(store, run):
        if record.imported:
            measured = imported_measurement(store, run, attempt.number)
        else:
            due = record.stop or not record.launch
            measured = find_measurement(store, record.task, record.tag, attempt.policy) if due else None
        claimed = self_score(attempt.self_report)
        agreement = verdict(claimed, measured.score if measured else None)
        attempts.append(AttemptDetails(attempt, measured, claimed, agreement, sloc(attempt.policy)))
    return RunDetails(record, attempts)


def read_attempts(store: Store, run: int) -> list[AttemptDetails]:
    return read_run(store, run).attempts
