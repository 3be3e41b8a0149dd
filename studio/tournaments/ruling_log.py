"""The organizer's rulings: a log that is only ever added to."""

from typing import Literal, NamedTuple

from engine.errors import InputError
from engine.match.result import Winner
from studio.store.database import Store
from studio.tournaments.records import Tournament

Kind = Literal["overrule", "void", "rematch", "disqualify", "reverse"]


class Ruling(NamedTuple):
    id: int
    kind: Kind
    reason: str
    fixture: int | None
    entrant: int | None
    winner: Winner | None  # of an overruled game
    game: int | None  # the game that a rematch put in the original's place
    reverses: int | None
    made: str  # UTC
    reversed_by: int | None

    @property
    def in_force(self) -> bool:
        return self.kind != "reverse" and self.reversed_by is None


def list_rulings(store: Store, tournament: Tournament) -> list[Ruling]:
    """Oldest first."""
    sql = (
        "SELECT id, kind, reason, fixture, entrant, winner, game, reverses, made, "
        "(SELECT later.id FROM rulings AS later WHERE later.reverses = rulings.id) "
        "FROM rulings WHERE tournament = ? ORDER BY id"
    )
    return [Ruling(*row) for row in store.rows(sql, tournament.id)]


def require_reason(reason: str) -> None:
    if not reason.strip():
        raise InputError("A ruling needs a written reason.")


def add_ruling(store: Store, tournament: Tournament, kind: Kind, reason: str, **subject: int | str) -> int:
    """`subject` gives some of fixture, entrant, winner, game and reverses."""
    require_reason(reason)
    return store.write(
        "INSERT INTO rulings (tournament, kind, reason, fixture, entrant, winner, game, reverses) "
        "VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
        *(tournament.id, kind, reason.strip()),
        *map(subject.get, ("fixture", "entrant", "winner", "game", "reverses")),
    )
