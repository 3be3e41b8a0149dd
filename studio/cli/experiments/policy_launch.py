"""`arena policy run` and `submit`: having models write policies, and entering a person's."""

from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from engine.errors import ArenaError, InputError
from studio.api.arguments import those_given
from studio.cli.experiments.policy_board import print_board
from studio.cli.experiments.policy_runs import print_run, print_runs
from studio.cli.experiments.run_monitor import AllowHost, Yes, check_ready, require_spending_consent, run_experiment
from studio.cli.options import Json, WorkerCount, open_store
from studio.cli.output import print_json, show, tell
from studio.util.formatting import counted

if TYPE_CHECKING:
    from collections.abc import Sequence

    from engine.tasks.task import Task
    from harnesses.llm.files import Model
    from studio.experiments.policy.launches import Launch
    from studio.experiments.policy.plans import LaunchPlan
    from studio.store.database import Store

Unconfined = Annotated[
    bool, typer.Option("--no-sandbox", help="Run the policy unconfined. Only for code that you trust.")
]


def run(
    model: Annotated[list[str] | None, typer.Option(help="A model file, a roster or a preset. Repeatable.")] = None,
    agent: Annotated[
        list[str] | None, typer.Option(help="A coding agent for the models to work in, or none. Repeatable.")
    ] = None,
    task: Annotated[list[str] | None, typer.Option(help="A task, several with commas, or all. Repeatable.")] = None,
    repeats: Annotated[int | None, typer.Option(help="Runs of each model on each task. By default 3.")] = None,
    attempts: Annotated[int | None, typer.Option(help="Attempts in each run. By default 12.")] = None,
    minutes: Annotated[float | None, typer.Option(help="A run's time for its tools. By default 30.")] = None,
    unshielded: Annotated[
        bool, typer.Option("--unshielded", help="Let authors read the task's code. Ranked apart.")
    ] = False,
    no_lessons: Annotated[bool, typer.Option("--no-lessons", help="Give no lessons, and collect none.")] = False,
    draw_seeds: Annotated[
        bool, typer.Option("--draw-seeds", help="Measure on seeds drawn for this launch. Ranked apart.")
    ] = False,
    cap: Annotated[float | None, typer.Option(metavar="USD", help="The most to spend in all.")] = None,
    run_cap: Annotated[float | None, typer.Option(metavar="USD", help="The most for a run. By default 25.")] = None,
    token_cap: Annotated[int | None, typer.Option(help="A run's cap if the price is unknown.")] = None,
    resume: Annotated[int | None, typer.Option(metavar="LAUNCH", help="Resume this launch.")] = None,
    fresh: Annotated[bool, typer.Option("--fresh", help="Launch again, even if the same was launched.")] = False,
    yes: Yes = False,
    allow_host: AllowHost = None,
    workers: WorkerCount = None,
    as_json: Json = False,
) -> None:
    """Have models write policies for tasks, and rank them. The same command again resumes."""
    from studio.experiments.common.left_out import command_for
    from studio.experiments.common.records import ExperimentKey
    from studio.experiments.policy.creation import launch, prepare_launch
    from studio.experiments.policy.launches import latest_launch
    from studio.experiments.resumption import apply_resumption, plan_resumption

    if fresh and resume is not None:
        raise InputError("Give --resume or --fresh, not both.")
    seconds = None if minutes is None else minutes * 60
    terms = those_given(attempts=attempts, seconds=seconds, shielded=False if unshielded else None)
    fields = _models_and_tasks(model, task) | those_given(repeats=repeats, lessons=False if no_lessons else None)
    fields |= _in_agents(fields.get("models", ()), agent)
    fields |= those_given(draw_seeds=draw_seeds or None)
    with open_store() as store:
        resumption = None if resume is None else plan_resumption(store, ExperimentKey("launches", resume))
        plan = _plan(resumption.plan if resumption else None, fields, terms)
        if not (resumption or fresh) and (same := latest_launch(store, plan)):
            resumption = plan_resumption(store, same.key)
        begun = resumption.experiment if resumption else None
        if begun and begun.state == "finished" and begun.plan.identity == plan.identity:
            tell(f"Launch {begun.id} has already finished. To run it all again, use --fresh.")
            if begun.left_out:
                tell(f"To go on with the runs that it left out: {command_for(begun, 'take-up')}")
            return _report(store, begun.id, None, as_json)
        capped = begun.plan if begun else plan
        run_caps = replace(capped.run_caps, **those_given(usd=run_cap, tokens=token_cap))
        plan = replace(plan, run_caps=run_caps, cap_usd=capped.cap_usd if cap is None else cap)
        plan = plan if begun else prepare_launch(store, plan)
        _agree(plan, begun, yes or cap is not None)
        resumption = replace(resumption, plan=plan) if resumption else None
        check_ready(plan, resumption.due if resumption else plan.runs(), allow_host)
        key = apply_resumption(store, resumption) if resumption else launch(store, plan)
        return _report(store, key.id, run_experiment(store, key, plan.models, workers), as_json)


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
    from studio.experiments.policy.run_details import read_run

    source = read_policy(creation.playable(task), policy)
    notes = source_text(read_file(analysis), str(analysis)) if analysis else ""
    with open_store() as store:
        key = creation.submit(store, author, task, source, notes)
        if error := run_experiment(store, key, (), workers, sandboxed=not no_sandbox):
            raise error
        details = read_run(store, key.id)
    print_run(details, as_json)
    measured = details.attempts[-1].measured
    raise typer.Exit(1 if measured and measured.fault else 0)


