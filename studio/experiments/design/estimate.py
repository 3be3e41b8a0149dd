"""Estimating what the rest of a study will cost."""

from harnesses.llm.prices import cost, typical_usage
from studio.experiments.common.estimate import Estimate
from studio.experiments.design.plans import StudyPlan
from studio.experiments.design.runs import list_runs
from studio.experiments.design.studies import find_study
from studio.store.database import Store


def estimate_study(store: Store, plan: StudyPlan) -> Estimate:
    """Sets a plan against the runs stored under its name, and prices what is left. It changes nothing."""
    study = find_study(store, plan.name)
    runs = list_runs(store, study.id, withdrawn_too=True) if study else []
    stored = {(run.plan.identity, run.repeat): run for run in runs}
    prices = {model.name: cost(model, typical_usage(model)) for model in plan.models}
    due, calls, usd = [], 0, 0.0
    for run in plan.runs():
        begun = stored.pop((plan.run_plan(run).identity, run.repeat), None)
        if not begun or begun.state != "finished":
            left = plan.options.calls - (begun.calls if begun else 0)
            due.append(run)
            calls += left
            usd += left * (prices[run.model.name] or 0.0)
    current = {run.id for run in list_runs(store, study.id)} if study else set()
    unpriced = tuple(name for name, price in prices.items() if price is None)
    withdrawn = sum(run.calls > 0 and run.id in current for run in stored.values())
    return Estimate(plan, due, calls, usd, unpriced, study.spent if study else None, withdrawn)
