"""Checking a stored game, and ruling on games and entrants. Original results are never changed."""

from dataclasses import replace
from functools import partial
from typing import NamedTuple

from engine.errors import ArenaError, InputError
from engine.match.explain import explain
from engine.match.identity import PLATFORM
from engine.match.recording import Recording
from engine.match.result import Result, Winner
from engine.sandbox.limits import Limits
from studio.background.pool import Control, Failure, Pool, run_jobs
from studio.games.cache import play_packed, play_stored
from studio.store.database import Store
from studio.store.games import save_recording, stored_game, stored_recording
from studio.tournaments.records import Tournament, list_entrants
from studio.tournaments.ruling_log import add_ruling, list_rulings, require_reason
from studio.tournaments.stage import ScheduledGame, Stage, position_among, read_stage

LIMIT_FACTOR = 4


class Confirmation(NamedTuple):
    identical: bool
    message: str


def find_line(store: Store, tournament: Tournament, fixture: int) -> tuple[Stage, ScheduledGame]:
    """The sheet holds that line alone."""
    sql = "SELECT stage FROM fixtures WHERE id = ? AND tournament = ? AND scheduled"
    if not 0 < fixture < 2**63 or not (stage := store.value(sql, fixture, tournament.id)):
        raise InputError(f"'{tournament.name}' has no game {fixture}.")
    sheet = read_stage(store, tournament, stage, only=fixture)
    return sheet, sheet.lines[0]


def game_of(line: ScheduledGame) -> int:
    if line.game is None:
        raise InputError(f"Game {line.fixture} has not been played ({line.state}). {line.reason}".strip())
    return line.game


def grounds(result: Result, names: tuple[str, str]) -> list[str]:
    """The verdict on the platform and what it rests on, a paragraph each."""
    named = dict(zip(("red", "blue"), names, strict=True))
    paragraphs = [explain(result, *names)]
    paragraphs += [f"{named[offence.side]} ({offence.side}): {offence.evidence}." for offence in result.offences]
    for fault in result.controller_errors:
        if fault.limit:
            paragraphs.append(
                f"{named[fault.color]} passed one of our controller limits. The competition has none, so you may "
                f"order a rematch with limits {LIMIT_FACTOR} times as high."
            )
        if fault.traceback:
            paragraphs.append(fault.traceback.rstrip())
    return paragraphs


def evidence(sheet: Stage, line: ScheduledGame, result: Result) -> list[str]:
    return grounds(result, sheet.names_in(line)) + rulings_on(sheet, line)


def rulings_on(sheet: Stage, line: ScheduledGame) -> list[str]:
    """Those in force on the game or on either entrant, a paragraph each."""
    paragraphs = []
    subjects = {sheet.entrants[line.red].id, sheet.entrants[line.blue].id}
    for ruling in sheet.rulings:
        if ruling.in_force and (ruling.fixture == line.fixture or ruling.entrant in subjects):
            number, _, decision, reason, _ = sheet.ruling_cells(ruling)
            paragraphs.append(f"Ruling {number}. {decision}: {reason}")
    return paragraphs


def confirm(store: Store, pool: Pool, game_id: int, control: Control) -> Confirmation:
    """Simulate a stored game again and compare. This also brings back a recording that was dropped."""
    game, stored, platform = stored_game(store, game_id)
    ((_, outcome),) = run_jobs(pool, [(None, partial(play_packed, game))], control)
    if isinstance(outcome, Failure):
        raise ArenaError(f"The game could not be simulated: {outcome.message}")
    result, recording = outcome
    (rated,) = store.rows("SELECT winner, reason, ticks FROM games WHERE id = ?", game_id)
    if result == stored and rated == (result.winner, result.reason, result.ticks) and recording:
        save_recording(store, game_id, recording)
        return Confirmation(
            True, f"Confirmed: the same ending after {result.ticks:,} steps, in the same pose to the bit."
        )
    message = f"Not confirmed. This time: {explain(result, 'red', 'blue')}"
    if platform != PLATFORM:
        message += f" It was played on {platform}, and games repeat exactly only there."
    elif any(fault.limit for each in (stored, result) for fault in each.controller_errors):
        message += " A controller limit decided one of the two, and CPU time varies from run to run."
    return Confirmation(False, message)


def recording_of(store: Store, pool: Pool, game_id: int, names: tuple[str, str], control: Control) -> Recording:
    """Simulates the game again if its recording was dropped."""
    while (recording := stored_recording(store, game_id, names)) is None:
        confirmation = confirm(store, pool, game_id, control)
        if not confirmation.identical:
            raise ArenaError(f"The recording was dropped and cannot be made again. {confirmation.message}")
    return recording


def overrule(store: Store, tournament: Tournament, fixture: int, winner: Winner, reason: str) -> int:
    _require_contested(store, tournament, fixture)
    return add_ruling(store, tournament, "overrule", reason, fixture=fixture, winner=winner)


def void(store: Store, tournament: Tournament, fixture: int, reason: str) -> int:
    _require_contested(store, tournament, fixture)
    return add_ruling(store, tournament, "void", reason, fixture=fixture)


def rematch(store: Store, pool: Pool, tournament: Tournament, fixture: int, reason: str, control: Control) -> int:
    """The new game takes the place of one that was lost to a controller limit."""
    require_reason(reason)
    line = _require_contested(store, tournament, fixture)
    if not line.hit_limit:
        raise InputError(f"Game {fixture} was not lost to a controller limit, so it would only repeat itself.")
    game = stored_game(store, game_of(line)).game
    game = replace(game, settings=replace(game.settings, limits=_raised(game.settings.limits)))
    ((_, stored, _),) = play_stored(store, pool, [(None, game)], control)
    if isinstance(stored, Failure):
        raise ArenaError(f"The game could not be simulated: {stored.message}")
    return add_ruling(store, tournament, "rematch", reason, fixture=fixture, game=stored)


def disqualify(store: Store, tournament: Tournament, name: str, reason: str) -> int:
    """The entrant forfeits all its games, which leave the ratings."""
    entrants = list_entrants(store, tournament)
    entrant = entrants[position_among(entrants, name, tournament)].id
    if any(ruling.in_force and ruling.entrant == entrant for ruling in list_rulings(store, tournament)):
        raise InputError(f"{name} is already disqualified.")
    return add_ruling(store, tournament, "disqualify", reason, entrant=entrant)


def reverse(store: Store, tournament: Tournament, ruling_id: int, reason: str) -> int:
    with store.transaction():
        in_force = [ruling.id for ruling in list_rulings(store, tournament) if ruling.in_force]
        if ruling_id not in in_force:
            listed = ", ".join(map(str, in_force)) or "none"
            raise InputError(f"Ruling {ruling_id} is not in force in '{tournament.name}'. In force: {listed}.")
        return add_ruling(store, tournament, "reverse", reason, reverses=ruling_id)


def _require_contested(store: Store, tournament: Tournament, fixture: int) -> ScheduledGame:
    _, line = find_line(store, tournament, fixture)
    if line.state == "forfeit":
        raise InputError(f"Game {fixture} is forfeited by an entrant that is out, so a ruling on it would do nothing.")
    return line


def _raised(limits: Limits) -> Limits:
    return replace(
        limits,
        call_cpu_seconds=LIMIT_FACTOR * limits.call_cpu_seconds,
        game_cpu_seconds=LIMIT_FACTOR * limits.game_cpu_seconds,
        memory_bytes=LIMIT_FACTOR * limits.memory_bytes,
    )
