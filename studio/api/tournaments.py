"""Running tournaments, and reading their results."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass, field, replace
from functools import partial
from typing import TYPE_CHECKING, Literal

from engine.errors import InputError
from studio.api.arguments import BotLike, OnProgress, Row, as_list, as_ticks, those_given, whole_number, worker_count
from studio.api.games import PlayedGame, stored_game
from studio.api.rosters import Decisions, require_decided, review_sources, tell_of_roster

if TYPE_CHECKING:
    from engine.bot import Bot
    from studio.background.pool import Pool
    from studio.tournaments.estimate import Estimate
    from studio.tournaments.records import Terms
    from studio.tournaments.runner import Progress
    from studio.tournaments.summary import Summary

_FEWEST_GAMES_TIMED = 100  # Timing a field takes a few seconds, which fewer games are not worth.


@dataclass(frozen=True, repr=False)
class TournamentResults:
    """One stage of a tournament, with its rulings applied. The ratings are worked out when they are first read."""

    summary: Summary
    counts: dict[str, int] = field(default_factory=dict)  # of games in all stages; only from `run_tournament`

    def __repr__(self) -> str:
        stage = self.summary.stage
        return f"<TournamentResults of {stage.tournament.name!r}, stage {stage.name}: {len(stage.games):,} games>"

    @property
    def finished(self) -> bool:
        """Whether the whole tournament is over. Until it is, the ratings are provisional."""
        return self.summary.finished

    @property
    def ratings(self) -> list[Row]:
        """A row for each entrant, best first, with its place, its Elo, its 95% interval and its record."""
        return [row.to_json() for row in self.summary.standings.rows]

    @property
    def notes(self) -> list[str]:
        """What a reader of the ratings must know, such as that they are provisional."""
        return self.summary.standings.notes

    @property
    def games(self) -> list[Row]:
        """A row for each scheduled game. Its `game` is the number that `read_game` takes."""
        return self.summary.stage.rows()


def run_tournament(
    name: str,
    bots: BotLike | Iterable[BotLike] = (),
    *,
    format: str | None = None,
    seeds: int | None = None,
    first_seed: int | Literal["draw"] | None = None,
    seconds: float | None = None,
    after: str | None = None,
    challengers: Collection[str] = (),
    decisions: Decisions | None = None,
    recordings: bool | None = None,
    call_limit: float | None = None,
    game_limit: float | None = None,
    memory_limit: int | None = None,
    workers: int | None = None,
    cluster: str = "",
    sandboxed: bool = True,
    stock_physics: bool = False,
    go_on: bool = False,
    progress: OnProgress | None = None,
    notify: Callable[[str], object] = lambda _message: None,
) -> TournamentResults:
    """Starts a tournament, adds bots or seeds to it, or resumes it, and returns the results of its latest stage.

    `bots` may also hold folders and archives of many bots, on which `decisions` are the organizer's. The other
    arguments are the options of `arena tournament run`, and one left out keeps its stored value. Before any game,
    `notify` gets each submission's problem, change or remarks, and the estimates of disk space and time. Finished games
    are stored as they come, so an interrupted call loses none.
    """
    from studio.bots.trust import needs_sandbox
    from studio.store.database import Store
    from studio.tournaments.entry import enter_roster, has_begun, possible_players, roster_of
    from studio.tournaments.estimate import estimate_work, field_of
    from studio.tournaments.platforms import go_on_here
    from studio.tournaments.records import Terms, draw_seed, find_tournament, get_tournament
    from studio.tournaments.run_job import PoolChoice
    from studio.tournaments.runner import Runner
    from studio.tournaments.stage import read_stage
    from studio.tournaments.summary import summarize

    def report(now: Progress) -> None:
        if progress:
            progress(str(now), now.done, now.total)

    memory = None if memory_limit is None else whole_number("memory_limit", memory_limit, 16, 2**30) << 20
    limits = those_given(call_cpu_seconds=call_limit, game_cpu_seconds=game_limit, memory_bytes=memory)
    changes = those_given(
        format=format,
        seeds=None if seeds is None else whole_number("seeds", seeds, 1),
        first_seed=None if first_seed in (None, "draw") else whole_number("first_seed", first_seed, 0),
        max_t=None if seconds is None else as_ticks(seconds),
        keep_recordings=recordings,
    )
    where = PoolChoice(worker_count(workers), cluster)
    decisions = decisions or Decisions()
    with Store() as store, where.open() as pool:
        existing = find_tournament(store, name)
        earlier = get_tournament(store, after) if after else None
        if existing and earlier and existing.previous != earlier.id:
            raise InputError(f"'{name}' is already there, and is not the round after '{after}'. Choose another name.")
        known = existing or earlier
        terms = known.terms if known else Terms()
        # Repeating the command resumes the tournament, with the seed that it drew.
        has_drawn = existing and terms.first_seed != Terms.first_seed and has_begun(store, existing)
        if first_seed == "draw" and not has_drawn:
            terms = replace(terms, first_seed=draw_seed())
            notify(f"The first seed is {terms.first_seed}.")
        review, notes = review_sources(store, known, bots, decisions)
        # `sandboxed` is never taken from the store, so that running unconfined is decided each time.
        if sandboxed and not cluster and not (existing and terms.settings.sandboxed):
            sandboxed = needs_sandbox(possible_players(store, review.roster))
        settings = replace(terms.settings, limits=replace(terms.settings.limits, **limits), sandboxed=sandboxed)
        terms = replace(terms, settings=settings, **changes)
        require_decided(review, terms, decisions)
        for note in notes:
            notify(note)
        tell_of_roster(review, terms, notify)
        tournament = enter_roster(store, name, terms, review.roster, as_list(challengers), earlier)
        if go_on:
            tournament = go_on_here(store, tournament)
        playing = field_of(roster_of(store, tournament))
        if (estimate := estimate_work(store, terms, existing, playing)).games:
            notify(str(estimate))
        if estimate.to_simulate >= _FEWEST_GAMES_TIMED:
            _tell_time(estimate, playing.sample_bots(store), terms, pool, notify)
        runner = Runner(store, tournament, pool, report, stock_physics=stock_physics)
        runner.run()
        stages = [read_stage(store, tournament, stage) for stage in tournament.format.stages]
        latest = next((stage for stage in reversed(stages) if stage.games), stages[0])
        summary = summarize(store, latest)
    counts = {
        "games": sum(len(stage.games) for stage in stages),
        "simulated": runner.simulated,
        "simulated_to_qualify": runner.simulated_to_qualify,
        "forfeited": sum(stage.counts["forfeit"] for stage in stages),
        "unplayed": sum(stage.unplayed for stage in stages),
    }
    return TournamentResults(summary, counts)


def _tell_time(estimate: Estimate, bots: list[Bot], terms: Terms, pool: Pool, notify: Callable[[str], object]) -> None:
    from studio.background.pool import Control, run_jobs
    from studio.tournaments.pace import Pace, measure_pace

    ((_, pace),) = run_jobs(pool, [(None, partial(measure_pace, bots, terms.settings))], Control())
    if isinstance(pace, Pace):
        notify(estimate.time_in_words(pace, pool.count))


def read_tournament(name: str, stage: str | None = None) -> TournamentResults:
    """A stored tournament's results so far, by default in the latest stage that has games."""
    from studio.store.database import Store
    from studio.tournaments.records import get_tournament
    from studio.tournaments.stage import read_stage
    from studio.tournaments.summary import summarize

    with Store() as store:
        return TournamentResults(summarize(store, read_stage(store, get_tournament(store, name), stage)))


def read_game(tournament: str, number: int) -> PlayedGame:
    """One of a tournament's games as it was played, whatever was ruled since. A dropped recording is made again."""
    from studio.store.database import Store
    from studio.tournaments import stage as stages
    from studio.tournaments.records import get_tournament

    with Store() as store:
        stage, game = stages.read_game(store, get_tournament(store, tournament), whole_number("number", number, 1))
        return stored_game(store, game.require_played(), stage.names_in(game))


def list_tournaments() -> list[Row]:
    """A row for each stored tournament, newest first."""
    from studio.store.database import Store
    from studio.tournaments import entrant_records, records

    with Store() as store:
        return [
            {
                "name": each.name,
                "format": each.terms.format,
                "entrants": len(entrant_records.list_entrants(store, each)),
                "seeds": each.terms.seeds,
                "created": each.created,
            }
            for each in records.list_tournaments(store)
        ]
