"""What came of a run, and why its designs failed."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Any

from engine.findings import errors
from harnesses.design.contract import Revision
from studio.experiments.design.revisions import list_revisions
from studio.experiments.design.runs import RunRecord
from studio.store.database import Store

STOPPED = "Stopped."  # the stored reason when the user suspended it
_FAILURES = {
    "truncated": "the reply was cut off at the output limit",
    "refused": "the model refused",
    "unreadable": "the reply held no whole bot",
    "invalid": "the physics became unstable",
    "unqualified": "it lost a qualification round",
}


def failure_of(revision: Revision) -> str | None:
    """In words that are the same for all that failed alike. None if it qualified."""
    if revision.status == "invalid" and (broken := errors(revision.findings)):
        return f"{broken[0].file} broke the rule '{broken[0].rule}'"
    return _FAILURES.get(revision.status)


def why_no_artifact(revisions: Sequence[Revision], endings: Sequence[str | None]) -> str:
    """`endings` are those of the run's calls."""
    if revisions:
        counts = Counter(filter(None, map(failure_of, revisions)))
        return " ".join(["No design was eligible.", *_tally(counts, len(revisions))])
    return " ".join(["The model saved no bot.", *_tally(Counter(lost_turns(endings)), len(endings))])


def lost_turns(endings: Iterable[str | None]) -> list[str]:
    """Why each of a lab's cut-off or refused replies ran nothing. They leave no revision to tell of it."""
    return [_FAILURES[ending] for ending in endings if ending in _FAILURES]


def artifact_among(run: RunRecord, revisions: Iterable[Revision]) -> Revision | None:
    return next((revision for revision in revisions if revision.number == run.artifact), None)


def artifact_of(store: Store, run: RunRecord) -> Revision | None:
    return artifact_among(run, (each.revision for each in list_revisions(store, run.id)))


def run_summary(store: Store, run: RunRecord) -> dict[str, Any]:
    artifact, plan = artifact_of(store, run), run.plan
    chosen = None
    if artifact and artifact.bot:
        chosen = {"name": artifact.bot.name, "qualified": artifact.status == "qualified", "revision": artifact.number}
    what = {"run": run.id, "model": plan.model.name, "harness": plan.harness, "state": run.state, "calls": run.calls}
    return what | run.spent.to_json() | {"artifact": chosen, "reason": run.reason}


def _tally(counts: Counter[str], total: int) -> list[str]:
    return [f"In {count} of {total}, {reason}." for reason, count in counts.most_common()]
