"""Tournaments, and the SQL that stores them."""

import re
import secrets
from collections.abc import Iterable, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from itertools import chain, count
from typing import NamedTuple

from engine.errors import InputError
from engine.match.identity import PLATFORM
from engine.match.inputs import Settings
from engine.rules import GAME
from engine.tournament.schedules import FIRST_SEED
from studio.store.database import Store
from studio.store.games import settings_from_json, settings_to_json
from studio.store.locks import claimed, is_claimed
from studio.tournaments.formats import DEFAULT_FORMAT, Format, get_format
from studio.util.formatting import listed

MAX_FIRST_SEED = 999_999_999


def draw_seed() -> int:
    """A first seed that no entrant can have known."""
    return secrets.choice(range(10_000, 1_000_000))


@dataclass(frozen=True)
class Terms:
    """The settings that a tournament is played under."""

    format: str = DEFAULT_FORMAT  # a key of FORMATS
    seeds: int = 3
    max_t: int = GAME.match_ticks
    settings: Settings = field(default_factory=Settings)
    keep_recordings: bool = True
    first_seed: int = FIRST_SEED

    def __post_init__(self) -> None:
        get_format(self.format)  # Refuses an unknown name.
        if not 0 <= self.first_seed <= MAX_FIRST_SEED:
            raise InputError(f"The first seed must be from 0 to {MAX_FIRST_SEED:,}.")


class Tournament(NamedTuple):
    """A stored tournament, without its entrants and games."""

    id: int
    name: str
    terms: Terms
    platform: str  # where it began
    created: str
    previous: int | None  # the id of the round before it, in a season
    later_platform: str  # where it went on, if not where it began

    @property
    def format(self) -> Format:
        return get_format(self.terms.format)


def list_tournaments(store: Store) -> list[Tournament]:
    """All tournaments, newest first."""
    terms = "format, seeds, max_t, settings, keep_recordings, first_seed"
    columns = f"id, name, {terms}, platform, created, previous, later_platform"
    return [
        Tournament(number, name, Terms(kind, seeds, max_t, settings_from_json(settings), bool(keep), first), *rest)
        for number, name, kind, seeds, max_t, settings, keep, first, *rest in store.rows(
            f"SELECT {columns} FROM tournaments ORDER BY id DESC"
        )
    ]


def find_tournament(store: Store, name: str) -> Tournament | None:
    return next((each for each in list_tournaments(store) if each.name == name), None)


def get_tournament(store: Store, name: str) -> Tournament:
    if tournament := find_tournament(store, name):
        return tournament
    names = listed([each.name for each in list_tournaments(store)], 50) or "none yet"
    raise InputError(f"There is no tournament named '{name}'. The tournaments are: {names}.")


def rounds_of(tournament: Tournament, tournaments: Sequence[Tournament]) -> list[Tournament]:
    """The rounds of the tournament's season, in order. A tournament in no season is its only round."""
    by_id = {each.id: each for each in tournaments}
    following = {each.previous: each for each in tournaments}
    rounds = [by_id.get(tournament.id, tournament)]
    while earlier := by_id.get(rounds[0].previous or 0):
        rounds.insert(0, earlier)
    while later := following.get(rounds[-1].id):
        rounds.append(later)
    return rounds


def next_name(name: str, tournaments: Iterable[Tournament]) -> str:
    """The name if it is free. Otherwise its last number is counted up, or one is added: Week 1 gives Week 2."""
    taken = {each.name for each in tournaments}
    before, number, after = (
        parts.groups() if (parts := re.fullmatch(r"(.*?)(\d+)(\D*)", name)) else (f"{name} ", "1", "")
    )
    names = (f"{before}{later:0{len(number)}}{after}" for later in count(int(number) + 1))
    return next(each for each in chain([name], names) if each not in taken)


def require_valid_name(name: str) -> None:
    if not name.strip() or not name.isprintable():
        raise InputError("A tournament needs a name, on one line.")


def require_unused_name(store: Store, name: str) -> None:
    require_valid_name(name)
    if find_tournament(store, name):
        raise InputError(f"There is already a tournament named '{name}'. Choose another name.")


def save_tournament(store: Store, name: str, terms: Terms) -> Tournament:
    """Creates the tournament, or updates its terms. Call it inside a transaction."""
    columns = vars(terms) | {"settings": settings_to_json(terms.settings)}
    if known := find_tournament(store, name):
        changes = ", ".join(f"{column} = ?" for column in columns)
        store.write(f"UPDATE tournaments SET {changes} WHERE id = ?", *columns.values(), known.id)
    else:
        last = store.value("SELECT max(id) FROM (SELECT id FROM tournaments UNION SELECT id FROM deleted_tournaments)")
        store.insert("tournaments", id=(last or 0) + 1, name=name, platform=PLATFORM, **columns)
    return get_tournament(store, name)


def follow(store: Store, tournament: Tournament, earlier: Tournament) -> Tournament:
    """Makes a new tournament the round after `earlier`, which must be the last of its season."""
    if following := store.value("SELECT name FROM tournaments WHERE previous = ?", earlier.id):
        raise InputError(f"'{following}' already follows '{earlier.name}'. Add the next round after the season's last.")
    store.write("UPDATE tournaments SET previous = ? WHERE id = ?", earlier.id, tournament.id)
    return tournament._replace(previous=earlier.id)


def locked(store: Store, tournament: Tournament) -> AbstractContextManager[None]:
    """Keeps other windows and commands from running or changing the tournament. Refuses if one already is."""
    return claimed(store, "tournaments", tournament.id, f"'{tournament.name}'")


def is_running(store: Store, tournament: Tournament) -> bool:
    """Whether any window or command is running the tournament."""
    return is_claimed(store, "tournaments", tournament.id)
