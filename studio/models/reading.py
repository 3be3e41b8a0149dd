"""What the page shows of studies, runs and calls."""

from collections.abc import Iterable
from typing import NamedTuple

from engine.bot import Bot
from harnesses.contract import PROMPT_KEY, Kind, Revision
from harnesses.models.files import Model
from harnesses.models.prices import price_of
from studio.design_runs.outcome import STOPPED
from studio.design_runs.results import Results, study_results
from studio.store.calls import Spending, find_call
from studio.store.database import Store
from studio.store.locks import State, Table
from studio.store.revisions import Bout, list_revisions
from studio.store.runs import RunRecord, get_run, list_runs
from studio.store.studies import StudyRecord, get_study, list_studies


class Key(NamedTuple):
    """A study, a launch, or a run that belongs to neither."""

    table: Table
    id: int


class Job(NamedTuple):
    key: Key
    name: str
    state: State
    reason: str
    spent: Spending
    cap_usd: float
    created: str  # UTC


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


class Exchange(NamedTuple):
    prompt: str = ""
    reply: str = ""
    tool_results: str = ""
    account: str = ""  # of its attempts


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


def last_reply(store: Store, run: int) -> str:
    sql = "SELECT reply FROM calls WHERE run = ? AND ending IS NOT NULL ORDER BY number DESC LIMIT 1"
    return store.value(sql, run) or ""


def read_exchange(store: Store, run: int, call: int) -> Exchange:
    found = find_call(store, run, call)
    if not found:
        return Exchange()
    # A harness remembers its prompt and its counts beside its tools' results, each of which is or has a `text`.
    texts = {key: each.get("text") if isinstance(each, dict) else each for key, each in found.tool_results.items()}
    tools = (f"── {key}\n{text}" for key, text in texts.items() if isinstance(text, str) and key != PROMPT_KEY)
    attempts = (
        f"{each.outcome.capitalize()} after {each.seconds:,.1f} s: {each.usage.input:,} tokens in, "
        f"{each.usage.output:,} out{' (estimated)' * each.estimated}, "
        f"{'cost unknown' if each.cost_usd is None else f'${each.cost_usd:,.4f}'}. "
        + each.error
        * (each.outcome == "failed")
        for each in found.attempts[-3:]
    )
    return Exchange(found.prompt, found.reply.text if found.reply else "", "\n\n".join(tools), "\n".join(attempts))


def read_results(store: Store, study: int) -> Results:
    return study_results(store, get_study(store, study))


def _job(table: Table, record: StudyRecord | RunRecord, name: str, models: Iterable[Model]) -> Job:
    spent, cap = priced(record.spent, models), record.plan.caps.usd
    return Job(Key(table, record.id), name, record.state, own_reason(record.reason), spent, cap, record.created)


def own_reason(reason: str) -> str:
    """The user needs no telling that they stopped it."""
    return "" if reason == STOPPED else reason


def priced(spent: Spending, models: Iterable[Model]) -> Spending:
    """An unknown price is no 0, even before the first call."""
    return spent if all(map(price_of, models)) else spent._replace(usd=None)
