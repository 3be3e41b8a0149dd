"""Taking one run to its end, from wherever it stands."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

from engine.util.text import storable
from harnesses.design.contract import Harness, Kind
from harnesses.llm.files import Model
from studio.background.pool import Cancelled, Control
from studio.experiments.calls import endings
from studio.experiments.design.outcome import STOPPED, why_no_artifact
from studio.experiments.design.revisions import list_revisions
from studio.experiments.design.runs import finish_run, get_run
from studio.experiments.design.stored_run import Means, StoredRun
from studio.experiments.live_status import Live
from studio.store.database import Store
from studio.store.locks import Table, claimed, set_state
from studio.util.failures import describe_failure


def run_to_the_end(run: int, means: Means, live: Live, model: Model) -> None:
    """Blocks, and raises whatever suspends it. `model` is the stored one with its typed key, if that is at hand."""
    with Store() as store, claimed(store, "runs", run, f"Run {run}"):
        record = get_run(store, run)
        if record.state == "finished":
            return
        record = record._replace(plan=replace(record.plan, model=model))
        with under_way(store, "runs", run, means.control):
            artifact = _harness(record.plan.harness)(StoredRun(record, means, live))
            revisions = [each.revision for each in list_revisions(store, run)]
            reason = "" if artifact else why_no_artifact(revisions, endings(store, run))
            finish_run(store, run, artifact.number if artifact else None, reason)


@contextmanager
def under_way(store: Store, table: Table, number: int, control: Control) -> Iterator[None]:
    """Marks it running, and suspended with the reason if the block raises."""
    set_state(store, table, number, "running")
    try:
        yield
    except Exception as error:
        if control.cancelled.is_set():
            set_state(store, table, number, "suspended", STOPPED)
            raise Cancelled("Stopped. Finished calls and games are kept; run it again to resume.") from error
        set_state(store, table, number, "suspended", storable(describe_failure(error)))
        raise


def _harness(kind: Kind) -> Harness:
    from harnesses.design.lab.harness import design_lab
    from harnesses.design.refinement import refine
    from harnesses.design.sampling import sample

    harnesses: dict[Kind, Harness] = {"sh": sample, "vgh": refine, "dlh": design_lab}
    return harnesses[kind]
