"""`arena harness`: one run of one model."""

from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from engine.errors import ArenaError, InputError
from studio.cli.experiments.run_monitor import AllowHost, directing, follow
from studio.cli.experiments.runs import describe
from studio.cli.options import Force, Json, NoSandbox, WorkerCount, those_given, ticks
from studio.cli.output import print_json, show, tell

if TYPE_CHECKING:
    from studio.experiments.design.plans import RunPlan
    from studio.experiments.design.runs import RunRecord
    from studio.experiments.scheduler import ActiveWork
    from studio.store.database import Store


def harness(
    kind: Annotated[str, typer.Argument(metavar="sh|vgh|dlh", help="Sampling, refinement or the Design Lab.")],
    model: Annotated[str | None, typer.Option(help="A model file, or a preset's name.")] = None,
    calls: Annotated[int | None, typer.Option(help="Model calls. By default 10.")] = None,
    ledger: Annotated[
        bool, typer.Option("--ledger", help="vgh: show a ledger of all revisions, and the best.")
    ] = False,
    start: Annotated[str | None, typer.Option("--from", metavar="BOT", help="vgh: the bot to start from.")] = None,
    spar: Annotated[
        list[str] | None, typer.Option(metavar="BOT", help="Feed back games against it. The competition does not.")
    ] = None,
    cap: Annotated[float | None, typer.Option(metavar="USD", help="The most to spend. By default 25.")] = None,
    token_cap: Annotated[int | None, typer.Option(help="The cap if the price is unknown. By default 5000000.")] = None,
    seconds: Annotated[float | None, typer.Option(help="Of selection, sparring and lab games. By default 300.")] = None,
    resume: Annotated[int | None, typer.Option(metavar="RUN", help="Go on with this run.")] = None,
    fresh: Annotated[bool, typer.Option("--fresh", help="Start anew, though the same run is unfinished.")] = False,
    out: Annotated[Path | None, typer.Option(metavar="FOLDER", help="Export the finished run to here.")] = None,
    force: Force = False,
    allow_host: AllowHost = None,
    workers: WorkerCount = None,
    as_json: Json = False,
    no_sandbox: NoSandbox = False,
) -> None:
    """Have a language model design a bot. The same command again resumes an unfinished run."""
    from engine.match.game import Settings
    from engine.robot.files import load_bot
    from studio.experiments.design.outcome import run_summary
    from studio.experiments.design.runs import create_run, get_run, revise_run, unfinished_run
    from studio.publishing.study import export_run, require_room
    from studio.store.database import Store

    if fresh and resume is not None:
        raise InputError("Give --resume or --fresh, not both.")
    options = those_given(calls=calls, ledger=ledger or None, max_t=None if seconds is None else ticks(seconds))
    options |= those_given(start=start and load_bot(start), sparring=tuple(map(load_bot, spar)) if spar else None)
    if out:
        require_room(out, overwrite=force)
    with Store() as store:
        begun = None if resume is None else get_run(store, resume)
        plan = _plan(kind, model, options, begun)
        begun = begun or (None if fresh else unfinished_run(store, plan))
        caps = replace((begun.plan if begun else plan).caps, **those_given(usd=cap, tokens=token_cap))
        plan = replace(plan, caps=caps, settings=Settings(sandboxed=not no_sandbox))
        due = [] if begun and begun.state == "finished" else [plan.model]
        with directing(due, allow_host or [], workers, workspaces=bool(due) and plan.harness == "dlh") as director:
            if begun:
                revise_run(store, begun.id, plan)
                _announce(begun)
            run = begun.id if begun else create_run(store, plan)
            trouble = _await(store, run, director.start_run(run, [plan.model]))
        record = get_run(store, run)
        summary = run_summary(store, record)
        if trouble:
            tell(message := f"Run {run} is suspended. {trouble} Then run the command again, or add --resume {run}.")
            summary |= {"ok": False, "error": message}
        elif out:
            export_run(store, record, out, overwrite=force)
            tell(f"Wrote {out}")
    if as_json:
        print_json(summary)
    elif not trouble:
        show(describe(record, summary))
    raise typer.Exit(2 if trouble else 0)


def _plan(kind: str, model: str | None, options: dict[str, Any], begun: "RunRecord | None") -> "RunPlan":
    """What is left out is as the run began, or else the default."""
    from harnesses.design.contract import Options
    from studio.experiments.design.plans import RunPlan
    from studio.experiments.design.study_file import find_models, harness_named
    from studio.experiments.resumption import as_now

    chosen = harness_named(kind)
    models = find_models(model) if model is not None else [as_now(begun.plan.model)] if begun else []
    if not models:
        raise InputError("Say which model with --model FILE.yaml, or a preset's name.")
    if len(models) > 1:
        raise InputError(f"{model} lists {len(models)} models. Give one, or compare them all with `arena study`.")
    return RunPlan(chosen, models[0], replace(begun.plan.options if begun else Options(), **options))


def _announce(run: "RunRecord") -> None:
    if run.state != "finished":
        answered = f"{run.calls} of {run.plan.options.calls} calls are answered"
        tell(f"Resuming run {run.id}, in which {answered} ({run.spent}). To start another instead, use --fresh.")


def _await(store: "Store", run: int, task: "ActiveWork") -> ArenaError | None:
    """Returns what suspended the run, if anything did."""
    from studio.experiments.design.runs import get_run

    def status() -> tuple[str, int, int]:
        record = get_run(store, run)
        return f"Run {run}: {task.live.activity} ({record.spent})", record.calls, record.plan.options.calls

    follow(task, status)
    try:
        task.done.result()
    except ArenaError as error:
        if get_run(store, run).state != "suspended":
            raise
        return error
    return None
