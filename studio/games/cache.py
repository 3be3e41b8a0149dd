"""The game cache: playing games through the store, so that each is simulated only once."""

import shutil
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import Generic, NamedTuple

from engine.errors import ArenaError
from engine.match.game import Game, play
from engine.match.identity import game_key
from engine.match.physics_budget import PhysicsBudget, play_within
from engine.match.result import Result
from studio.background.pool import Control, Failure, Pool, Ready, Tag, run_jobs
from studio.store.database import Store
from studio.store.games import find_game, save_game

# Left free for the rest of the machine, and for the games being played.
DISK_RESERVE = 200_000_000

_Packed = tuple[Result, bytes | None]


class DiskNearlyFull(ArenaError):
    """The disk is nearly full, so work has stopped. It can resume once there is room."""


class Finished(NamedTuple, Generic[Tag]):
    """A game that has been stored, or has failed, with the tag that the caller gave it."""

    tag: Tag
    game: int | Failure  # its id in the store
    simulated: bool


def free_bytes(store: Store) -> int:
    return shutil.disk_usage(store.path.parent).free


def play_packed(game: Game, keep_recording: bool = True, budget: PhysicsBudget | None = None) -> _Packed:
    """Plays a game in a worker, and returns its result and its recording as bytes."""
    result, recording = play_within(game, budget) if budget else play(game)
    return result, recording.to_bytes() if keep_recording else None


def play_stored(
    store: Store, pool: Pool, games: Iterable[tuple[Tag, Game]], control: Control, *, keep_recordings: bool = True
) -> Iterator[Finished[Tag]]:
    """Yields every game once it is in the store, in any order. Raises DiskNearlyFull rather than fill the disk."""
    tags_by_key: dict[str, list[Tag]] = {}
    short_of_space, budget = False, PhysicsBudget.from_environment()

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
            yield game, Ready(game_id) if game_id else partial(play_packed, game, keep_recordings, budget)

    for game, outcome in run_jobs(pool, jobs(), control):
        stored = outcome if isinstance(outcome, int | Failure) else save_game(store, game, *outcome)
        for index, tag in enumerate(tags_by_key.pop(game_key(game))):
            yield Finished(tag, stored, simulated=index == 0 and stored is not outcome)
    if short_of_space:
        raise DiskNearlyFull(
            f"Paused: less than {DISK_RESERVE // 10**6} MB is free on the disk that holds {store.path}. "
            "Free some space or drop recordings, then resume. No game is lost."
        )
