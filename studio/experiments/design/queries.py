"""What the Models page shows of studies and runs."""

from collections.abc import Iterable
from typing import NamedTuple

from engine.bot import Bot
from harnesses.design.contract import Kind, Revision
from harnesses.llm.files import Model
from studio.experiments.calls import Spending
from studio.experiments.design.results import Results, study_results
from studio.experiments.design.revisions import Bout, list_revisions
from studio.experiments.design.runs import RunRecord, get_run, list_runs
from studio.experiments.design.studies import StudyRecord, get_study, list_studies
from studio.experiments.queries import Job, Key, last_reply, own_reason, priced
from studio.store.database import Store
from studio.store.locks import State, Table


class RunLine(NamedTuple):
    id: int
    model: str
    harness: Kind
    repeat: int
    state: State
    remark: str
    calls: int
    most_calls: int
    spent: Spending
    artifact: int | None

    @property
    def progress(self) -> tuple[int, int]:
        return self.calls, self.most_calls


class Step(NamedTuple):
    """A revision, or a call that made none."""

    call: int
    revision: Revision | None = None
    bouts: tuple[Bout, ...] = ()


class History(NamedTuple):
    steps: list[Step]
    artifact: int | None
    start: Bot | None
    last_reply: str


def read_jobs(store: Store) -> list[Job]:
    """Newest first."""
    jobs = [_job("studies", study, study.plan.name, study.plan.models) for study in list_studies(store)]
    alone = (get_run(store, run) for (run,) in store.rows("SELECT id FROM design_runs WHERE study IS NULL"))
    jobs += [_job("runs", run, run.title, [run.plan.model]) for run in alone]
    return sorted(jobs, key=lambda job: (job.created, job.key), reverse=True)


def runs_of(store: Store, key: Key) -> list[RunRecord]:
    return list_runs(store, key.id) if key.table == "studies" else [get_run(store, key.id)]


def read_runs(store: Store, key: Key) -> list[RunLine]:
    return [
        RunLine(
            *(run.id, run.plan.model.name, run.plan.harness, run.repeat, run.state),
            f"Chose revision {run.artifact}" if run.artifact is not None else own_reason(run.reason),
            *(run.calls, run.plan.options.calls, priced(run.spent, [run.plan.model]), run.artifact),
        )
        for run in runs_of(store, key)
    ]


def read_history(store: Store, run: int) -> History:
    record = get_run(store, run)
    steps = [Step(revision.call, revision, bouts) for revision, bouts in list_revisions(store, run)]
    calls = {call for (call,) in store.rows("SELECT number FROM calls WHERE run = ?", run)}
    steps += map(Step, calls - {step.call for step in steps})
    steps.sort(key=lambda step: step.call)
    return History(steps, record.artifact, record.plan.options.start, last_reply(store, run))


def read_results(store: Store, study: int) -> Results:
    return study_results(store, get_study(store, study))


def _job(table: Table, record: StudyRecord | RunRecord, name: str, models: Iterable[Model]) -> Job:
    spent, cap = priced(record.spent, models), record.plan.caps.usd
    return Job(Key(table, record.id), name, record.state, own_reason(record.reason), spent, cap, record.created)
