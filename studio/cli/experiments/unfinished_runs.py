"""`finish` and `take-up`, for studies and launches: doing without unfinished runs, and going on with them later."""

from typing import TYPE_CHECKING, Annotated

import typer

from studio.cli.experiments.run_monitor import AllowHost, Yes, check_ready, require_spending_consent, run_experiment
from studio.cli.options import Json, WorkerCount, open_store
from studio.cli.output import print_result, tell

if TYPE_CHECKING:
    from studio.experiments.common.records import ExperimentKey
    from studio.store.database import Store

Name = Annotated[str, typer.Argument(help="The study's name.")]
Launch = Annotated[int, typer.Argument(help="The launch's number.")]


def finish_study(name: Name, workers: WorkerCount = None, as_json: Json = False) -> None:
    """Finish a study without its unfinished runs, which then count in no result. No model is called."""
    from studio.experiments.design.studies import named_study

    with open_store() as store:
        _finish(store, named_study(store, name).key, workers, as_json)


def finish_launch(launch: Launch, as_json: Json = False) -> None:
    """Finish a launch without its unfinished runs, which then count in no result. No model is called."""
    from studio.experiments.common.records import ExperimentKey

    with open_store() as store:
        _finish(store, ExperimentKey("launches", launch), 1, as_json)


def take_up_study(
    name: Name, yes: Yes = False, allow_host: AllowHost = None, workers: WorkerCount = None, as_json: Json = False
) -> None:
    """Resume the runs that a study was finished without, and rate it again."""
    from studio.experiments.design.studies import named_study

    with open_store() as store:
        _take_up(store, named_study(store, name).key, yes, allow_host, workers, as_json)


def take_up_launch(
    launch: Launch, yes: Yes = False, allow_host: AllowHost = None, workers: WorkerCount = None, as_json: Json = False
) -> None:
    """Resume the runs that a launch was finished without."""
    from studio.experiments.common.records import ExperimentKey

    with open_store() as store:
        _take_up(store, ExperimentKey("launches", launch), yes, allow_host, workers, as_json)


def _finish(store: "Store", key: "ExperimentKey", workers: int | None, as_json: bool) -> None:
    from studio.experiments.unfinished_runs import leave_out_unfinished

    if error := run_experiment(store, leave_out_unfinished(store, key), (), workers):
        raise error
    _report(store, key, as_json)


def _take_up(
    store: "Store", key: "ExperimentKey", yes: bool, hosts: list[str] | None, workers: int | None, as_json: bool
) -> None:
    from studio.experiments.resumption import apply_resumption, plan_resumption

    resumption = plan_resumption(store, key, take_up=True)
    plan = resumption.plan
    tell(str(resumption.estimate or f"Still to do: {len(resumption.due):,} of {plan.size:,} runs."))
    if not yes:
        require_spending_consent(f"Spend up to ${plan.caps.usd:,.2f} in all on '{resumption.experiment.name}'?")
    check_ready(plan, resumption.due, hosts)
    if error := run_experiment(store, apply_resumption(store, resumption), plan.models, workers):
        raise error
    _report(store, key, as_json)


def _report(store: "Store", key: "ExperimentKey", as_json: bool) -> None:
    from studio.experiments.common.left_out import command_for, left_out_notes
    from studio.experiments.queries import kind_of, list_left_out

    experiment, left_out = kind_of(store, key).get(store, key.id), list_left_out(store, key)
    lines = [f"'{experiment.name}' has finished, with {experiment.finished} of its {experiment.plan.size} runs."]
    if left_out:
        lines += [*left_out_notes(left_out), f"To take them up again: {command_for(experiment, 'take-up')}"]
    fields = {"state": experiment.state, "finished": experiment.finished}
    print_result(as_json, fields | {"left_out": [each._asdict() for each in left_out]}, "\n".join(lines))
