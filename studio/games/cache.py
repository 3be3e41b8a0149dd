"""The game cache: playing games through the store, so that each is simulated only once."""

import shutil
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import Generic, NamedTuple

from engine.errors import ArenaError
from engine.match.game import Game
from engine.match.identity import game_key
from engine.match.physics_budget import play_unwatched
from engine.match.repetition import sides_that_differ
from engine.match.result import Result
from engine.sandbox.errors import SandboxFailure
from engine.sandbox.source_risk import source_risk
from studio.background.pool import Control, Failure, Pool, Ready, Tag, run_jobs
from studio.games.repeatability import needs_its_recording, repeat_check, save_repeat_check
from studio.store.database import Store
from studio.store.games import find_game, save_game
from studio.store.spare_room import keep_spare_room

# Left free for the rest of the machine, and for the games being played.
DISK_RESERVE = 200_000_000


class _Packed(NamedTuple):
    """A game as a worker returns it."""

    result: Result
    recording: bytes | None
    differing: list[int] | None = None  # if it was played twice, the sides that played differently


class DiskNearlyFull(ArenaError):
    """The disk is nearly full, so work has stopped. It can resume once there is room."""


class Finished(NamedTuple, Generic[Tag]):
    """A game that has been stored, or has failed, with the tag that the caller gave it."""

    tag: Tag
    game: int | Failure  # its id in the store
    simulated: bool


def free_bytes(store: Store) -> int:
    return shutil.disk_usage(store.path.parent).free


def play_stored(
    store: Store, pool: Pool, games: Iterable[tuple[Tag, Game]], control: Control, *, keep_recordings: bool = True
) -> Iterator[Finished[Tag]]:
    """Yields every game once it is in the store, in any order. Raises DiskNearlyFull rather than fill the disk.

    A loss to a controller limit is played again, alone, and only that second game is stored. Even without
    `keep_recordings`, a recording is kept if it is not known that it could be made again.
    """
    tags_by_key: dict[str, list[Tag]] = {}
    short_of_space = False

    def jobs() -> Iterator[tuple[Game, Callable[[], _Packed | int] | Ready[_Packed | int]]]:
        nonlocal short_of_space
        for tag, game in games:
            key = game_key(game)
            if key in tags_by_key:
                tags_by_key[key].append(tag)
                continue
            game_id = find_game(store, key)
            if short_of_space := not game_id and free_bytes(store) < DISK_RESERVE:
                return
            tags_by_key[key] = [tag]
            if game_id:
                yield game, Ready(game_id)
            else:
                yield game, partial(_play, game, None if keep_recordings else _trusted_ticks(store, game))

    def doubtful(outcome: _Packed | int) -> bool:
        return isinstance(outcome, _Packed) and outcome.result.hit_controller_limit

    for game, outcome in run_jobs(pool, jobs(), control, doubtful):
        stored = _save(store, game, outcome) if isinstance(outcome, _Packed) else outcome
        for index, tag in enumerate(tags_by_key.pop(game_key(game))):
            yield Finished(tag, stored, simulated=index == 0 and stored is not outcome)
    if short_of_space:
        raise DiskNearlyFull(
            f"Paused: less than {DISK_RESERVE // 10**6} MB is free on the disk that holds {store.path}. "
            "Free some space or drop recordings, then resume. No game is lost."
        )


def _trusted_ticks(store: Store, game: Game) -> int | None:
    """Up to how many ticks the game is known to repeat, or None if one of its bots has played differently."""
    checks = [repeat_check(store, bot.digest) for bot in (game.red, game.blue)]
    return None if any(check.differed for check in checks) else min(check.trusted_ticks for check in checks)


def _play(game: Game, trusted_ticks: int | None) -> _Packed:
    """Plays a game in a worker. Given `trusted_ticks`, it leaves out a recording that could be made again."""
    result, recording = play_unwatched(game)
    risks = (source_risk(bot.controller) for bot in (game.red, game.blue))
    if trusted_ticks is None or needs_its_recording(result) or any(risk != "plain" for risk in risks):
        return _Packed(result, recording.to_bytes())
    if result.ticks <= trusted_ticks:
        return _Packed(result, None)
    try:
        differing = sides_that_differ(game, result, recording.commands())
    except SandboxFailure:  # The game itself stands.
        return _Packed(result, recording.to_bytes())
    return _Packed(result, recording.to_bytes() if differing else None, differing)


def _save(store: Store, game: Game, played: _Packed) -> int:
    with store.transaction():
        game_id = save_game(store, game, played.result, played.recording)
        if played.differing is not None:
            save_repeat_check(store, (game.red.digest, game.blue.digest), played.result.ticks, played.differing)
    keep_spare_room(store.path)
    return game_id
