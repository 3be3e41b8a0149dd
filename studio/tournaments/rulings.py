"""Ruling on games and entrants. Each function returns its ruling's id, and none changes an original result."""

from dataclasses import replace

from engine.errors import ArenaError, InputError
from engine.match.result import Winner
from engine.sandbox.limits import Limits
from studio.background.pool import Control, Failure, Pool
from studio.games.audit import REMATCH_LIMIT_FACTOR
from studio.games.cache import play_stored
from studio.store.database import Store
from studio.store.games import stored_game
from studio.tournaments.records import Tournament
from studio.tournaments.ruling_records import add_ruling, list_rulings, require_reason
from studio.tournaments.stage import NO_GAMES, ScheduledGame, read_game, read_stage


def overrule(store: Store, tournament: Tournament, number: int, winner: Winner, reason: str) -> int:
    _require_not_forfeited(store, tournament, number)
    return add_ruling(store, tournament, "overrule", reason, fixture=number, winner=winner)


def void(store: Store, tournament: Tournament, number: int, reason: str) -> int:
    _require_not_forfeited(store, tournament, number)
    return add_ruling(store, tournament, "void", reason, fixture=number)


def rematch(store: Store, pool: Pool, tournament: Tournament, number: int, reason: str, control: Control) -> int:
    """Plays a game that was lost to a controller limit again with higher limits. The new game takes its place."""
    require_reason(reason)
    scheduled = _require_not_forfeited(store, tournament, number)
    if not scheduled.hit_limit:
        raise InputError(f"Game {number} was not lost to a controller limit, so it would only repeat itself.")
    game = stored_game(store, scheduled.require_played()).game
    game = replace(game, settings=replace(game.settings, limits=_raised(game.settings.limits)))
    ((_, stored, _),) = play_stored(store, pool, [(None, game)], control)
    if isinstance(stored, Failure):
        raise ArenaError(f"The game could not be simulated: {stored.message}")
    return add_ruling(store, tournament, "rematch", reason, fixture=number, game=stored)


def disqualify(store: Store, tournament: Tournament, name: str, reason: str) -> int:
    """Makes the entrant forfeit all its games, which leave the ratings."""
    stage = read_stage(store, tournament, only=NO_GAMES)
    entrant = stage.entrants[stage.position_of(name)].id
    if any(ruling.in_force and ruling.entrant == entrant for ruling in stage.rulings):
        raise InputError(f"{name} is already disqualified.")
    return add_ruling(store, tournament, "disqualify", reason, entrant=entrant)


def reverse(store: Store, tournament: Tournament, ruling_id: int, reason: str) -> int:
    with store.transaction():
        in_force = [ruling.id for ruling in list_rulings(store, tournament) if ruling.in_force]
        if ruling_id not in in_force:
            listed = ", ".join(map(str, in_force)) or "none"
            raise InputError(f"Ruling {ruling_id} is not in force in '{tournament.name}'. In force: {listed}.")
        return add_ruling(store, tournament, "reverse", reason, reverses=ruling_id)


def _require_not_forfeited(store: Store, tournament: Tournament, number: int) -> ScheduledGame:
    _, game = read_game(store, tournament, number)
    if game.state == "forfeit":
        raise InputError(f"Game {number} is forfeited by an entrant that is out, so a ruling on it would do nothing.")
    return game


def _raised(limits: Limits) -> Limits:
    return replace(
        limits,
        call_cpu_seconds=REMATCH_LIMIT_FACTOR * limits.call_cpu_seconds,
        game_cpu_seconds=REMATCH_LIMIT_FACTOR * limits.game_cpu_seconds,
        memory_bytes=REMATCH_LIMIT_FACTOR * limits.memory_bytes,
    )
