"""The kinds of experiment, and which kind a key names."""

from typing import Any

from studio.experiments.common.kind import ExperimentKind
from studio.experiments.common.records import ExperimentKey
from studio.experiments.design.kinds import LONE_RUN, STUDY
from studio.experiments.policy.kinds import LAUNCH, PERSON_RUN
from studio.experiments.policy.runs import is_policy_run
from studio.store.database import Store

DESIGN_KINDS = (STUDY, LONE_RUN)
POLICY_KINDS = (LAUNCH, PERSON_RUN)


def kind_of(store: Store, key: ExperimentKey) -> ExperimentKind[Any]:
    if key.table == "runs":
        return PERSON_RUN if is_policy_run(store, key.id) else LONE_RUN
    return STUDY if key.table == "studies" else LAUNCH
