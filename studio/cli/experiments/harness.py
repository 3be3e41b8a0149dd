"""`arena harness`: having one model design a bot, in one run."""

from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from engine.errors import InputError
from harnesses.design.registry import CODING_AGENT, EFFORTS, HARNESSES, find_harness
from studio.api.arguments import as_ticks, those_given
from studio.cli.experiments.run_monitor import AllowHost, check_ready, run_experiment
from studio.cli.experiments.runs import describe
from studio.cli.options import Force, Json, NoSandbox, OptionalSeconds, WorkerCount, open_store
from studio.cli.output import print_json, show, tell

if TYPE_CHECKING:
    from studio.experiments.design.plans import RunPlan
    from studio.experiments.design.runs import RunRecord

_HARNESSES = " ".join(f"{each.name} is {each.title}. {each.description}" for each in HARNESSES.values())
_OWN = "FILE.py:FUNCTION or MODULE:FUNCTION is a harness of your own."
_REFINERS = ", ".join(each.name for each in HARNESSES.values() if each.refines)


def harness(
    kind: Annotated[str, typer.Argument(metavar="|".join([*HARNESSES, "FILE.py"]), help=f"{_HARNESSES} {_OWN}")],
    model: Annotated[str | None, typer.Option(help="A model file, or a preset's name.")] = None,
    agent: Annotated[str | None, typer.Option(help=f"{CODING_AGENT.name}: the coding agent to work in.")] = None,
    calls: Annotated[int | None, typer.Option(help="Model calls. By default 10, or 100 in an agent.")] = None,
    ledger: Annotated[
        bool, typer.Option("--ledger", help=f"{_REFINERS}: show a ledger of all revisions, and the best.")
    ] = False,
    start: Annotated[
        str | None, typer.Option("--from", metavar="BOT", help=f"{_REFINERS}: the bot to start from.")
    ] = None,
    spar: Annotated[
        list[str] | None, typer.Option(metavar="BOT", help="Spar with it, for feedback. The competition does not.")
    ] = None,
    replay: Annotated[
        str | None, typer.Option(metavar="compact|full", help="The competition's full replay is many times as long.")
    ] = None,
    prompt: Annotated[Path | None, typer.Option(metavar="FILE", help="Your own text, in place of the brief.")] = None,
    effort: Annotated[
        str | None, typer.Option(help=f"Reasoning effort, in place of the model file's: {', '.join(EFFORTS)}.")
    ] = None,
    selection_seed: Annotated[
        int | None, typer.Option(help="The first seed of the games that pick the artifact. By default 7101.")
    ] = None,
    sampling_seed: Annotated[int | None, typer.Option(help="Seed the model, if its provider takes a seed.")] = None,
    cap: Annotated[float | None, typer.Option(metavar="USD", help="The most to spend. By default 25.")] = None,
    token_cap: Annotated[int | None, typer.Option(help="The cap if the price is unknown. By default 5000000.")] = None,
    seconds: OptionalSeconds = None,
    resume: Annotated[int | None, typer.Option(metavar="RUN", help="Resume this run.")] = None,
    fresh: Annotated[bool, typer.Option("--fresh", help="Start a new run, even if the same is unfinished.")] = False,
    out: Annotated[Path | None, typer.Option(metavar="FOLDER", help="Export the finished run to here.")] = None,
    force: Force = False,
    allow_host: AllowHost = None,
    workers: WorkerCount = None,
    as_json: Json = False,
    no_sandbox: NoSandbox = False,
) -> None:
    """Have a language model design a bot. The same command again resumes an unfinished run."""
    from engine.match.inputs import Settings
    from engine.robot.files import load_bot
    from harnesses.design.prompt_file import read_prompt
    from harnesses.design.sampling_settings import takes_seed
    from studio.experiments.common.agent_library import find_agent
    from studio.experiments.common.records import ExperimentKey
    from studio.experiments.design.outcome import run_summary
    from studio.experiments.design.runs import create_run, get_run, unfinished_run
    from studio.experiments.resumption import apply_resumption, plan_resumption
    from studio.publishing.design_run import export_run, require_room

    if fresh and resume is not None:
        raise InputError("Give --resume or --fresh, not both.")
    options = those_given(calls=calls, ledger=ledger or None, max_t=None if seconds is None else as_ticks(seconds))
    options |= those_given(
        start=load_bot(start) if start else None, sparring=tuple(map(load_bot, spar)) if spar else None
    )
    options |= those_given(
        agent=find_agent(agent).agent if agent else None,
        replay=replay and replay.lower(),
        prompt=read_prompt(prompt) if prompt else None,
        effort=effort and effort.lower(),
        selection_seed=selection_seed,
        sampling_seed=sampling_seed,
    )
    if out:
        require_room(out, overwrite=force)
    with open_store() as store:
        begun = None if resume is None else get_run(store, resume)
        own = _plan(kind, model, options, begun)
        begun = begun or (None if fresh else unfinished_run(store, own))
        caps = replace((begun.plan if begun else own).caps, **those_given(usd=cap, tokens=token_cap))
        own = replace(own, caps=caps, settings=Settings(sandboxed=not no_sandbox))
        plan = own.as_experiment()
        if own.options.sampling_seed is not None and not takes_seed(own.model):
            tell(f"{own.model.name} takes no sampling seed, and is called without one.")
        if begun:
            resumption = replace(plan_resumption(store, ExperimentKey("runs", begun.id)), plan=plan)
            check_ready(plan, resumption.due, allow_host)
            run = apply_resumption(store, resumption).id
            if begun.state != "finished":
                answered = f"{begun.calls} of {own.options.calls} calls are answered ({begun.spent})"
                tell(f"Resuming run {run}, in which {answered}. To start another instead, use --fresh.")
        else:
            check_ready(plan, plan.runs(), allow_host)
            run = create_run(store, own)
        error = run_experiment(store, ExperimentKey("runs", run), plan.models, workers)
        record = get_run(store, run)
        summary = run_summary(store, record)
        if error:
            message = f"Run {run} is suspended. {error} Then run the command again, or add --resume {run}."
            tell(message)
            summary |= {"ok": False, "error": message}
        elif out:
            export_run(store, run, out, overwrite=force)
            tell(f"Wrote {out}")
    if as_json:
        print_json(summary)
    elif not error:
        show(describe(record, summary))
    raise typer.Exit(2 if error else 0)


