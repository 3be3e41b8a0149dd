"""Playing a tournament's remaining games. All state is in the store, so a killed run resumes where it stopped."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from datetime import timedelta
from functools import cache

from engine.bot import Bot
from engine.match.inputs import Game
from engine.rules import GAME
from studio.background.pool import Control, Failure, Pool
from studio.games.cache import Finished, play_stored
from studio.store.bots import stored_bot
from studio.store.database import Store
from studio.store.games import find_missing_causes
from studio.tournaments.admission import admit
from studio.tournaments.platforms import require_same_platform
from studio.tournaments.records import Tournament, locked
from studio.tournaments.reused_games import copy_earlier_rulings
from studio.tournaments.schedule import schedule_stage
from studio.tournaments.schedule_records import save_results
from studio.tournaments.stage import NO_GAMES, UNPLAYED_STATES, ScheduledGame, Stage, read_stage

_MAX_BATCH = 2000


@dataclass(frozen=True)
class Progress:
    """How far a run has come with its current task."""

    task: str
    done: int
    total: int
    seconds_left: float | None = None

    def __str__(self) -> str:
        left = "" if self.seconds_left is None else f", about {timedelta(seconds=round(self.seconds_left))} left"
        return f"{self.task}: {self.done:,} of {self.total:,}{left}"


class Runner:
    """Checks a tournament's entrants and plays its stages. `run` blocks; `control` pauses or cancels it."""

    def __init__(
        self,
        store: Store,
        tournament: Tournament,
        pool: Pool,
        report: Callable[[Progress], None] = lambda _progress: None,
        control: Control | None = None,
        *,
        stock_physics: bool = False,
    ) -> None:
        self._store, self._tournament, self._pool, self._report = store, tournament, pool, report
        self._settings = replace(tournament.terms.settings, stock_physics=stock_physics)
        self.control = control or Control()
        self.simulated = self.simulated_to_qualify = 0
        self._busy_seconds = 0.0

    def run(self) -> None:
        with locked(self._store, self._tournament):
            find_missing_causes(self._store, self._tournament.id)
            self._admit()
            for name in self._tournament.format.stages:
                # Who plays in a later stage depends on every entrant and every game of the one before.
                stage = self._play_stage(name)
                if stage.unplayed or stage.unchecked:
                    break

    def _admit(self) -> None:
        pending = read_stage(self._store, self._tournament, only=NO_GAMES).unchecked
        if not pending:
            return
        require_same_platform(self._tournament)
        task = "Verifying and qualifying"
        steps = len(pending) * (1 + len(GAME.qualification_seeds))
        self._report(Progress(task, 0, steps))
        work = admit(self._store, self._pool, pending, self._settings, self.control)
        for done, (simulated, unchecked) in enumerate(work, 1):
            self.simulated_to_qualify += simulated
            # Naming the last few shows which entrant to disqualify if one is too slow to simulate.
            self._report(Progress(f"{task} {', '.join(unchecked)}" if 0 < len(unchecked) <= 3 else task, done, steps))

    def _play_stage(self, name: str) -> Stage:
        stage = read_stage(self._store, self._tournament, name)
        rules = stage.rules
        while True:
            scheduled = stage.games
            # A round is planned from all the results before it.
            if not (rules.round_by_round and stage.unplayed):
                schedule_stage(self._store, stage)
                stage = self._read_stage(name)
            if stage.unplayed:
                self._play(stage)
                stage = self._read_stage(name)
            elif stage.games == scheduled:  # Otherwise games that were played before have come back, with results.
                return stage
            if stage.unplayed or not (rules.round_by_round or rules.grows):
                return stage

    def _read_stage(self, name: str) -> Stage:
        """The stage, once the games that it uses again have their earlier rulings."""
        stage = read_stage(self._store, self._tournament, name)
        return read_stage(self._store, self._tournament, name) if copy_earlier_rulings(self._store, stage) else stage

    def _play(self, stage: Stage) -> None:
        require_same_platform(self._tournament)
        store, terms = self._store, self._tournament.terms
        qualified = set(stage.qualified)

        @cache
        def bot(index: int) -> Bot:
            return stored_bot(store, stage.entrants[index].bot or "", stage.entrants[index].name)

        def to_play(game: ScheduledGame) -> Game:
            return Game(bot(game.red), bot(game.blue), game.seed, terms.max_t, self._settings)

        unplayed = (game for game in stage.games if game.state in UNPLAYED_STATES)
        due = [game for game in unplayed if {game.red, game.blue} <= qualified]
        total = contested = len(stage.games) - stage.counts["forfeit"]
        if stage.rules.round_by_round or stage.rules.grows:
            groups = [stage.entrants[position].group for position in qualified]
            challengers = sum(stage.entrants[position].challenger for position in qualified)
            total = max(total, self._tournament.format.count_games(terms.seeds, groups, challengers).get(stage.name, 0))
        progress = Progress(stage.rules.title, contested - len(due), total)
        self._report(progress)
        since = self.control.clock()
        games = ((game.number, to_play(game)) for game in due)
        finished = play_stored(store, self._pool, games, self.control, keep_recordings=terms.keep_recordings)
        for simulated in self._record(finished):
            self.simulated += simulated
            now = self.control.clock()
            self._busy_seconds += now - since
            since = now
            left = self._busy_seconds / self.simulated * (total - progress.done - 1) if self.simulated else None
            progress = replace(progress, done=progress.done + 1, seconds_left=left)
            self._report(progress)

    def _record(self, finished: Iterable[Finished[int]]) -> Iterator[bool]:
        """Stores each finished game in the schedule, and yields whether it was simulated.

        A commit waits for the disk, so games that were already stored go in by the batch. Resuming finds them again.
        """
        rows: list[tuple[int | None, str | None, int]] = []
        for number, stored, simulated in finished:
            rows.append((None, stored.message, number) if isinstance(stored, Failure) else (stored, None, number))
            if simulated or isinstance(stored, Failure) or len(rows) == _MAX_BATCH:
                save_results(self._store, rows)
                rows.clear()
            yield simulated
        save_results(self._store, rows)
