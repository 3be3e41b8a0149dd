"""What slides need from the store to be drawn: games with their cameras, and bots' pictures."""

from collections.abc import Sequence
from typing import NamedTuple

from engine.match.explain import deciding_tick, explain
from engine.rules import GAME
from studio.background.pool import Control, Pool
from studio.games.audit import recording_of
from studio.games.stored_portraits import stored_portraits
from studio.games.tracking_cameras import TrackingCamera
from studio.publishing.public_tournament import without_errors
from studio.store.bots import stored_bot
from studio.store.database import Store, StoreError
from studio.store.games import stored_recording, stored_result

SLOW_MOTION = 0.25  # of real speed

_SECONDS_BEFORE, _SECONDS_AFTER = 1.2, 0.8  # the deciding tick, in the slow-motion replay
_PORTRAIT_PIXELS = 512


class Footage:
    """A stored game, ready to be shown under these public names."""

    def __init__(self, store: Store, game_id: int, names: tuple[str, str]) -> None:
        if (recording := stored_recording(store, game_id, names)) is None:
            raise StoreError("This game's recording has been dropped since the presentation began.")
        result = without_errors(stored_result(store, game_id))
        self.recording, self.camera = recording, TrackingCamera(recording)
        self.ending = explain(result, *names)
        self.losers = [offence.side for offence in result.offences]
        self.last_tick = len(recording) - 1
        self.deciding_tick = deciding = min(max(deciding_tick(result, recording), 0), self.last_tick)
        before, after = (round(seconds / GAME.control_dt) for seconds in (_SECONDS_BEFORE, _SECONDS_AFTER))
        self.slow_ticks = range(max(0, deciding - before), min(self.last_tick, deciding + after) + 1)


class Profile(NamedTuple):
    """What a card shows of a bot's body."""

    portrait: bytes = b""  # a PNG
    mass_kg: float | None = None


def read_profile(store: Store, digest: str | None) -> Profile:
    from studio.games.geometry.rest_pose import read_parts, rest_pose  # Slow to import, and only cards need it.

    if not digest:
        return Profile()
    parts = read_parts(stored_bot(store, digest).xml)
    pose = rest_pose(parts) if parts else None
    return Profile(stored_portraits(store, [digest], _PORTRAIT_PIXELS).get(digest, b""), pose.mass_kg if pose else None)


def dropped_among(store: Store, game_ids: Sequence[int]) -> list[int]:
    """Those of the games that have no recording."""
    return [each for each in game_ids if not store.value("SELECT 1 FROM recordings WHERE game = ?", each)]


def restore_recordings(store: Store, pool: Pool, game_ids: Sequence[int], control: Control) -> None:
    """Simulates these games again. It is done before a presentation, in which the wait would tell a game's length."""
    for game_id in game_ids:
        recording_of(store, pool, game_id, ("red", "blue"), control)