def _models_and_tasks(models: list[str] | None, names: list[str] | None) -> dict[str, Any]:
    from engine.tasks.registry import why_unplayable
    from studio.experiments.common.model_library import find_models
    from studio.experiments.policy.known_tasks import EVERY_TASK, find_task, known_tasks

    wanted = [name for each in names or [] for name in each.replace(",", " ").split()]
    if [name.lower() for name in wanted] == [EVERY_TASK]:
        wanted = [name for name, task in known_tasks().items() if not why_unplayable(task)]
    found = tuple(model for reference in models or [] for model in find_models(reference))
    return those_given(models=found or None, tasks=tuple(find_task(name).name for name in wanted) or None)


def _in_agents(models: "Sequence[Model]", agents: list[str] | None) -> dict[str, Any]:
    from harnesses.coding_agents.agent_file import NO_AGENT
    from studio.experiments.common.agent_library import find_agent
    from studio.experiments.policy.authors import paired

    if agents and not models:
        raise InputError("--agent needs --model, to say which models work in it.")
    names = dict.fromkeys(name for each in agents or [NO_AGENT] for name in each.lower().replace(",", " ").split())
    return paired(models, [None if name == NO_AGENT else find_agent(name) for name in names]) if models else {}


def _plan(begun: "LaunchPlan | None", fields: dict[str, Any], terms: dict[str, Any]) -> "LaunchPlan":
    """The plan that the options give. What they leave out is as the launch began, or else the default."""
    from studio.experiments.policy.plans import LaunchPlan

    if not (begun or fields.keys() >= {"models", "tasks"}):
        raise InputError("Say which models with --model, and which tasks with --task. `arena policy tasks` lists them.")
    plan = replace(begun, **fields) if begun else LaunchPlan(**fields)
    return replace(plan, terms=replace(plan.terms, **terms))


def _agree(plan: "LaunchPlan", begun: "Launch | None", agreed: bool) -> None:
    if begun:
        tell(f"Resuming launch {begun.id}: {begun.finished} of {plan.size} runs are finished ({begun.spent}).")
    question = f"Spend up to ${plan.caps.usd:,.2f} on {counted(plan.size, 'run')}?"
    if not (agreed or (begun and plan.caps.usd <= begun.plan.caps.usd)):
        require_spending_consent(question, "--yes or --cap USD")


def _report(store: "Store", number: int, error: ArenaError | None, as_json: bool) -> None:
    from studio.experiments.policy.launches import get_launch, launch_summary
    from studio.experiments.policy.results import read_board
    from studio.experiments.policy.runs import list_policy_runs

    launch, runs = get_launch(store, number), list_policy_runs(store, number)
    board, failure = read_board(store, launch=number), {}
    if error:
        message = f"{error}\nNothing is lost: the same command, or --resume {number}, resumes the launch."
        tell(message)
        failure = {"ok": False, "error": message}
    if as_json:
        results = {"runs": [each.to_json() for each in runs], "board": board.to_json()}
        print_json(launch_summary(launch) | results | failure)
    else:
        print_runs(runs)
        print_board(board)
        show(f"Launch {number} is {launch.state}. Spent: {launch.spent}.")
    raise typer.Exit(2 if error else 0)


def read_policy(task: "Task", reference: str) -> str:
    """The source of a policy file or folder, or of the task's starter or sample. An existing path wins over a word."""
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
