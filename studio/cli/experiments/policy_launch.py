"""`arena policy run` and `submit`: making attempts."""

from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from engine.errors import ArenaError, InputError
from studio.cli.experiments.policy_board import print_board
from studio.cli.experiments.policy_runs import print_run, print_runs
from studio.cli.experiments.run_monitor import AllowHost, agrees, directing, follow
from studio.cli.options import Json, WorkerCount, those_given
from studio.cli.output import print_json, show, tell

if TYPE_CHECKING:
    from engine.tasks.task import Task
    from studio.experiments.policy.launches import Launch
    from studio.experiments.policy.plans import LaunchPlan
    from studio.experiments.scheduler import Scheduler
    from studio.store.database import Store

Unconfined = Annotated[
    bool, typer.Option("--no-sandbox", help="Run the policy unconfined. Only for code that you trust.")
]


def run(
    model: Annotated[list[str] | None, typer.Option(help="A model file, a roster or a preset. Repeatable.")] = None,
    task: Annotated[list[str] | None, typer.Option(help="A task, several with commas, or all. Repeatable.")] = None,
    repeats: Annotated[int | None, typer.Option(help="Runs of each model on each task. By default 3.")] = None,
    attempts: Annotated[int | None, typer.Option(help="In each run. By default 12.")] = None,
    minutes: Annotated[float | None, typer.Option(help="Of each run's tools and evaluations. By default 30.")] = None,
    unshielded: Annotated[
        bool, typer.Option("--unshielded", help="Let authors read the task's code. Ranked apart.")
    ] = False,
    no_lessons: Annotated[bool, typer.Option("--no-lessons", help="Give no lessons, and collect none.")] = False,
    cap: Annotated[float | None, typer.Option(metavar="USD", help="The most to spend in all.")] = None,
    run_cap: Annotated[float | None, typer.Option(metavar="USD", help="The most for a run. By default 25.")] = None,
    token_cap: Annotated[int | None, typer.Option(help="A run's cap if the price is unknown.")] = None,
    resume: Annotated[int | None, typer.Option(metavar="LAUNCH", help="Go on with this launch.")] = None,
    fresh: Annotated[bool, typer.Option("--fresh", help="Launch anew, though the same was launched before.")] = False,
    yes: Annotated[bool, typer.Option("--yes", help="Agree to the spending cap without being asked.")] = False,
    allow_host: AllowHost = None,
    workers: WorkerCount = None,
    as_json: Json = False,
) -> None:
    """Have models write policies for tasks, and rank them. The same command again resumes."""
    from studio.experiments.policy.creation import launch, plan_resumption, prepare_launch
    from studio.experiments.policy.launches import get_launch, latest_launch, revise_launch
    from studio.store.database import Store

    if fresh and resume is not None:
        raise InputError("Give --resume or --fresh, not both.")
    terms = those_given(attempts=attempts, seconds=minutes and minutes * 60, shielded=False if unshielded else None)
    fields = _cells(model, task) | those_given(repeats=repeats, lessons=False if no_lessons else None)
    with Store() as store:
        plan = _plan(None if resume is None else plan_resumption(store, resume)[0], fields, terms)
        begun = get_launch(store, resume) if resume is not None else None if fresh else latest_launch(store, plan)
        if begun and begun.state == "finished" and begun.plan.identity == plan.identity:
            tell(f"Launch {begun.id} has already finished. To run it all again, use --fresh.")
            return _report(store, begun.id, None, as_json)
        capped = begun.plan if begun else plan
        run_caps = replace(capped.run_caps, **those_given(usd=run_cap, tokens=token_cap))
        plan = replace(plan, run_caps=run_caps, cap_usd=capped.cap_usd if cap is None else cap)
        plan = plan if begun else prepare_launch(store, plan)
        _agree(plan, begun, yes or cap is not None)
        with directing(plan.models, allow_host or [], workers, workspaces=True) as director:
            if begun:
                revise_launch(store, begun.id, plan)
            number = begun.id if begun else launch(store, plan).id
            trouble = _await(store, director, number, plan)
        return _report(store, number, trouble, as_json)


