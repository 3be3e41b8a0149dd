"""Entering bots and playing a tournament in one call, for scripts and the command line. Nothing is printed."""

from collections.abc import Callable, Collection, Iterable
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any, NamedTuple

from studio.background.cluster import Cluster
from studio.background.workers import Workers
from studio.store.database import Store
from studio.tournaments.disk_estimate import estimate_disk
from studio.tournaments.entry import enter
from studio.tournaments.intake import find_submissions
from studio.tournaments.records import Terms, find_tournament
from studio.tournaments.runner import Progress, Runner
from studio.tournaments.stage import read_stage
from studio.tournaments.summary import Summary


class PoolChoice(NamedTuple):
    """Where games are played: on the cluster at an address if one is given, else on this computer's workers."""

    workers: int | None = None
    cluster: str = ""

    def open(self) -> Cluster | Workers:
        return Cluster(self.cluster) if self.cluster else Workers(self.workers)


@dataclass(frozen=True)
class TermOptions:
    """The terms that a caller asks for. None keeps an existing tournament's value, or a new one's default."""

    format: str | None = None
    seeds: int | None = None
    max_t: int | None = None
    keep_recordings: bool | None = None
    call_cpu_seconds: float | None = None
    game_cpu_seconds: float | None = None
    memory_bytes: int | None = None
    sandboxed: bool = True  # Never taken from the store, so that running unconfined is asked for each time.

    def applied_to(self, terms: Terms) -> Terms:
        given: dict[str, Any] = {name: value for name, value in asdict(self).items() if value is not None}
        limits = {name: given.pop(name) for name in asdict(terms.settings.limits) if name in given}
        settings = replace(terms.settings, limits=replace(terms.settings.limits, **limits))
        return replace(terms, settings=replace(settings, sandboxed=given.pop("sandboxed")), **given)


class RunCounts(NamedTuple):
    """The games of all a tournament's stages, and how many of them one run had to simulate."""

    games: int
    simulated: int
    simulated_to_qualify: int
    forfeited: int
    unplayed: int


def enter_and_run(
    name: str,
    bots: Iterable[str | Path],
    options: TermOptions,
    where: PoolChoice,
    *,
    challengers: Collection[str] = (),
    stock_physics: bool = False,
    report: Callable[[Progress], None] = lambda _progress: None,
    notify: Callable[[str], None] = lambda _message: None,
) -> tuple[RunCounts, Summary]:
    """Creates, extends or resumes a tournament and plays it. The summary is of the latest stage that has games.

    Before any game, `notify` gets each submission's problem and the estimate of disk space.
    """
    submissions = find_submissions(bots)
    for submission in submissions:
        if submission.problem:
            notify(f"{submission.name}: {submission.problem}")
    with Store() as store, where.open() as pool:
        existing = find_tournament(store, name)
        terms = options.applied_to(existing.terms if existing else Terms())
        tournament = enter(store, name, terms, submissions, challengers)
        if (estimate := estimate_disk(store, terms, tournament)).games:
            notify(str(estimate))
        runner = Runner(store, tournament, pool, report, stock_physics=stock_physics)
        runner.run()
        stages = [read_stage(store, tournament, stage) for stage in tournament.format.stages]
    counts = RunCounts(
        games=sum(len(stage.games) for stage in stages),
        simulated=runner.simulated,
        simulated_to_qualify=runner.simulated_to_qualify,
        forfeited=sum(stage.counts["forfeit"] for stage in stages),
        unplayed=sum(stage.unplayed for stage in stages),
    )
    return counts, Summary(next((stage for stage in reversed(stages) if stage.games), stages[0]))
