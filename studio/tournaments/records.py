"""Tournaments, their entrants and their fixtures."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from engine.design_notes import DesignNotes
from engine.errors import InputError
from engine.match.game import Settings
from engine.match.identity import PLATFORM
from engine.rules import GAME
from engine.tournament.schedules import Pairing
from studio.store.database import Store
from studio.store.games import settings_from_json, settings_to_json
from studio.tournaments.formats import Format

Status = Literal["pending", "qualified", "failed"]


@dataclass(frozen=True)
class Terms:
    """How a tournament is played."""

    format: Format = Format.ROUND_ROBIN
    seeds: int = 3
    max_t: int = GAME.match_ticks
    settings: Settings = field(default_factory=Settings)
    keep_recordings: bool = True


class Tournament(NamedTuple):
    id: int
    name: str
    terms: Terms
    platform: str
    created: str


class Entrant(NamedTuple):
    id: int
    name: str
    bot: str | None  # its digest, or None if its files could not be read
    notes: DesignNotes
    group: str
    challenger: bool
    status: Status
    reason: str
    source: str


def list_tournaments(store: Store) -> list[Tournament]:
    """Newest first."""
    columns = "id, name, format, seeds, max_t, settings, keep_recordings, platform, created"
    return [
        Tournament(number, name, Terms(Format(kind), seeds, max_t, settings_from_json(settings), bool(keep)), *rest)
        for number, name, kind, seeds, max_t, settings, keep, *rest in store.rows(
            f"SELECT {columns} FROM tournaments ORDER BY id DESC"
        )
    ]


def find_tournament(store: Store, name: str) -> Tournament | None:
    return next((each for each in list_tournaments(store) if each.name == name), None)


def get_tournament(store: Store, name: str) -> Tournament:
    if tournament := find_tournament(store, name):
        return tournament
    names = ", ".join(each.name for each in list_tournaments(store)) or "none yet"
    raise InputError(f"There is no tournament named '{name}'. The tournaments are: {names}.")


def save_tournament(store: Store, name: str, terms: Terms) -> Tournament:
    """Creates it, or updates the terms that may change."""
    store.write(
        "INSERT INTO tournaments (name, format, seeds, max_t, settings, keep_recordings, platform) "
        "VALUES (?, ?, ?, ?, ?, ?, ?) "
        "ON CONFLICT (name) DO UPDATE SET seeds = excluded.seeds, keep_recordings = excluded.keep_recordings",
        *(name, terms.format.value, terms.seeds, terms.max_t, settings_to_json(terms.settings)),
        *(terms.keep_recordings, PLATFORM),
    )
    return get_tournament(store, name)


def list_entrants(store: Store, tournament: Tournament) -> list[Entrant]:
    """In order of entry."""
    columns = "id, name, bot, notes, group_name, challenger, status, reason, source"
    return [
        Entrant(number, name, bot, DesignNotes.from_json(notes), group, bool(challenger), *rest)
        for number, name, bot, notes, group, challenger, *rest in store.rows(
            f"SELECT {columns} FROM entrants WHERE tournament = ? ORDER BY id", tournament.id
        )
    ]


def set_status(store: Store, entrant: Entrant, status: Status, reason: str = "", games: Iterable[int] = ()) -> None:
    with store.transaction():
        store.write("UPDATE entrants SET status = ?, reason = ? WHERE id = ?", status, reason, entrant.id)
        store.write("DELETE FROM qualifying_games WHERE entrant = ?", entrant.id)
        store.write_many("INSERT INTO qualifying_games VALUES (?, ?)", [(entrant.id, game) for game in games])


def qualifying_game_ids(store: Store, entrant: Entrant) -> list[int]:
    sql = "SELECT game FROM qualifying_games JOIN games ON id = game WHERE entrant = ? ORDER BY seed"
    return [game for (game,) in store.rows(sql, entrant.id)]


def schedule(store: Store, tournament: Tournament, stage: str, fixtures: Iterable[Pairing], *, replace: bool) -> None:
    """Fixtures name entrants by id. With `replace`, the stage's others leave the schedule but stay on record."""
    wanted = dict.fromkeys(fixtures)
    with store.transaction():
        sql = "SELECT red, blue, seed FROM fixtures WHERE tournament = ? AND stage = ? AND scheduled"
        current: set[Pairing] = set(store.rows(sql, tournament.id, stage))
        changes = [(*fixture, True) for fixture in wanted if fixture not in current]
        changes += [(*fixture, False) for fixture in current if replace and fixture not in wanted]
        store.write_many(
            "INSERT INTO fixtures (tournament, stage, red, blue, seed, scheduled) VALUES (?, ?, ?, ?, ?, ?) "
            "ON CONFLICT (tournament, stage, red, blue, seed) DO UPDATE SET scheduled = excluded.scheduled",
            [(tournament.id, stage, *change) for change in changes],
        )


def drop_recordings(store: Store, tournament: Tournament) -> int:
    """Returns the bytes freed. Keeps those that could not be made again: other platforms' and losses to a limit."""
    chosen = (
        "FROM recordings WHERE game IN (SELECT games.id FROM fixtures JOIN games ON games.id = fixtures.game "
        "JOIN game_details ON game_details.game = games.id WHERE tournament = ? AND platform = ? AND NOT hit_limit)"
    )
    freed = store.value(f"SELECT total(length(contents)) {chosen}", tournament.id, PLATFORM)
    # In small steps, because this is done when the disk is nearly full and a transaction needs room of its own.
    games = [game for (game,) in store.rows(f"SELECT game {chosen}", tournament.id, PLATFORM)]
    for start in range(0, len(games), 50):
        store.write_many("DELETE FROM recordings WHERE game = ?", [(game,) for game in games[start : start + 50]])
        store.give_back_free_space()
    return int(freed)


def stop_recording(store: Store, tournament: Tournament) -> int:
    """Drops its recordings and keeps no more. Returns the bytes freed."""
    freed = drop_recordings(store, tournament)
    store.write("UPDATE tournaments SET keep_recordings = 0 WHERE id = ?", tournament.id)
    return freed
