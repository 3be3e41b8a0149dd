"""What the commands that run experiments share: asking the user first, and showing progress."""

from collections import Counter
from collections.abc import Iterable, Sequence
from concurrent.futures import wait
from typing import TYPE_CHECKING, Annotated

import typer

from engine.errors import ArenaError, InputError
from studio.cli.output import agrees, tell
from studio.util.formatting import counted

if TYPE_CHECKING:
    from harnesses.llm.files import Model
    from studio.experiments.common.plans import Plan, PlannedRun
    from studio.experiments.common.records import ExperimentKey
    from studio.store.database import Store

_REPORT_SECONDS = 0.25

Yes = Annotated[bool, typer.Option("--yes", help="Agree to the spending cap without being asked.")]
AllowHost = Annotated[
    list[str] | None,
    typer.Option(help="Let a model's key go to this host, which is not its provider's. This is remembered."),
]


def require_spending_consent(question: str, option: str = "--yes") -> None:
    if not agrees(question, option):
        raise InputError("Nothing was started.")


def check_ready(plan: "Plan", due: Sequence["PlannedRun"], allowed_hosts: Iterable[str] | None) -> None:
    """Raises whatever would stop one of the runs at once. It asks before a key may go to an unfamiliar host."""
    from studio.experiments.common.key_consent import has_consent, save_consent
    from studio.experiments.common.readiness import require_ready

    hosts = {host.lower() for host in allowed_hosts or ()}

    def may_send_key(key_name: str, host: str) -> bool:
        question = f"Send {key_name} to {host}, which is not its provider?"
        agreed = has_consent(key_name, host) or host in hosts or agrees(question, f"--allow-host {host}")
        if agreed:
            save_consent((key_name, host))
        return agreed

    require_ready(plan, due, may_send_key)


def run_experiment(
    store: "Store", key: "ExperimentKey", models: Sequence["Model"], workers: int | None, *, sandboxed: bool = True
) -> ArenaError | None:
    """Runs an experiment to its end with a progress bar. Returns the error that suspended it, if one did."""
    from studio.cli.progress import progress_bar
    from studio.experiments.common.model_library import reread
    from studio.experiments.queries import kind_of
    from studio.experiments.scheduler import Scheduler

    for _, note in map(reread, models):
        if note:
            tell(note)
    with Scheduler(workers) as scheduler, progress_bar() as report:
        active = scheduler.start(key, models, sandboxed=sandboxed)
        try:
            while not wait([active.done], _REPORT_SECONDS).done:
                report(*scheduler.progress(store, key))
        except KeyboardInterrupt:
            tell("Stopping. Finished calls and games are kept, and the same command resumes.")
            raise
    _tell_of_lost_calls(store, key)
    try:
        active.done.result()
    except ArenaError as error:
        if kind_of(store, key).get(store, key.id).state != "suspended":
            raise
        return error
    return None


def _tell_of_lost_calls(store: "Store", key: "ExperimentKey") -> None:
    from harnesses.llm.conversation import ALL_REASONING
    from studio.experiments.common.calls import count_all_reasoning
    from studio.experiments.queries import kind_of

    lost: Counter[str] = Counter()
    for run in kind_of(store, key).list_runs(store, key.id):
        lost[run.author] += count_all_reasoning(store, run.id)
    for model, count in (+lost).items():
        tell(f"In {counted(count, 'call')} to {model}, {ALL_REASONING}. Raise max_tokens in its file for later runs.")
