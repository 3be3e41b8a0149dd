"""Checking a stored game: the evidence for its verdict, and simulating it again."""

from functools import partial
from typing import NamedTuple

from engine.errors import ArenaError
from engine.match.explain import explain
from engine.match.identity import PLATFORM
from engine.match.recording import Recording
from engine.match.result import Result
from studio.background.pool import Control, Failure, Pool, run_jobs
from studio.games.cache import play_packed
from studio.store.database import Store
from studio.store.games import save_recording, stored_game, stored_recording

REMATCH_LIMIT_FACTOR = 4


class Confirmation(NamedTuple):
    """Whether a game ended the same way when it was simulated again."""

    identical: bool
    message: str


def evidence_for(result: Result, names: tuple[str, str]) -> list[str]:
    """The game's verdict as it was played and what it rests on, a paragraph each."""
    named = dict(zip(("red", "blue"), names, strict=True))
    paragraphs = [explain(result, *names)]
    paragraphs += [f"{named[offence.side]} ({offence.side}): {offence.evidence}." for offence in result.offences]
    for fault in result.controller_errors:
        if fault.limit:
            paragraphs.append(
                f"{named[fault.color]} passed one of our controller limits. The competition has none, so you may "
                f"order a rematch with limits {REMATCH_LIMIT_FACTOR} times as high."
            )
        if fault.traceback:
            paragraphs.append(fault.traceback.rstrip())
    return paragraphs


def confirm(store: Store, pool: Pool, game_id: int, control: Control) -> Confirmation:
    """Simulates a stored game again and compares the results. This also brings back a recording that was dropped."""
    game, stored, platform = stored_game(store, game_id)
    ((_, outcome),) = run_jobs(pool, [(None, partial(play_packed, game))], control)
    if isinstance(outcome, Failure):
        raise ArenaError(f"The game could not be simulated: {outcome.message}")
    result, recording = outcome
    (rated,) = store.rows("SELECT winner, reason, ticks FROM games WHERE id = ?", game_id)
    if result == stored and rated == (result.winner, result.reason, result.ticks) and recording:
        save_recording(store, game_id, recording)
        message = f"Confirmed: the same ending after {result.ticks:,} steps, in the same pose to the bit."
        return Confirmation(True, message)
    message = f"Not confirmed. This time: {explain(result, 'red', 'blue')}"
    if platform != PLATFORM:
        message += f" It was played on {platform}, and games repeat exactly only there."
    elif any(fault.limit for each in (stored, result) for fault in each.controller_errors):
        message += " A controller limit decided one of the two, and CPU time varies from run to run."
    return Confirmation(False, message)


def recording_of(store: Store, pool: Pool, game_id: int, names: tuple[str, str], control: Control) -> Recording:
    """A stored game's recording. If that was dropped, the game is simulated again."""
    while (recording := stored_recording(store, game_id, names)) is None:
        confirmation = confirm(store, pool, game_id, control)
        if not confirmation.identical:
            raise ArenaError(f"The recording was dropped and cannot be made again. {confirmation.message}")
    return recording
