"""Tuning a bot's marked numbers."""

from __future__ import annotations

from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

from engine.errors import InputError
from studio.api.arguments import (
    GAME_SECONDS,
    BotLike,
    OnProgress,
    as_bot,
    as_list,
    as_ticks,
    settings_for,
    whole_number,
    worker_count,
)

if TYPE_CHECKING:
    from studio.bots.tuning.plan import Progress, TuneResult


def tune(
    bot: BotLike,
    *,
    against: Iterable[BotLike],
    out: str | Path | None = None,
    minutes: float | None = None,
    games: int | None = None,
    seconds: float = GAME_SECONDS,
    seed: int = 0,
    workers: int | None = None,
    cluster: str = "",
    sandboxed: bool = True,
    progress: OnProgress | None = None,
) -> TuneResult:
    """Searches for better values of a bot's marked numbers, and confirms the best with exact games on unseen seeds.

    The search plays previews for `minutes`, by default 5, or plays so many `games`. A bot without marks is tuned on
    suggested ones. `out` is a new folder for the bot to keep and the report. The same call resumes there after a stop,
    and a larger budget searches on. Raises InputError for a bad mark, and InvalidBot if a bot breaks the rules.
    """
    from tempfile import TemporaryDirectory

    from engine.design_notes import read_notes
    from engine.match.inputs import Settings
    from studio.background.pool import Control
    from studio.bots.testing.games import GameRunner
    from studio.bots.tuning.execution import Tuner, check_bots, space_to_tune
    from studio.bots.tuning.folder import open_folder
    from studio.bots.tuning.plan import DEFAULT_MINUTES, MAX_GAMES, MAX_MINUTES, MIN_GAMES, Tuning
    from studio.publishing.tuning import FILES, folder_files
    from studio.store.database import Store
    from studio.tournaments.run_job import PoolChoice

    if minutes is not None and games is not None:
        raise InputError("Give the search a number of minutes or of games, but not both.")
    if minutes is not None and not 0 < minutes <= MAX_MINUTES:
        raise InputError(f"minutes must be above 0 and at most {MAX_MINUTES:,}, not {minutes:g}.")
    loaded, opponents = as_bot(bot), tuple(map(as_bot, as_list(against)))
    plan = Tuning(
        bot=loaded,
        opponents=opponents,
        minutes=minutes or DEFAULT_MINUTES,
        games=None if games is None else whole_number("games", games, MIN_GAMES, MAX_GAMES),
        max_t=as_ticks(seconds),
        seed=whole_number("seed", seed, 0),
        settings=Settings(sandboxed=sandboxed) if cluster else settings_for(loaded, *opponents, sandboxed=sandboxed),
    )
    if not plan.opponents:
        raise InputError("Name at least one opponent to tune against.")
    where = PoolChoice(worker_count(workers), cluster)
    notes = read_notes(bot) if isinstance(bot, str | Path) else b""
    space = space_to_tune(plan.bot)
    suggested = "" if space.bot == plan.bot else f"No marks, so tuning {len(space.parameters)} suggested numbers. "

    def report(now: Progress) -> None:
        if progress:
            progress(suggested + now.summary, round(100 * now.share), 100)

    with TemporaryDirectory() as scratch, Store() as store, where.open() as pool:
        runner = GameRunner(store, pool, Control())
        check_bots(plan, space, runner)
        with open_folder(Path(scratch if out is None else out), plan.key) as folder:
            folder.require_unedited(*FILES)
            result = Tuner(plan, space, folder.journal, runner, report).run()
            if out is not None:
                folder.write(folder_files(result, notes))
    return result
