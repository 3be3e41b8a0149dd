"""Estimating what the rest of a study will cost."""

from dataclasses import replace

from harnesses.design.prompt_sizes import AGENT_TURN, typical_prompt
from harnesses.design.sampling_settings import takes_seed
from harnesses.llm.prices import cost, typical_usage
from studio.experiments.common.estimate import Estimate
from studio.experiments.common.imports import require_own
from studio.experiments.common.left_out import command_for
from studio.experiments.common.plans import PlannedRun, stated_output_cap
from studio.experiments.design.plans import RunPlan, StudyPlan
from studio.experiments.design.runs import list_runs
from studio.experiments.design.studies import find_study
from studio.store.database import Store


def estimate_study(store: Store, plan: StudyPlan, take_up: bool = False) -> Estimate:
    """Sets a plan against the runs stored under its name, and prices what is left. It changes nothing.

    Runs that were left out are due only with `take_up`.
    """
    study = find_study(store, plan.name)
    if study:
        require_own(store, study.key, study.name)
    runs = list_runs(store, study.id, withdrawn_too=True) if study else []
    stored = {(run.plan.identity, run.repeat): run for run in runs}
    due, calls, usd, other_caps = [], 0, 0.0, set()
    for run in plan.runs():
        own = plan.run_plan(run)
        begun = stored.pop((own.identity, run.repeat), None)
        if not (begun and (begun.state == "finished" or (begun.left_out and not take_up))):
            left = range(begun.calls + 1 if begun else 1, own.options.calls + 1)
            due.append(run)
            calls += len(left)
            usd += _cost_of(own, left)
        elif stated_output_cap(begun.plan.model.settings) != stated_output_cap(run.model.settings):
            other_caps.add(run.model.name)
    current = {run.id for run in list_runs(store, study.id, left_out_too=True)} if study else set()
    unpriced = tuple(model.name for model in plan.models if cost(model, typical_usage(model)) is None)
    withdrawn = sum(run.calls > 0 and run.id in current for run in stored.values())
    remarks = _remarks(plan)
    if other_caps:
        remarks += (
            f"Finished runs of {', '.join(sorted(other_caps))} keep the output cap that they had. To run them again "
            "under the new one, give the model another name.",
        )
    if study and study.left_out and not take_up:
        remarks += (
            f"Runs that stay left out: {study.left_out:,}. To go on with them: {command_for(study, 'take-up')}",
        )
    return Estimate(plan, due, calls, usd, unpriced, study.spent if study else None, withdrawn, remarks)


def _cost_of(plan: RunPlan, calls: range) -> float:
    """The likely cost of these calls, or 0 if the model has no price."""
    if not calls:
        return 0.0
    prompts = [typical_prompt(plan.harness, plan.options, call) for call in calls]
    mean = replace(typical_usage(plan.model), input=sum(prompts) // len(prompts))
    if plan.options.agent:  # Its replies are short, and each prompt repeats the one before, which is cached.
        mean = replace(mean, output=min(mean.output, AGENT_TURN), cached=mean.input - AGENT_TURN)
    return len(calls) * (cost(plan.model, mean) or 0.0)


def _remarks(plan: StudyPlan) -> tuple[str, ...]:
    remarks = []
    if plan.source_hashes:
        remarks.append(f"Harnesses that run as your own code, outside the sandbox: {', '.join(plan.source_hashes)}.")
    seeded = any(arm.options.sampling_seed is not None for arm in plan.variants)
    if seeded and (unseeded := [model.name for model in plan.models if not takes_seed(model)]):
        remarks.append(f"These take no sampling seed, and are called without one: {', '.join(unseeded)}.")
    first_runs = (PlannedRun(1, job, plan.models[0]) for job in plan.jobs)
    if repeated := [run.job for run in first_runs if plan.run_plan(run).duplicate]:
        remarks.append(f"These have the same options as in an earlier arm, and are run again: {', '.join(repeated)}.")
    return tuple(remarks)
