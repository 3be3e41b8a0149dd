"""`arena compare`: says whether one version of a bot is better than another."""

from dataclasses import asdict
from typing import TYPE_CHECKING, Annotated

import typer

from engine.errors import InputError, InvalidBot
from studio.cli.options import MATCH_SECONDS, BotArgument, Json, NoSandbox, Seconds, ticks
from studio.cli.output import print_json, show, tell

if TYPE_CHECKING:
    from studio.bots.testing.plans import Plan, Report
    from studio.store.database import Store


def compare(
    old: BotArgument,
    new: BotArgument,
    opponents: Annotated[list[str] | None, typer.Argument(metavar="[BOT]...", help="More for --against.")] = None,
    against: Annotated[
        list[str] | None, typer.Option(metavar="BOT...", help="Both play these bots, instead of each other.")
    ] = None,
    seeds: Annotated[int | None, typer.Option(min=1, max=5000, help="Give up, undecided, after this many.")] = None,
    seconds: Seconds = MATCH_SECONDS,
    as_json: Json = False,
    no_sandbox: NoSandbox = False,
) -> None:
    """Say whether NEW is better than OLD, playing paired games only until it is clear."""
    from engine.match.inputs import Settings
    from engine.robot.files import load_bot
    from studio.bots.testing.plans import MAX_SEEDS, Comparison
    from studio.store.database import Store

    if opponents and not against:
        raise InputError(f"Compare two bots at a time. To make {opponents[0]} an opponent, put --against before it.")
    others = tuple(map(load_bot, [*(against or ()), *(opponents or ())]))
    settings = Settings(sandboxed=not no_sandbox)
    plan = Comparison(load_bot(new), load_bot(old), others, seeds or MAX_SEEDS, ticks(seconds), settings)
    with Store() as store:
        report = run_with_progress(plan, store)
    if not report.evidence:
        raise InvalidBot(plan.bot.name, report.findings)
    if as_json:
        games = [game._asdict() for game in report.games]
        print_json(asdict(report.evidence) | {"summary": report.summary, "games": games})
    else:
        show(report.summary)


def run_with_progress(plan: "Plan", store: "Store") -> "Report":
    """Runs a test with a progress bar, and returns its verdict."""
    from studio.background.pool import Control
    from studio.background.workers import Workers
    from studio.bots.testing.execution import run_test
    from studio.bots.testing.games import GameRunner
    from studio.cli.progress import progress_bar

    workers = Workers()
    try:
        with progress_bar() as progress:
            for report in run_test(plan, GameRunner(store, workers, Control())):
                progress(report.summary, len(report.games), report.scheduled or None)
    except KeyboardInterrupt:
        tell("Stopped. Finished games are kept; the same command carries on from here.")
        raise
    finally:
        workers.shutdown(cancel_futures=True)  # A comparison still has games running when it reaches its verdict.
    return report
