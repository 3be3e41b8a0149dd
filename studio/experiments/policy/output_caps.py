"""Ranking a model apart under each of its output caps. A cap may change under one name, and can decide a score."""

from collections.abc import Mapping, Sequence

from engine.tasks.statistics.scores import ScoredRun, grouped
from studio.experiments.common.calls import endings
from studio.experiments.common.conditions import settings_as_called
from studio.experiments.common.plans import stated_output_cap
from studio.experiments.policy.plans import LaunchPlan
from studio.store.database import Store


def authors_by_cap(store: Store, runs: Sequence[ScoredRun], plans: Mapping[int, LaunchPlan]) -> dict[int, str]:
    """By run, a name such as `ada (max_tokens 900)`, if its author had several caps and a reply was cut off.

    Caps that no reply reached made no difference, so those runs stay together. `plans` are by launch.
    """
    sql = "SELECT run, launch, author FROM policy_runs WHERE launch IS NOT NULL"
    models = {run: plans[launch].model_named(author) for run, launch, author in store.rows(sql) if launch in plans}
    names: dict[int, str] = {}
    for author, own in grouped((each for each in runs if each.run in models), lambda each: each.author).items():
        caps = {each.run: stated_output_cap(settings_as_called(store, each.run, models[each.run])) for each in own}
        if len(set(caps.values())) > 1 and any("truncated" in endings(store, run) for run in caps):
            names |= {run: f"{author} ({cap})" for run, cap in caps.items()}
    return names
