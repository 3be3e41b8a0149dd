"""What a study is likely to cost from here on, to set beside its cap."""

from dataclasses import dataclass

from harnesses.llm.prices import cost, typical_usage
from studio.experiments.calls import Spending
from studio.experiments.design.plans import RunPlan, StudyPlan
from studio.experiments.design.runs import list_runs
from studio.experiments.design.studies import find_study
from studio.store.database import Store


@dataclass(frozen=True)
class StudyEstimate:
    plan: StudyPlan
    due: list[RunPlan]  # the runs that are still to finish
    calls: int  # still to make
    usd: float  # for calls of a typical size, to the models that have a price
    unpriced: tuple[str, ...]  # the other models
    spent: Spending | None  # so far, if the study has begun
    withdrawn: int  # runs with answered calls that this plan no longer calls for

    @property
    def runs(self) -> int:
        return len(self.due)

    def __str__(self) -> str:
        plan = self.plan
        lines = [f"Still to do: {self.runs:,} of {plan.size:,} runs, in at most {self.calls:,} calls."]
        if len(self.unpriced) < len(plan.models):
            lines.append(f"Estimate: about ${self.usd:,.2f}, if calls are of a typical size.")
        lines.append(f"Cap: ${plan.caps.usd:,.2f} for the study, and ${plan.run_caps.usd:,.2f} a run.")
        if self.unpriced:
            lines.append(
                f"The cost of {', '.join(self.unpriced)} is unknown, and is in neither the estimate nor that cap. "
                f"Each such run is held to {plan.run_caps.tokens:,} tokens."
            )
        if self.spent:
            lines.append(f"Spent so far: {self.spent}.")
        if self.withdrawn:
            lines.append(f"The plan has changed. Runs that leave the study, but are kept: {self.withdrawn:,}.")
        return "\n".join(lines)


def estimate_study(store: Store, plan: StudyPlan) -> StudyEstimate:
    """Changes nothing. Its text is what the user confirms."""
    study = find_study(store, plan.name)
    runs = list_runs(store, study.id, withdrawn_too=True) if study else []
    stored = {(run.plan.identity, run.repeat): run for run in runs}
    prices = {model.name: cost(model, typical_usage(model)) for model in plan.models}
    due, calls, usd = [], 0, 0.0
    for run, repeat in plan.runs():
        begun = stored.pop((run.identity, repeat), None)
        if not begun or begun.state != "finished":
            left = run.options.calls - (begun.calls if begun else 0)
            due.append(run)
            calls += left
            usd += left * (prices[run.model.name] or 0.0)
    current = {run.id for run in list_runs(store, study.id)} if study else set()
    return StudyEstimate(
        *(plan, due, calls, usd),
        unpriced=tuple(name for name, price in prices.items() if price is None),
        spent=study and study.spent,
        withdrawn=sum(run.calls > 0 and run.id in current for run in stored.values()),
    )
