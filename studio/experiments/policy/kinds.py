"""The two kinds of policy experiment: a launch, and a person's run."""

from studio.experiments.common.conditions import Conditions, current_versions
from studio.experiments.common.kind import ExperimentKind
from studio.experiments.common.privacy import public_model
from studio.experiments.common.records import RunRow, reason_to_show
from studio.experiments.policy import runs
from studio.experiments.policy.creation import playable
from studio.experiments.policy.execution import measure_submissions, write_and_measure
from studio.experiments.policy.launches import get_launch, launch_plan, list_launches, revise_launch
from studio.experiments.policy.plans import LaunchPlan, PersonPlan
from studio.store.database import Store

_STOPS = {
    "target": "",
    "plateau": "Stopped on a plateau.",
    "rail": "Stopped near the end of a budget.",
    "time": "Ran out of time.",
    "tokens": "Ran out of tokens.",
    "stall": "Stalled.",
}


def _launch_rows(store: Store, launch: int) -> list[RunRow]:
    most = launch_plan(store, launch).terms.attempts
    return [_row(run, most) for run in runs.list_policy_runs(store, launch)]


def _person_rows(store: Store, number: int) -> list[RunRow]:
    run = runs.get_policy_run(store, number)
    return [_row(run, run.attempts)]


def _row(run: runs.PolicyRecord, most_attempts: int) -> RunRow:
    remarks = [reason_to_show(run.reason)]
    if run.result and not run.champion:
        remarks.append("Nothing could be scored, so it gets the random floor.")
    if run.stop:
        remarks += [_STOPS[run.stop.why], run.stop.reason if run.stop.why in ("plateau", "rail") else ""]
    return RunRow(
        id=run.id,
        author=run.author,
        job=run.task,
        repeat=run.repeat,
        state=run.state,
        remark=" ".join(filter(None, remarks)),
        spent=run.spent,
        calls=run.calls,
        progress=(run.attempts, most_attempts),
        best=run.champion,
        score=run.score,
        left_out=run.left_out,
    )


def _launch_conditions(store: Store, run: int, plan: LaunchPlan) -> Conditions:
    from harnesses.policy.agent_harness import agent_prompt_hashes  # Only the scheduler's process needs these.
    from harnesses.policy.harness import policy_prompt_hashes

    record = runs.get_policy_run(store, run)
    settings = dict(public_model(plan.model_named(record.author)).settings)
    agent, versions = plan.agents.get(record.author), current_versions(playable(record.task).needs)
    hashes = agent_prompt_hashes() if agent else policy_prompt_hashes()
    return Conditions(versions, hashes, settings, vars(plan.run_caps)).with_agent(agent)


def _person_conditions(store: Store, run: int, _plan: PersonPlan) -> Conditions:
    return Conditions(current_versions(playable(runs.get_policy_run(store, run).task).needs))


LAUNCH = ExperimentKind(
    list_launches, get_launch, _launch_rows, write_and_measure, _launch_conditions, "Writing policies", revise_launch
)
PERSON_RUN = ExperimentKind(
    runs.list_person_runs, runs.get_person_run, _person_rows, measure_submissions, _person_conditions
)
POLICY_KINDS = (LAUNCH, PERSON_RUN)
