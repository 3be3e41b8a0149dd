"""Carrying out a test."""

from collections.abc import Iterator
from dataclasses import replace
from statistics import fmean

from engine.errors import InvalidBot
from engine.findings import errors
from engine.match.qualification import Qualification, qualifying_games
from engine.rules import GAME
from engine.tournament.schedules import FIRST_SEED
from studio.bots.testing.comparison import compare
from studio.bots.testing.games import GameRunner, Schedule, in_both_colours, in_order, record_of
from studio.bots.testing.plans import Comparison, Gauntlet, Plan, Qualifier, Report, title_of
from studio.store.games import stored_result


def run_test(plan: Plan, venue: GameRunner) -> Iterator[Report]:
    """Yields how the test stands as it goes. The last report is the verdict.

    Raises InvalidBot if a bot other than the one under test breaks the rules.
    """
    others = [] if isinstance(plan, Qualifier) else list(plan.opponents)
    if isinstance(plan, Comparison):
        others.append(plan.old)
    yield (start := Report(title_of(plan), "Checking against the rules…"))
    findings, *theirs = venue.verify([plan.bot, *others], plan.settings)
    start = replace(start, findings=findings)
    if faults := errors(findings):
        yield replace(start, summary=f"Cannot play: {faults[0].message}", tone="bad")
        return
    for bot, found in zip(others, theirs, strict=True):
        if errors(found):
            raise InvalidBot(bot.name, found)
    if isinstance(plan, Qualifier):
        yield from _qualify(plan, venue, start)
    elif isinstance(plan, Gauntlet):
        yield from _run_gauntlet(plan, venue, start)
    else:
        yield from compare(plan, venue, start)


def _play_all(schedule: Schedule, venue: GameRunner, start: Report) -> Iterator[Report]:
    for bouts in map(in_order, venue.play(schedule)):
        summary = f"{len(bouts)} of {len(schedule)} games: {record_of(bouts)}."
        yield replace(start, summary=summary, bouts=bouts, scheduled=len(schedule))


def _qualify(plan: Qualifier, venue: GameRunner, start: Report) -> Iterator[Report]:
    schedule: Schedule = [(game, "red") for game in qualifying_games(plan.bot, plan.settings, range(plan.layouts))]
    for report in _play_all(schedule, venue, start):
        yield report
    results = [stored_result(venue.store, bout.game) for bout in report.bouts]
    failed = sum(not Qualification([result]).qualified for result in results)
    rounds = len(GAME.qualification_seeds)
    where = f" on all {plan.layouts} layouts" if plan.layouts > rounds else ""
    if not failed:
        summary = f"Qualifies{where}, with a combat score of {Qualification(results).score:.2f} out of 6."
    elif plan.layouts > rounds:
        odds = (1 - failed / plan.layouts) ** rounds
        summary = f"Fails {failed} of {plan.layouts} layouts, so it would qualify about {odds:.0%} of the time."
    else:
        summary = f"Does not qualify: it fails {failed} of {plan.layouts} rounds."
    yield replace(report, summary=summary, tone="bad" if failed else "good")


def _run_gauntlet(plan: Gauntlet, venue: GameRunner, start: Report) -> Iterator[Report]:
    seeds = range(FIRST_SEED, FIRST_SEED + plan.seeds)
    schedule = [
        fixture
        for opponent in plan.opponents
        for seed in seeds
        for fixture in in_both_colours(plan.bot, opponent, seed, plan.max_t, plan.settings)
    ]
    for report in _play_all(schedule, venue, start):
        yield report
    bouts, each = report.bouts, 2 * plan.seeds
    score = fmean(bout.score for bout in bouts)
    summary = f"Scores {score:.0%}: {record_of(bouts)}."
    if len(plan.opponents) > 1 and score < 1:
        series = (bouts[first : first + each] for first in range(0, len(bouts), each))
        worst = min(series, key=lambda games: sum(bout.score for bout in games))
        summary += f" Weakest against {worst[0].opponent}: {record_of(worst)}."
    yield replace(report, summary=summary, tone="good" if score > 0.5 else "bad" if score < 0.5 else "neutral")
