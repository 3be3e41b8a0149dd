"""The SQL of a tournament's scheduled games. The games' table is called `fixtures`."""

import json
from collections.abc import Iterable, Sequence
from typing import Any

from engine.tournament.schedules import Pairing
from studio.store.database import Store
from studio.tournaments.records import Tournament

_FEWEST_GAMES, _MOST_GAMES = 30, 5000  # to take a mean length from


def save_schedule(store: Store, tournament: Tournament, stage: str, games: Iterable[Pairing], *, replace: bool) -> None:
    """Schedules games, which name entrants by id. With `replace`, the stage's others are dropped but stay on record."""
    wanted = dict.fromkeys(games)
    with store.transaction():
        sql = "SELECT red, blue, seed FROM fixtures WHERE tournament = ? AND stage = ? AND scheduled"
        current: set[Pairing] = set(store.rows(sql, tournament.id, stage))
        changes = [(*game, True) for game in wanted if game not in current]
        changes += [(*game, False) for game in current if replace and game not in wanted]
        store.write_many(
            "INSERT INTO fixtures (tournament, stage, red, blue, seed, scheduled) VALUES (?, ?, ?, ?, ?, ?) "
            "ON CONFLICT (tournament, stage, red, blue, seed) DO UPDATE SET scheduled = excluded.scheduled",
            [(tournament.id, stage, *change) for change in changes],
        )


def save_results(store: Store, rows: Iterable[tuple[int | None, str | None, int]]) -> None:
    """Records how games went. A row has the stored game's id or None, our failure or None, and the game's number."""
    store.write_many("UPDATE fixtures SET game = ?, failure = ? WHERE id = ?", rows)


def schedule_rows(store: Store, tournament: Tournament, stage: str, only: int | None) -> list[Any]:
    """The stage's games joined with their results, or `only` the one with that number."""
    sql = (
        "SELECT fixtures.id, fixtures.red, fixtures.blue, fixtures.seed, failure, game, "
        "winner, reason, coalesce(cause, reason), ticks, hit_limit FROM fixtures LEFT JOIN games ON games.id = game "
        f"WHERE tournament = ? AND stage = ? AND scheduled AND fixtures.id {'=' if only else '>'} ? "
        "ORDER BY fixtures.id"
    )
    return store.rows(sql, tournament.id, stage, only or 0)


def result_row(store: Store, game_id: int | None) -> Any:
    """The result of a stored game that is on no schedule, such as a rematch."""
    sql = "SELECT winner, reason, coalesce(cause, reason), ticks, hit_limit FROM games WHERE id = ?"
    return store.rows(sql, game_id)[0]


def played_games(store: Store, numbers: Sequence[int]) -> list[tuple[int, int, int, int]]:
    """Those of these games that were played, in order: the number, the id as first stored, and red's and blue's ids."""
    sql = "SELECT id, game, red, blue FROM fixtures WHERE id IN (SELECT value FROM json_each(?)) AND game NOT NULL"
    return store.rows(f"{sql} ORDER BY id", json.dumps(numbers))


def numbers_of_stored_game(store: Store, tournament: Tournament, game_id: int | None) -> list[int]:
    """The numbers under which the tournament has used a stored game, including those no longer scheduled."""
    sql = "SELECT id FROM fixtures WHERE tournament = ? AND game = ?"
    return [number for (number,) in store.rows(sql, tournament.id, game_id)]


def scheduled_stages(store: Store, tournament: Tournament) -> list[str]:
    """The stages that have games so far, in order."""
    sql = "SELECT 1 FROM fixtures WHERE tournament = ? AND stage = ? AND scheduled LIMIT 1"
    return [stage for stage in tournament.format.stages if store.value(sql, tournament.id, stage)]


def stage_of_game(store: Store, tournament: Tournament, number: int) -> str | None:
    sql = "SELECT stage FROM fixtures WHERE id = ? AND tournament = ? AND scheduled"
    return store.value(sql, number, tournament.id) if 0 < number < 2**63 else None


def count_played(store: Store, tournament: Tournament, among: Sequence[int]) -> int:
    """How many scheduled games between the entrants with these ids have been played."""
    sql = (
        "WITH among AS (SELECT value FROM json_each(?)) SELECT count(game) FROM fixtures "
        "WHERE tournament = ? AND scheduled AND +red IN among AND +blue IN among"
    )
    return int(store.value(sql, json.dumps(among), tournament.id))


def mean_ticks(store: Store, max_t: int) -> float | None:
    """The mean length of the latest tournament games that had this limit, or None if there are too few to tell."""
    ((count, mean),) = store.rows(
        "SELECT count(*), avg(ticks) FROM (SELECT ticks FROM tournaments JOIN fixtures ON tournament = tournaments.id "
        "JOIN games ON games.id = game WHERE max_t = ? ORDER BY tournaments.id DESC LIMIT ?)",
        max_t,
        _MOST_GAMES,
    )
    return float(mean) if count >= _FEWEST_GAMES else None


def has_games(store: Store, tournament: Tournament) -> bool:
    return bool(store.value("SELECT 1 FROM fixtures WHERE tournament = ? LIMIT 1", tournament.id))
