"""Storing and reading games and their recordings, by the game's identity."""

import json
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import asdict, replace
from typing import NamedTuple

from engine.arena.sides import SIDES
from engine.errors import InputError
from engine.match.cause_names import REASONS_TO_DIAGNOSE
from engine.match.identity import game_key, platform_under, rules_of
from engine.match.inputs import Game, Settings
from engine.match.recording import Recording
from engine.match.result import Result
from engine.sandbox.limits import Limits
from studio.store.bots import save_bot, stored_bot
from studio.store.database import Store
from studio.store.errors import StoreError


class StoredGame(NamedTuple):
    game: Game
    result: Result
    platform: str


def settings_to_json(settings: Settings, **more: object) -> str:
    return json.dumps({"limits": asdict(settings.limits), "sandboxed": settings.sandboxed, **more})


def settings_from_json(text: str) -> Settings:
    fields = json.loads(text)
    return Settings(Limits(**fields["limits"]), fields["sandboxed"])


def find_game(store: Store, key: str) -> int | None:
    game_id: int | None = store.value("SELECT id FROM games WHERE key = ?", key)
    return game_id


def save_game(store: Store, game: Game, result: Result, recording: bytes | None) -> int:
    """Stores a game and returns its id. If it is already stored, the first result is kept."""
    key = game_key(game)
    with store.transaction():
        if game_id := find_game(store, key):
            return game_id
        for bot in (game.red, game.blue):
            save_bot(store, bot)
        row = {"key": key, "red": game.red.digest, "blue": game.blue.digest, "seed": game.seed, "ticks": result.ticks}
        ending = {"winner": result.winner, "reason": result.reason, "cause": result.cause}
        game_id = store.insert("games", **row, **ending, hit_limit=result.hit_limit)
        starts = {"starts": game.starts} if game.starts else {}
        limit = str(game.physics_limit)  # JSON has no infinity.
        settings = settings_to_json(game.settings, physics_limit=limit, **starts)
        details = {"settings": settings, "result": json.dumps(result.to_json())}
        store.insert("game_details", game=game_id, max_t=game.max_t, platform=platform_under(game.rules), **details)
        if recording:
            save_recording(store, game_id, recording)
    return game_id


def save_recording(store: Store, game_id: int, recording: bytes) -> None:
    store.write("INSERT OR IGNORE INTO recordings VALUES (?, ?)", game_id, recording)


def stored_result(store: Store, game_id: int) -> Result:
    """A game's result. One from before there were causes gets its own from its recording, if it has that."""
    ((text, cause),) = store.rows(
        "SELECT result, cause FROM games JOIN game_details ON game = id WHERE id = ?", game_id
    )
    result = replace(Result.from_json(json.loads(text)), cause=cause)
    return _with_cause(store, game_id, result) if result.known_cause in REASONS_TO_DIAGNOSE else result


def find_missing_causes(store: Store, tournament_id: int) -> None:
    """Stores the causes that a tournament's games lack, so that lists and exports have them."""
    for (game_id,) in store.rows(
        "SELECT DISTINCT game FROM fixtures JOIN recordings USING (game) JOIN games ON games.id = game "
        "WHERE tournament = ? AND coalesce(cause, reason) IN (?, ?)",
        tournament_id,
        *REASONS_TO_DIAGNOSE,
    ):
        stored_result(store, game_id)


def _with_cause(store: Store, game_id: int, result: Result) -> Result:
    # Neither a damaged recording nor a full disk is a reason to withhold the result.
    with suppress(InputError, StoreError):
        if recording := stored_recording(store, game_id, SIDES):
            from engine.match.cause_rules import diagnose  # It loads MuJoCo, which reading the store seldom needs.

            result = replace(result, cause=diagnose(result, recording))
            store.write("UPDATE games SET cause = ? WHERE id = ?", result.cause, game_id)
    return result


def stored_game(store: Store, game_id: int) -> StoredGame:
    ((red, blue, seed, max_t, settings, platform),) = store.rows(
        "SELECT red, blue, seed, max_t, settings, platform FROM games JOIN game_details ON game = id WHERE id = ?",
        game_id,
    )
    bots = stored_bot(store, red), stored_bot(store, blue)
    fields = json.loads(settings)
    physics_limit = float(fields.get("physics_limit", 1))
    game = Game(*bots, seed, max_t, settings_from_json(settings), physics_limit=physics_limit, rules=rules_of(platform))
    if starts := fields.get("starts"):
        (x1, y1), (x2, y2) = starts
        game = replace(game, starts=((x1, y1), (x2, y2)))
    return StoredGame(game, stored_result(store, game_id), platform)


def stored_recording(store: Store, game_id: int, names: Sequence[str]) -> Recording | None:
    """A game's recording, or None if it was dropped. The same bots may have had other names, so these are given."""
    contents = store.value("SELECT contents FROM recordings WHERE game = ?", game_id)
    if contents is None:
        return None
    recording = Recording.from_bytes(contents)
    recording.names = tuple(names)
    return recording
