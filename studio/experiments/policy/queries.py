"""What the Policies page shows of launches and runs."""

from typing import NamedTuple

from studio.experiments.calls import Spending
from studio.experiments.policy.creation import plan_resumption
from studio.experiments.policy.launches import get_launch, list_launches
from studio.experiments.policy.plans import PERSON
from studio.experiments.policy.results import AttemptLine, read_run
from studio.experiments.policy.runs import PolicyRecord, get_policy_run, list_policy_runs, people_runs
from studio.experiments.queries import Job, Key, last_reply, own_reason, priced
from studio.experiments.resumption import Resumption
from studio.store.database import Store
from studio.store.locks import State

_STOPS = {
    "target": "",
    "plateau": "Stopped on a plateau.",
    "rail": "Stopped near the end of a budget.",
    "time": "Ran out of time.",
    "tokens": "Ran out of tokens.",
    "stall": "Stalled.",
}


class PolicyLine(NamedTuple):
    id: int
    state: State
    remark: str
    spent: Spending
    progress: tuple[int, int]  # attempts
    record: PolicyRecord

    @property
    def title(self) -> str:
        return f"{self.record.author} · {self.record.task}" + f" {self.record.repeat}" * (self.record.repeat > 1)


class Attempts(NamedTuple):
    lines: list[AttemptLine]
    last_reply: str


def read_launches(store: Store) -> list[Job]:
    """With people's runs. Newest first."""
    jobs = [
        Job(
            *(Key("launches", each.id), f"Launch {each.id}", each.state, own_reason(each.reason)),
            *(priced(each.spent, each.plan.models), each.plan.caps.usd, each.created),
        )
        for each in list_launches(store)
    ]
    for run in people_runs(store):
        name = f"{run.author.removesuffix(PERSON)}: {run.task}"
        jobs.append(Job(Key("runs", run.id), name, run.state, own_reason(run.reason), run.spent, 0, run.created))
    return sorted(jobs, key=lambda job: (job.created, job.key), reverse=True)


def read_lines(store: Store, key: Key) -> list[PolicyLine]:
    if key.table == "runs":
        run = get_policy_run(store, key.id)
        return [_line(run, run.spent, run.attempts)]
    plan = get_launch(store, key.id).plan
    models = {model.name: model for model in plan.models}
    runs = list_policy_runs(store, key.id)
    return [_line(run, priced(run.spent, [models[run.author]]), plan.terms.attempts) for run in runs]


def read_attempts(store: Store, run: int) -> Attempts:
    return Attempts(read_run(store, run).attempts, last_reply(store, run))


def read_resumption(store: Store, key: Key) -> Resumption | None:
    """None for a person's run, which costs nothing."""
    if key.table == "runs":
        return None
    plan, models = plan_resumption(store, key.id)
    return Resumption(plan, None, models)


def key_of(store: Store, run: int) -> Key:
    launch = get_policy_run(store, run).launch
    return Key("launches", launch) if launch else Key("runs", run)


def _line(run: PolicyRecord, spent: Spending, most: int) -> PolicyLine:
    floored = "Nothing could be scored, so it gets the random floor." * bool(run.result and not run.champion)
    stopped = (_STOPS[run.stop.why], run.stop.reason * (run.stop.why in ("plateau", "rail"))) if run.stop else ()
    remark = " ".join(filter(None, (own_reason(run.reason), floored, *stopped)))
    return PolicyLine(run.id, run.state, remark, spent, (run.attempts, most), run)
