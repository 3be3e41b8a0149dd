"""Taking one policy run to its end, from wherever it stands."""

import json

from engine.errors import InputError
from engine.tasks.statistics.reports import self_score, sloc
from engine.tasks.statistics.scores import ScoredRun, champion_of
from engine.tasks.task import Task
from engine.util.text import storable
from harnesses.llm.errors import BadKey, CapReached, ProviderFailure
from harnesses.policy.contract import Lesson, MeasuredAttempt
from harnesses.policy.harness import write_policies
from harnesses.policy.lessons import collect_lessons
from studio.experiments.cores import Share
from studio.experiments.design.execution import under_way
from studio.experiments.design.stored_run import Means
from studio.experiments.live_status import Live
from studio.experiments.policy.creation import playable
from studio.experiments.policy.launches import Frozen
from studio.experiments.policy.lessons import propose_lessons
from studio.experiments.policy.measurement import measure, random_floor
from studio.experiments.policy.plans import LaunchPlan
from studio.experiments.policy.runs import PolicyRecord, get_policy_run, kept_attempts, save_result, save_stop
from studio.experiments.policy.stored_measurements import find_floor, find_measurement, save_floor, save_measurement
from studio.experiments.policy.stored_run import StoredPolicyRun
from studio.store.database import Store
from studio.store.locks import claimed, set_state


def author_to_the_end(run: int, plan: LaunchPlan, frozen: Frozen, means: Means, live: Live) -> None:
    """Blocks, and raises whatever suspends it. The score is stored before lessons are asked for, and outlasts that."""
    with Store() as store, claimed(store, "runs", run, f"Run {run}"), under_way(store, "runs", run, means.control):
        record = get_policy_run(store, run)
        task = _as_frozen(record, frozen)
        conversation = StoredPolicyRun(record, task, plan, frozen.lessons, means, live)
        if (stop := record.stop) is None:
            save_stop(store, run, stop := write_policies(conversation))
        measured = _score(store, run, task, means, live)
        lessons: list[Lesson] = []
        try:
            lessons, remark = collect_lessons(conversation, task, measured, stop.calls + 1) if plan.lessons else [], ""
        except (BadKey, CapReached, ProviderFailure) as error:
            remark = storable(f"No lessons were collected. {error}")
        with store.transaction():
            propose_lessons(store, run, lessons)
            set_state(store, "runs", run, "finished", remark)


def measure_submissions(run: int, sandboxed: bool, means: Means, live: Live) -> None:
    """Scores a person's run as it now stands, with whatever is submitted meanwhile."""
    with Store() as store:
        if launch := get_policy_run(store, run).launch:
            raise InputError(f"Run {run} belongs to launch {launch}, and counts against its cap. Resume the launch.")
        with claimed(store, "runs", run, f"Run {run}"), under_way(store, "runs", run, means.control):
            task = _as_frozen(get_policy_run(store, run), None)
            while True:
                measured = _score(store, run, task, means, live, sandboxed)
                with store.transaction():
                    if len(measured) == len(kept_attempts(store, run)):
                        return set_state(store, "runs", run, "finished")


def _as_frozen(record: PolicyRecord, frozen: Frozen | None) -> Task:
    task = playable(record.task)
    if task.tag != record.tag:
        now = json.loads(json.dumps(task.protocol))
        changed = [key for key, value in now.items() if frozen and frozen.protocol.get(key) != value]
        raise InputError(
            f"The protocol of {task.name} has changed since this was planned, from tag {record.tag} to {task.tag}"
            f"{', in its ' * bool(changed)}{', '.join(changed)}. Scores under the two do not compare. Start afresh."
        )
    return task


def _score(
    store: Store, run: int, task: Task, means: Means, live: Live, sandboxed: bool = True
) -> list[MeasuredAttempt]:
    share, attempts, scores = Share(means.cores, means.control, live), kept_attempts(store, run), []
    for attempt in attempts:
        live.activity = f"Measuring attempt {attempt.number} of {len(attempts)}"
        with share.turn(means.pool) as turn:
            found = find_measurement(store, task.name, task.tag, attempt.policy) or save_measurement(
                store, attempt.policy, measure(turn, turn, task, attempt.policy, "measurement", sandboxed=sandboxed)
            )
        scores.append(found.score)
    live.activity = "Measuring the random floor"
    with share.turn(means.pool) as turn:
        if (floor := find_floor(store, task.tag)) is None:
            save_floor(store, task.tag, floor := random_floor(turn, turn, task))
    record = get_policy_run(store, run)
    if not (record.result and list(record.result.attempts) == scores):
        cost, why = record.spent.usd if record.launch else None, record.stop.why if record.stop else ""
        result = ScoredRun(run, record.author, task.name, scores, floor, cost_usd=cost, stop=why)
        if number := champion_of(scores):
            champion = attempts[number - 1]
            result = result._replace(self_score=self_score(champion.self_report), sloc=sloc(champion.policy))
        save_result(store, result)
    return list(map(MeasuredAttempt, attempts, scores))
