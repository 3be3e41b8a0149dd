"""Dropping a tournament's recordings, to free disk space. One that could not be made again is kept."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from typing import NamedTuple

from engine.errors import InputError
from engine.match.identity import PLATFORM
from engine.sandbox.source_risk import source_risk
from studio.background.pool import Control, Failure, Pool, run_jobs
from studio.background.workers import Workers
from studio.games.repeatability import needs_its_recording, repeat_check, save_repeat_check
from studio.store.bots import stored_bot
from studio.store.database import Store
from studio.store.files import database_path
from studio.store.games import stored_game, stored_recording, stored_result
from studio.store.spare_room import keep_spare_room, release_spare_room, shrink
from studio.tournaments.records import Tournament, get_tournament

_DELETED_AT_ONCE = 20


class Dropped(NamedTuple):
    """The space that dropping a tournament's recordings freed, and how many it kept."""

    freed_bytes: int
    kept: int  # recordings

    def __str__(self) -> str:
        kept = f" Recordings kept, since they could not be made again: {self.kept:,}." if self.kept else ""
        return f"Freed {self.freed_bytes / 1e6:,.1f} MB.{kept}"


class _Recorded(NamedTuple):
    game: int  # its id in the store
    bots: tuple[str, str]  # digests
    ticks: int
    size: int


def drop_recordings_by_name(name: str, *, keep_no_more: bool = False) -> Dropped:
    """Like `drop_recordings`, but it also works when the disk is too full for the store to open."""
    release_spare_room(database_path())
    with Store() as store:
        tournament = get_tournament(store, name)
        freed = drop_recordings(store, tournament, keep_no_more=keep_no_more)
        sql = "SELECT count(DISTINCT game) FROM fixtures JOIN recordings USING (game) WHERE tournament = ?"
        return Dropped(freed, store.value(sql, tournament.id))


def drop_recordings(store: Store, tournament: Tournament, *, keep_no_more: bool = False) -> int:
    """Deletes the tournament's recordings that could be made again, and returns the bytes freed.

    To find out, it plays each bot's longest game again, and every game of a bot with risky code. With
    `keep_no_more`, the tournament's further games get no recordings.
    """
    release_spare_room(store.path)
    store.rows("PRAGMA secure_delete = OFF")  # Overwriting what is deleted would need as much room again.
    shrink(store)
    games = _candidates(store, tournament)
    digests = {bot for each in games for bot in each.bots}
    sources = {digest: source_risk(stored_bot(store, digest).controller) for digest in digests}
    games = [game for game in games if all(sources[bot] != "varies" for bot in game.bots)]
    plain = [game for game in games if all(sources[bot] == "plain" for bot in game.bots)]
    risky = [game for game in games if any(sources[bot] == "risky" for bot in game.bots)]
    with Workers() as pool:
        freed = _delete(store, _repeatable_by_sample(store, pool, plain))
        freed += _delete(store, _play_again(store, pool, risky))
    if keep_no_more:
        store.write("UPDATE tournaments SET keep_recordings = 0 WHERE id = ?", tournament.id)
    keep_spare_room(store.path)
    return freed


def _candidates(store: Store, tournament: Tournament) -> list[_Recorded]:
    """The recorded games that this platform played and that need no recording in themselves, longest first."""
    rows = store.rows(
        "SELECT id, red, blue, ticks, length(contents) FROM games JOIN recordings ON recordings.game = id "
        "JOIN game_details ON game_details.game = id "
        "WHERE id IN (SELECT game FROM fixtures WHERE tournament = ?) AND platform = ? ORDER BY ticks DESC, id",
        tournament.id,
        PLATFORM,
    )
    games = (_Recorded(game, (red, blue), ticks, size) for game, red, blue, ticks, size in rows)
    return [game for game in games if not needs_its_recording(stored_result(store, game.game))]


def _repeatable_by_sample(store: Store, pool: Pool, games: Sequence[_Recorded]) -> list[_Recorded]:
    """The games whose bots have each repeated one of about that length, after playing as few as that takes."""
    while True:
        checks = {bot: repeat_check(store, bot) for bot in {bot for game in games for bot in game.bots}}
        games = [game for game in games if not any(checks[bot].differed for bot in game.bots)]
        sample, sampled_bots, trusted = [], set[str](), []
        for game in games:
            untested = {bot for bot in game.bots if checks[bot].trusted_ticks < game.ticks}
            if not untested:
                trusted.append(game)
            elif untested - sampled_bots:
                sample.append(game)
                sampled_bots.update(game.bots)
        if not sample:
            return trusted
        # A game that neither repeated nor differed could not be played, and its bots' recordings stay.
        unproven = set(sample).difference(_play_again(store, pool, sample))
        unplayed = {bot for game in unproven if _never_differed(store, game) for bot in game.bots}
        games = [game for game in games if unplayed.isdisjoint(game.bots)]


def _play_again(store: Store, pool: Pool, games: Sequence[_Recorded]) -> list[_Recorded]:
    """Plays games again and notes how that went. Returns those that repeated, and whose bots never differed."""
    from engine.match.repetition import sides_that_differ  # It loads MuJoCo.

    never_differed = partial(_never_differed, store)

    def jobs() -> Iterator[tuple[_Recorded, Callable[[], list[int]]]]:
        for each in filter(never_differed, games):
            with suppress(InputError):  # A damaged recording proves nothing either way.
                if recording := stored_recording(store, each.game, each.bots):
                    game, result, _ = stored_game(store, each.game)
                    yield each, partial(sides_that_differ, game, result, recording.commands())

    repeated = []
    for game, differing in run_jobs(pool, jobs(), Control()):
        if isinstance(differing, Failure):
            continue
        save_repeat_check(store, game.bots, game.ticks, differing)
        shrink(store)  # This empties the log, which a full disk has little room for.
        if not differing:
            repeated.append(game)
    return list(filter(never_differed, repeated))


def _never_differed(store: Store, game: _Recorded) -> bool:
    return not any(repeat_check(store, bot).differed for bot in game.bots)


def _delete(store: Store, games: Sequence[_Recorded]) -> int:
    # The latest first: they are at the end of the file, which can then be cut short without moving anything.
    ids = sorted(((game.game,) for game in games), reverse=True)
    for start in range(0, len(ids), _DELETED_AT_ONCE):
        store.write_many("DELETE FROM recordings WHERE game = ?", ids[start : start + _DELETED_AT_ONCE])
        shrink(store)
    return sum(game.size for game in games)
