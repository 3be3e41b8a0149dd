"""Tournaments and their entrants, and the SQL that stores them."""

from collections.abc import Iterable
from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from engine.design_notes import DesignNotes
from engine.errors import InputError
from engine.match.identity import PLATFORM
from engine.match.inputs import Settings
from engine.rules import GAME
from studio.store.database import Store
from studio.store.games import settings_from_json, settings_to_json
from studio.store.locks import claimed, is_claimed
from studio.tournaments.formats import DEFAULT_FORMAT, Format, get_format
from studio.tournaments.intake import Submission

Status = Literal["pending", "qualified", "failed"]


@dataclass(frozen=True)
class Terms:
    """The settings that a tournament is played under."""

    format: str = DEFAULT_FORMAT  # a key of FORMATS
    seeds: int = 3
    max_t: int = GAME.match_ticks
    settings: Settings = field(default_factory=Settings)
    keep_recordings: bool = True

    def __post_init__(self) -> None:
        get_format(self.format)  # Refuses an unknown name.


class Tournament(NamedTuple):
    id: int
    name: str
    terms: Terms
    platform: str
    created: str

    @property
    def format(self) -> Format:
        return get_format(self.terms.format)


class Entrant(NamedTuple):
    id: int
    name: str
    bot: str | None  # its digest, or None if its files could not be read
    notes: DesignNotes
    group: str
    challenger: bool
    status: Status
    reason: str  # why it failed, or is still pending
    source: str  # the path that it was submitted at


def list_tournaments(store: Store) -> list[Tournament]:
    """All tournaments, newest first."""
    columns = "id, name, format, seeds, max_t, settings, keep_recordings, platform, created"
    return [
        Tournament(number, name, Terms(kind, seeds, max_t, settings_from_json(settings), bool(keep)), *rest)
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
    """Creates the tournament, or updates the terms that may change. Call it inside a transaction."""
    if known := find_tournament(store, name):
        sql = "UPDATE tournaments SET seeds = ?, keep_recordings = ? WHERE id = ?"
        store.write(sql, terms.seeds, terms.keep_recordings, known.id)
    else:
        columns = vars(terms) | {"settings": settings_to_json(terms.settings)}
        store.insert("tournaments", name=name, platform=PLATFORM, **columns)
    return get_tournament(store, name)


def locked(store: Store, tournament: Tournament) -> AbstractContextManager[None]:
    """Keeps other windows and commands from running or changing the tournament. Refuses if one already is."""
    return claimed(store, "tournaments", tournament.id, f"'{tournament.name}'")


def is_running(store: Store, tournament: Tournament) -> bool:
    """Whether any window or command is running the tournament."""
    return is_claimed(store, "tournaments", tournament.id)


def list_entrants(store: Store, tournament: Tournament) -> list[Entrant]:
    """The tournament's entrants, in order of entry."""
    columns = "id, name, bot, notes, group_name, challenger, status, reason, source"
    return [
        Entrant(number, name, bot, DesignNotes.from_json(notes), group, bool(challenger), *rest)
        for number, name, bot, notes, group, challenger, *rest in store.rows(
            f"SELECT {columns} FROM entrants WHERE tournament = ? ORDER BY id", tournament.id
        )
    ]


def save_entrant(store: Store, tournament: Tournament, submission: Submission) -> None:
    """Adds an entrant, or replaces the one of that name. Its bot must already be in the store."""
    store.write(
        "INSERT INTO entrants (tournament, name, bot, notes, group_name, challenger, status, reason, source) "
        "VALUES (?, ?, ?, ?, ?, 0, ?, ?, ?) ON CONFLICT (tournament, name) DO UPDATE SET bot = excluded.bot, "
        "notes = excluded.notes, group_name = excluded.group_name, status = excluded.status, reason = excluded.reason",
        tournament.id,
        submission.name,
        submission.bot.digest if submission.bot else None,
        submission.notes.to_json(),
        submission.group,
        "pending" if submission.bot else "failed",
        submission.problem,
        submission.source,
    )


def set_challengers(store: Store, tournament: Tournament, names: Iterable[str]) -> None:
    sql = "UPDATE entrants SET challenger = 1 WHERE tournament = ? AND name = ?"
    store.write_many(sql, [(tournament.id, name) for name in names])


def set_status(store: Store, entrant: Entrant, status: Status, reason: str = "", games: Iterable[int] = ()) -> None:
    with store.transaction():
        store.write("UPDATE entrants SET status = ?, reason = ? WHERE id = ?", status, reason, entrant.id)
        store.write("DELETE FROM qualifying_games WHERE entrant = ?", entrant.id)
        store.write_many("INSERT INTO qualifying_games VALUES (?, ?)", [(entrant.id, game) for game in games])


def qualifying_game_ids(store: Store, entrant: Entrant) -> list[int]:
    sql = "SELECT game FROM qualifying_games JOIN games ON id = game WHERE entrant = ? ORDER BY seed"
    return [game for (game,) in store.rows(sql, entrant.id)]
