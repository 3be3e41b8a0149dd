"""Ruling on games and entrants. Each function returns its ruling's id, and none changes an original result."""

from dataclasses import replace

from engine.arena.sides import SIDES
from engine.errors import ArenaError, InputError
from engine.match.inputs import Game
from engine.match.result import Winner
from engine.sandbox.limits import Limits
from engine.tournament.outcomes import RED_SCORES
from studio.background.pool import Control, Failure, Pool
from studio.games.audit import REMATCH_LIMIT_FACTOR
from studio.games.cache import play_stored
from studio.store.bots import stored_bot
from studio.store.database import Store
from studio.store.games import stored_game
from studio.tournaments.game_table import is_undecided
from studio.tournaments.records import Tournament
from studio.tournaments.reused_games import later_uses, read_use, rule_on_game
from studio.tournaments.ruling_records import add_ruling, list_rulings, require_reason
from studio.tournaments.schedule import is_finished
from studio.tournaments.schedule_records import stage_of_game
from studio.tournaments.stage import NO_GAMES, ScheduledGame, Stage, read_game, read_stage
from studio.util.formatting import listed


def overrule(store: Store, tournament: Tournament, number: int, winner: Winner, reason: str) -> int:
    if winner not in RED_SCORES:
        raise InputError(f"The result must be one of {', '.join(RED_SCORES)}.")
    stage, game = _open_to_rulings(store, tournament, number)
    if game.winner == winner:
        names = dict(zip(SIDES, stage.names_in(game), strict=True))
        result = "a draw" if winner == "tie" else f"a win for {names[winner]} ({winner})"
        raise InputError(f"Game {number} already counts as {result}, so this ruling would change nothing.")
    return rule_on_game(store, tournament, number, "overrule", reason, fixture=number, winner=winner)


def void(store: Store, tournament: Tournament, number: int, reason: str) -> int:
    _, game = _open_to_rulings(store, tournament, number)
    if game.state == "void":
        raise InputError(f"Game {number} is already void.")
    return rule_on_game(store, tournament, number, "void", reason, fixture=number)


def rematch(store: Store, pool: Pool, tournament: Tournament, number: int, reason: str, control: Control) -> int:
    """Plays a game that one of our limits ended again, with higher limits. The new game takes its place."""
    require_reason(reason)
    stage, scheduled = _open_to_rulings(store, tournament, number)
    if is_undecided(scheduled):
        sides = (stage.entrants[scheduled.red], stage.entrants[scheduled.blue])
        red, blue = (stored_bot(store, entrant.bot or "", entrant.name) for entrant in sides)
        game = Game(red, blue, scheduled.seed, tournament.terms.max_t, tournament.terms.settings)
    elif scheduled.hit_limit:
        game = stored_game(store, scheduled.require_played()).game
    else:
        raise InputError(f"Game {number} was not ended by one of our limits, so it would only repeat itself.")
    if scheduled.reason == "forfeit_crash":
        game = replace(game, settings=replace(game.settings, limits=_raised(game.settings.limits)))
    else:
        game = replace(game, physics_limit=REMATCH_LIMIT_FACTOR * game.physics_limit)
    ((_, stored, _),) = play_stored(store, pool, [(None, game)], control)
    if isinstance(stored, Failure):
        raise ArenaError(f"The game could not be simulated: {stored.message}")
    return rule_on_game(store, tournament, number, "rematch", reason, fixture=number, game=stored)


def disqualify(store: Store, tournament: Tournament, name: str, reason: str) -> int:
    """Makes the entrant forfeit all its games, which leave the ratings."""
    stage = read_stage(store, tournament, only=NO_GAMES)
    entrant = stage.entrants[stage.position_of(name)].id
    if any(ruling.in_force and ruling.entrant == entrant for ruling in stage.rulings):
        raise InputError(f"{name} is already disqualified.")
    return add_ruling(store, tournament, "disqualify", reason, entrant=entrant)


def reverse(store: Store, tournament: Tournament, ruling_id: int, reason: str) -> int:
    with store.transaction():
        reversible = {ruling.id: ruling for ruling in list_rulings(store, tournament) if ruling.reversible}
        if ruling_id not in reversible:
            choices = listed(list(map(str, reversible)), 50) or "none"
            raise InputError(f"Ruling {ruling_id} is not in force in '{tournament.name}'. You can reverse: {choices}.")
        if number := reversible[ruling_id].game_number:
            return rule_on_game(store, tournament, number, "reverse", reason, reverses=ruling_id)
        return add_ruling(store, tournament, "reverse", reason, reverses=ruling_id)


def describe_effects(store: Store, tournament: Tournament, ruling_id: int) -> str:
    """Tells the organizer of a ruling that was just logged: where else its game counts, and what to resume."""
    log = {ruling.id: ruling for ruling in list_rulings(store, tournament)}
    number = log[log[ruling_id].reverses or ruling_id].game_number
    sentences, affected = [f"Logged as ruling {ruling_id}."], {tournament.name: tournament}
    if number:
        ruled = read_use(store, tournament, number)
        uses = [use for use in later_uses(store, ruled) if stage_of_game(store, use.tournament, use.number)]
        alike = [use for use in uses if use.verdict == ruled.verdict]
        affected |= {use.tournament.name: use.tournament for use in alike}
        others = [use for use in uses if use not in alike]
        for words, group in (("It also holds for", alike), ("It does not change", others)):
            if places := [f"game {use.number} of '{use.tournament.name}'" for use in group]:
                sentences.append(f"{words} the same game where it is used again: {listed(places)}.")
    for name, each in affected.items():
        # Only where results decide who goes on can a ruling call for other games.
        if len(each.format.stages) > 1 and not is_finished(store, read_stage(store, each)):
            sentences.append(f"There are games to play now. Resume '{name}'.")
    return " ".join(sentences)


def _open_to_rulings(store: Store, tournament: Tournament, number: int) -> tuple[Stage, ScheduledGame]:
    stage, game = read_game(store, tournament, number)
    if game.state == "forfeit":
        raise InputError(f"Game {number} is forfeited by an entrant that is out, so a ruling on it would do nothing.")
    return stage, game


def _raised(limits: Limits) -> Limits:
    return replace(
        limits,
        call_cpu_seconds=REMATCH_LIMIT_FACTOR * limits.call_cpu_seconds,
        game_cpu_seconds=REMATCH_LIMIT_FACTOR * limits.game_cpu_seconds,
        memory_bytes=REMATCH_LIMIT_FACTOR * limits.memory_bytes,
        blocked_seconds=REMATCH_LIMIT_FACTOR * limits.blocked_seconds,
    )