def _plan(kind: str, model: str | None, options: dict[str, Any], begun: "RunRecord | None") -> "RunPlan":
    """The plan that the options give. What they leave out is as the run began, or else the default."""
    from harnesses.design.contract import Options
    from harnesses.design.own_harness import find_source, is_reference, load_harness
    from studio.experiments.common.model_library import current_version, find_models, path_from
    from studio.experiments.design.plans import RunPlan

    if is_reference(kind):
        source = find_source(kind, partial(path_from, Path()))
        name, source_hash = load_harness(source).name, source.sha256
    elif begun and kind == begun.plan.harness and begun.plan.source_hash:
        raise InputError(f"{kind} is a harness of your own. To run it, name it as FILE.py:{kind} or MODULE:{kind}.")
    else:
        name, source_hash = find_harness(kind).name, ""
    if model is not None:
        models = find_models(model)
    elif begun:
        models = [current_version(begun.plan.model, answered=begun.calls > 0)]
    else:
        raise InputError("Say which model with --model FILE.yaml, or a preset's name.")
    if len(models) > 1:
        raise InputError(f"{model} lists {len(models)} models. Give one, or compare them all with `arena study`.")
    options_before = begun.plan.options if begun else Options()
    if name == CODING_AGENT.name:
        options = options | dict.fromkeys(("calls", "agent_calls"), options.get("calls", options_before.agent_calls))
    return RunPlan(name, models[0], replace(options_before, **options), source_hash=source_hash)
