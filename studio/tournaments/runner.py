"""Playing whatever a tournament still lacks. All state is in the store, so a killed run resumes where it stood."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from datetime import timedelta
from functools import cache

from engine.bot import Bot
from engine.errors import InputError
from engine.match.game import Game
from engine.match.identity import PLATFORM
from engine.rules import GAME
from engine.tournament.schedules import Pairing
from studio.background.pool import Control, Failure, Pool
from studio.games.cache import Finished, play_stored
from studio.store.bots import stored_bot
from studio.store.database import Store
from studio.store.locks import claimed, is_claimed
from studio.tournaments.admission import admit
from studio.tournaments.formats import STAGE_TITLES, Format, stages
from studio.tournaments.records import Tournament, schedule
from studio.tournaments.schedule import adaptive_budget, plan_stage
from studio.tournaments.stage import NO_GAMES, ScheduledGame, Stage, read_stage

_BATCH = 2000


@dataclass(frozen=True)
class Progress:
    task: str
    done: int
    total: int
    seconds_left: float | None = None

    def __str__(self) -> str:
        left = "" if self.seconds_left is None else f", about {timedelta(seconds=round(self.seconds_left))} left"
        return f"{self.task}: {self.done:,} of {self.total:,}{left}"


class Runner:
    """`run` blocks; `control` pauses or cancels it from another thread."""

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
        with claimed(self._store, "tournaments", self._tournament.id, f"'{self._tournament.name}'"):
            self._admit()
            for stage in stages(self._tournament.terms.format):
                # A later stage's field depends on every entrant and every game of the one before.
                sheet = self._play_stage(stage)
                if sheet.unplayed or sheet.awaited:
                    break

    def _admit(self) -> None:
        pending = read_stage(self._store, self._tournament, only=NO_GAMES).awaited
        if not pending:
            return
        self._require_same_platform()
        task, steps = "Verifying and qualifying", len(pending) * (1 + len(GAME.qualification_seeds))
        self._report(Progress(task, 0, steps))
        work = admit(self._store, self._pool, pending, self._settings, self.control)
        for done, (simulated, awaited) in enumerate(work, 1):
            self.simulated_to_qualify += simulated
            # Naming the last few shows which entrant to disqualify if one is too slow to simulate.
            self._report(Progress(f"{task} {', '.join(awaited)}" if 0 < len(awaited) <= 3 else task, done, steps))

    def _play_stage(self, stage: str) -> Stage:
        adaptive = self._tournament.terms.format is Format.ADAPTIVE
        sheet = read_stage(self._store, self._tournament, stage)
        while True:
            # An adaptive round is planned from all the results before it.
            if not (adaptive and sheet.unplayed):
                ids = [entrant.id for entrant in sheet.entrants]
                planned = [Pairing(ids[red], ids[blue], seed) for red, blue, seed in plan_stage(self._store, sheet)]
                schedule(self._store, self._tournament, stage, planned, replace=not adaptive)
                sheet = read_stage(self._store, self._tournament, stage)
            if not sheet.unplayed:
                return sheet
            self._play(sheet)
            sheet = read_stage(self._store, self._tournament, stage)
            if sheet.unplayed or not adaptive:
                return sheet

    def _play(self, sheet: Stage) -> None:
        self._require_same_platform()
        store, terms = self._store, self._tournament.terms
        qualified = {index for index, entrant in enumerate(sheet.entrants) if entrant.status == "qualified"}

        @cache
        def bot(index: int) -> Bot:
            return stored_bot(store, sheet.entrants[index].bot or "", sheet.entrants[index].name)

        def game(line: ScheduledGame) -> Game:
            return Game(bot(line.red), bot(line.blue), line.seed, terms.max_t, self._settings)

        due = [
            line for line in sheet.lines if line.state in ("pending", "failed") and {line.red, line.blue} <= qualified
        ]
        total = contested = len(sheet.lines) - sheet.counts["forfeit"]
        if terms.format is Format.ADAPTIVE:
            total = max(total, adaptive_budget(len(qualified), terms.seeds))
        progress = Progress(STAGE_TITLES[sheet.stage], contested - len(due), total)
        self._report(progress)
        games, since = ((line.fixture, game(line)) for line in due), self.control.clock()
        finished = play_stored(store, self._pool, games, self.control, keep_recordings=terms.keep_recordings)
        for simulated in self._record(finished):
            self.simulated += simulated
            now = self.control.clock()
            self._busy_seconds, since = self._busy_seconds + now - since, now
            left = self._busy_seconds / self.simulated * (total - progress.done - 1) if self.simulated else None
            progress = replace(progress, done=progress.done + 1, seconds_left=left)
            self._report(progress)

    def _record(self, finished: Iterable[Finished[int]]) -> Iterator[bool]:
        """Yields whether each was simulated.

        A commit waits for the disk, so games that were already stored go in by the batch. Resuming finds them again.
        """
        sql, rows = "UPDATE fixtures SET game = ?, failure = ? WHERE id = ?", list[tuple[object, ...]]()
        for fixture, stored, simulated in finished:
            rows.append((None, stored.message, fixture) if isinstance(stored, Failure) else (stored, None, fixture))
            if simulated or isinstance(stored, Failure) or len(rows) == _BATCH:
                self._store.write_many(sql, rows)
                rows.clear()
            yield simulated
        self._store.write_many(sql, rows)

    def _require_same_platform(self) -> None:
        if self._tournament.platform != PLATFORM:
            raise InputError(
                f"'{self._tournament.name}' began on {self._tournament.platform}, and this is {PLATFORM}. Games would "
                "differ, so finish it where it began or start another. Its results can still be read here."
            )


def is_running(store: Store, tournament: Tournament) -> bool:
    """In any window or command."""
    return is_claimed(store, "tournaments", tournament.id)