def submit(
    task: Annotated[str, typer.Argument(help="The task's name.")],
    policy: Annotated[str, typer.Argument(help="A policy.py, its folder, or the word sample or starter.")],
    author: Annotated[str, typer.Option(metavar="NAME", help="Whose run on the task gets the attempt.")],
    analysis: Annotated[Path | None, typer.Option(metavar="FILE.md", help="What this attempt tests, and why.")] = None,
    workers: WorkerCount = None,
    as_json: Json = False,
    no_sandbox: Unconfined = False,
) -> None:
    """Enter a policy of your own as an attempt, and measure it."""
    from engine.robot.containers import read_file
    from engine.robot.files import source_text
    from studio.experiments.policy import creation
    from studio.experiments.policy.results import read_run
    from studio.experiments.scheduler import Scheduler
    from studio.store.database import Store

    texts = (
        read_policy(creation.playable(task), policy),
        source_text(read_file(analysis), str(analysis)) if analysis else "",
    )
    with Store() as store, Scheduler(lambda *_: False, workers, sandboxed=not no_sandbox) as director:
        number = creation.submit(store, author, task, *texts).id
        work = director.start_run(number)
        follow(work, lambda: (work.live.activity, 0, 1))
        work.done.result()
        details = read_run(store, number)
    print_run(details, as_json)
    measured = details.attempts[-1].measured
    raise typer.Exit(1 if measured and measured.fault else 0)


def _cells(models: list[str] | None, names: list[str] | None) -> dict[str, Any]:
    from engine.tasks.registry import find_task, obstacle, tasks
    from studio.experiments.design.study_file import find_models

    wanted = [name for each in names or [] for name in each.replace(",", " ").split()]
    if [name.lower() for name in wanted] == ["all"]:
        wanted = [name for name, task in tasks().items() if not obstacle(task)]
    found = tuple(model for reference in models or [] for model in find_models(reference))
    return those_given(models=found or None, tasks=tuple(find_task(name).name for name in wanted) or None)


def _plan(begun: "LaunchPlan | None", fields: dict[str, Any], terms: dict[str, Any]) -> "LaunchPlan":
    """What is left out is as the launch began, or else the default."""
    from studio.experiments.policy.plans import LaunchPlan

    if not (begun or fields.keys() >= {"models", "tasks"}):
        raise InputError("Say which models with --model, and which tasks with --task. `arena policy tasks` lists them.")
    plan = replace(begun, **fields) if begun else LaunchPlan(**fields)
    return replace(plan, terms=replace(plan.terms, **terms))


def _agree(plan: "LaunchPlan", begun: "Launch | None", agreed: bool) -> None:
    if begun:
        tell(f"Resuming launch {begun.id}: {begun.finished} of {plan.size} runs are finished ({begun.spent}).")
    question = f"Spend up to ${plan.caps.usd:,.2f} on {plan.size:,} run{'s' * (plan.size > 1)}?"
    if not (agreed or (begun and plan.caps.usd <= begun.plan.caps.usd) or agrees(question, "--yes or --cap USD")):
        raise InputError("Nothing was started.")


def _await(store: "Store", director: "Scheduler", number: int, plan: "LaunchPlan") -> ArenaError | None:
    """Returns what suspended the launch, if anything did."""
    from studio.experiments.cores import QUEUEING
    from studio.experiments.policy.launches import get_launch

    def status() -> tuple[str, int, int]:
        now = get_launch(store, number)
        lives = sorted(director.lives().items())
        doing = next((f" Run {run}: {live.activity}" for run, live in lives if live.activity != QUEUEING), "")
        return f"{now.finished} of {plan.size} runs done ({now.spent}).{doing}", now.finished, plan.size

    follow(work := director.start_launch(number, plan.models), status)
    try:
        work.done.result()
    except ArenaError as error:
        if get_launch(store, number).state != "suspended":
            raise
        return error
    return None


def _report(store: "Store", number: int, trouble: ArenaError | None, as_json: bool) -> None:
    from studio.experiments.policy.launches import get_launch
    from studio.experiments.policy.results import read_board
    from studio.experiments.policy.runs import list_policy_runs

    launch, runs = get_launch(store, number), list_policy_runs(store, number)
    board, failure = read_board(store, launch=number), {}
    if trouble:
        tell(message := f"{trouble}\nNothing is lost: the same command, or --resume {number}, goes on with the launch.")
        failure = {"ok": False, "error": message}
    if as_json:
        print_json(launch.to_json() | {"runs": [each.to_json() for each in runs], "board": board.to_json()} | failure)
    else:
        print_runs(runs)
        print_board(board)
        show(f"Launch {number} is {launch.state}. Spent: {launch.spent}.")
    raise typer.Exit(2 if trouble else 0)


def read_policy(task: "Task", reference: str) -> str:
    """A path that exists wins over a word."""
    from engine.robot.containers import read_file
    from engine.robot.files import source_text
    from engine.sandbox.child import POLICY_FILE
    from engine.tasks.briefs import samples, starter

    path = Path(reference)
    if not path.exists() and reference == "starter":
        return starter(task)
    if not path.exists() and reference in ("sample", task.name):
        if task.name not in samples():
            raise InputError(f"{task.name} has no sample. These do: {', '.join(samples())}.")
        return samples()[task.name]
    path = path / POLICY_FILE if path.is_dir() else path
    return source_text(read_file(path), str(path))
